package e2e

import (
	"maps"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// keptInACheck cannot be unset in place: a check needs a graph, and losing a binding replaces it.
var keptInACheck = []string{"nodes", "credential_slots", "credential_bindings"}

// checkSamples is samples for the arguments of a check that refer to each other. It returns nil for any other.
func checkSamples(t *testing.T, server *emulator.Server, a *family.Attribute) (first, second any) {
	f := families.DeclarativeCheck
	both := func(a *family.Attribute, fixed emulator.Object) (first, second emulator.Object) {
		first, second = objectSamples(t, server, f, a)
		maps.Copy(first, fixed)
		maps.Copy(second, fixed)
		return first, second
	}
	switch a {
	case f.Attribute("target_binding"):
		return both(a, emulator.Object{"mode": "srql_devices", "scope_query": "in:devices"})
	case f.Attribute("inputs"):
		first, second := both(a.Element, emulator.Object{"key": "limit", "default": 7, "max": 9})
		return []any{first}, []any{second}
	case f.Attribute("parameter_overrides"):
		return emulator.Object{"limit": 3}, emulator.Object{"limit": 4}
	case f.Attribute("credential_slots"):
		first, second := both(a.Element, emulator.Object{"slot": "api"})
		return []any{first}, []any{second}
	case f.Attribute("credential_bindings"):
		fleet := clitest.NewFleet(server, 2)
		return []any{emulator.Object{"slot": "api", "credential_secret_id": fleet[0].ID}}, []any{emulator.Object{"slot": "api", "credential_rule_id": fleet[1].ID}}
	case f.Attribute("edges"):
		edge := func(source, from, target, to string) any {
			return emulator.Object{"id": source + "." + target, "source": source, "source_handle": from, "target": target, "target_handle": to}
		}
		return []any{edge("srql_query", "signal", "threshold_assert", "in"), edge("threshold_assert", "verdict", "alert_output", "in")},
			[]any{edge("extract_field", "out", "decision_table", "in:seen"), edge("decision_table", "verdict", "alert_output", "in")}
	case f.Attribute("nodes"):
		request := emulator.Object{"url": "https://shop.example.com", "credential_slot": "api"}
		step, _ := both(a.Element.Member("http_journey").Member("steps").Element, request)
		table := a.Element.Member("decision_table")
		column, _ := both(table.Member("inputs").Element, emulator.Object{"key": "seen", "source_node_id": "extract_field"})
		rule, catchAll := both(table.Member("rules").Element, emulator.Object{"match": emulator.Object{"seen": 7}})
		catchAll["match"] = emulator.Object{"seen": "*"}
		fixed := map[string]emulator.Object{
			"http_request": request, "http_journey": {"steps": []any{step}, "credential_slot": "api"}, "srql_query": {"query": "in:devices"},
			"extract_field": {"source_type": "header"}, "decision_table": {"inputs": []any{column}, "rules": []any{rule, catchAll}},
		}
		var firsts, seconds []any
		for i := range a.Element.Fields {
			if kind := &a.Element.Fields[i]; kind.Variant {
				first, second := both(kind, fixed[kind.Name])
				firsts = append(firsts, emulator.Object{"id": kind.Name, "label": "before", kind.Name: first})
				seconds = append(seconds, emulator.Object{"id": kind.Name, "label": "after", kind.Name: second})
			}
		}
		return firsts, seconds
	}
	return nil, nil
}
