package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/provider"
)

// TestEveryArgumentAsUnknown plans each argument and member as unknown, and again as an apply would once it is null,
// the old value or a new one. It speaks the plugin protocol, since a CLI would take minutes.
func TestEveryArgumentAsUnknown(t *testing.T) {
	t.Parallel()
	for _, f := range families.All {
		t.Run(f.Name, func(t *testing.T) {
			t.Parallel()
			server := clitest.Server(t)
			server.Configure(func(b *emulator.Behavior) { b.NoRateLimits = true })
			old, fresh := object{"timeouts": object{"read": "1m"}}, object{"timeouts": object{"read": "2m"}, "deletion_protection": true}
			for _, name := range f.Writable() {
				old[name], fresh[name] = samples(t, server, f, f.Attribute(name))
				if slices.ContainsFunc(f.Exclusive, func(names []string) bool { return slices.Index(names, name) > 0 }) {
					delete(old, name)
				}
			}
			if m := f.Material; m != nil {
				key := map[bool]string{true: "api_key", false: "api_token"}[m.Embedded()]
				old[m.WriteOnly()], fresh[m.WriteOnly()], old[m.Version()], fresh[m.Version()] = object{key: "one"}, object{key: "two"}, 1, 2
			}
			for _, first := range f.FirstSecrets {
				old[first.Field+"_wo"], fresh[first.Field+"_wo"] = "a first password", "a second password"
			}
			if f.Idempotent {
				fresh["idempotency_key"] = "5a0c1f6e-3b7d-4c29-8e41-0d6f2a9b7c13"
			}
			if p := newPlanner(t, server, f); f == families.DeclarativeCheck {
				p.tryChecks(old, fresh)
			} else {
				p.try(old, fresh, func(string) bool { return true })
			}
		})
	}
}

// tryChecks keeps each graph small, because a plan's cost grows with it.
func (p *planner) tryChecks(old, fresh object) {
	under := func(name string) func(string) bool {
		return func(at string) bool { return strings.HasPrefix(at, fmt.Sprintf("AttributeName(%q)", name)) }
	}
	olds, freshes := old["nodes"].([]any), fresh["nodes"].([]any)
	out := object{"id": "out", "alert_output": object{}}
	for i, node := range olds {
		small := object{"slug": fmt.Sprint("kind-", i), "name": "Kind", "credential_slots": old["credential_slots"], "nodes": []any{node, out}}
		p.try(small, object{"nodes": []any{freshes[i]}}, func(at string) bool {
			return strings.HasPrefix(at, fmt.Sprintf(`AttributeName("nodes").ElementKeyInt(0).AttributeName(%q)`, node.(object)["id"]))
		})
	}
	limit := object{"id": "limit", "threshold_assert": object{"fail_closed_field": "probe_failed"}}
	take := object{"id": "take", "label": "Take", "extract_field": object{"field": "count"}}
	old["nodes"], fresh["nodes"] = []any{take, limit, out}, []any{object{"id": "take", "srql_query": object{"query": "in:logs"}}, limit, out}
	old["edges"] = []any{object{"source": "take", "target": "limit"}, object{"id": "last", "source": "limit", "target": "out"}}
	fresh["edges"] = []any{object{"id": "first", "source": "take", "source_handle": "out", "target": "limit", "target_handle": "in"}, object{"id": "take-limit", "source": "limit", "target": "out"}}
	p.try(old, fresh, func(at string) bool {
		return !under("nodes")(at) || strings.Count(at, ".") < 2 || strings.Contains(at, "(0)") && strings.Count(at, ".") == 2
	})

	secret, other := samples(p.t, p.server, p.family, p.family.Attribute("credential_bindings").Element.Member("credential_secret_id"))
	for name, both := range map[string][2]object{
		"http": {
			{"url": "https://a.example.com", "credential_secret_id": secret, "warn_latency_ms": 5, "expected_statuses": []int{200}, "headers": object{"A": "a"}},
			{
				"url": "https://b.example.com", "credential_secret_id": other, "credential_kind": "basic_auth", "warn_latency_ms": 6, "crit_latency_ms": 7,
				"expected_statuses": []int{302}, "headers": object{"A": "b"}, "method": "post", "body": "", "follow_redirects": true,
			},
		},
		"tls": {{"host": "a", "warn_days": 20}, {"host": "b", "port": 8443, "sni": "c", "warn_days": 21, "crit_days": 2}},
		"tcp": {{"host": "a", "port": 22}, {"host": "b", "port": 23, "warn_latency_ms": 5}},
		"dns": {{"hostname": "a", "record_type": "a"}, {"hostname": "b", "nameserver": "c", "record_type": "mx"}},

		"heartbeat": {{"check": "a"}, {"check": "b", "max_age_seconds": 601}},
	} {
		if name != "heartbeat" {
			maps.Copy(both[1], object{"agent_id": "edge-1", "timeout_ms": 900})
		}
		p.try(object{"slug": name, "name": name, name: both[0]}, object{name: both[1]}, func(at string) bool {
			return under(name)(at) || name == "http" && (under("nodes")(at) || under("edges")(at) || strings.Contains(at, "credential_"))
		})
	}
}

// planner makes the CLI's calls for one type of resource.
type planner struct {
	t      *testing.T
	server *emulator.Server
	family *family.Family
	plugin tfprotov6.ProviderServer
	schema *tfprotov6.Schema
}

func newPlanner(t *testing.T, server *emulator.Server, f *family.Family) *planner {
	p := &planner{t: t, server: server, family: f, plugin: provider.Server(&provider.Provider{Version: "test"})}
	schemas, err := p.plugin.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	p.must(err)
	p.schema = schemas.ResourceSchemas[f.TypeName()]
	return p
}

func (p *planner) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// begin starts a run, which remembers nothing of the one before.
func (p *planner) begin() {
	settings := object{"endpoint": p.server.URL, "ca_certificate": p.server.CACertificate, "api_token": p.server.APIToken}
	response, err := p.plugin.ConfigureProvider(p.t.Context(), &tfprotov6.ConfigureProviderRequest{Config: &tfprotov6.DynamicValue{JSON: []byte(family.Document(settings))}})
	p.must(err)
	p.must(firstError(response.Diagnostics))
}

func firstError(diagnostics []*tfprotov6.Diagnostic) error {
	for _, d := range diagnostics {
		if d.Severity == tfprotov6.DiagnosticSeverityError {
			return fmt.Errorf("%s: %s", d.Summary, d.Detail)
		}
	}
	return nil
}

func (p *planner) encode(value tftypes.Value) *tfprotov6.DynamicValue {
	encoded, err := tfprotov6.NewDynamicValue(p.schema.ValueType(), value)
	p.must(err)
	return &encoded
}

func (p *planner) decode(encoded *tfprotov6.DynamicValue) tftypes.Value {
	value, err := encoded.Unmarshal(p.schema.ValueType())
	p.must(err)
	return value
}

func (p *planner) configuration(arguments object) tftypes.Value {
	written := object{"accepted_findings": []string{"*"}} // samples make nothing that works
	for name, value := range arguments {
		written[name] = withJSONAsText(p.family.Attribute(name), value)
	}
	return clitest.ProtocolValue(p.t, p.schema.ValueType(), written)
}

func withJSONAsText(a *family.Attribute, value any) any {
	switch members, isObject := value.(object); {
	case a == nil:
	case a.IsJSON():
		return family.Document(value)
	case isObject:
		members = maps.Clone(members)
		for name, member := range members {
			members[name] = withJSONAsText(child(a, name), member)
		}
		return members
	}
	elements, isList := value.([]any)
	if !isList {
		return value
	}
	written := []any{}
	for _, element := range elements {
		written = append(written, withJSONAsText(a.Element, element))
	}
	return written
}

func (p *planner) plan(prior tftypes.Value, private []byte, config tftypes.Value) *tfprotov6.PlanResourceChangeResponse {
	var proposed, before map[string]tftypes.Value
	p.must(config.As(&proposed))
	p.must(prior.As(&before))
	proposed = maps.Clone(proposed)
	for _, a := range p.schema.Block.Attributes {
		if a.WriteOnly {
			proposed[a.Name] = tftypes.NewValue(a.ValueType(), nil)
		} else if a.Computed && proposed[a.Name].IsNull() && !prior.IsNull() {
			proposed[a.Name] = before[a.Name]
		}
	}
	response, err := p.plugin.PlanResourceChange(p.t.Context(), &tfprotov6.PlanResourceChangeRequest{
		TypeName: p.family.TypeName(), Config: p.encode(config), PriorState: p.encode(prior), PriorPrivate: private,
		ProposedNewState: p.encode(tftypes.NewValue(p.schema.ValueType(), proposed)),
	})
	p.must(err)
	return response
}

func (p *planner) invalid(config tftypes.Value) error {
	response, err := p.plugin.ValidateResourceConfig(p.t.Context(), &tfprotov6.ValidateResourceConfigRequest{
		TypeName: p.family.TypeName(), Config: p.encode(config),
		ClientCapabilities: &tfprotov6.ValidateResourceConfigClientCapabilities{WriteOnlyAttributesAllowed: true},
	})
	p.must(err)
	return firstError(response.Diagnostics)
}

// try goes through the chosen paths for a create, and then for an update.
func (p *planner) try(oldArguments, freshArguments object, chosen func(path string) bool) {
	old, fresh, none := p.configuration(oldArguments), p.configuration(freshArguments), tftypes.NewValue(p.schema.ValueType(), nil)
	var paths []*tftypes.AttributePath
	p.must(tftypes.Walk(old, func(at *tftypes.AttributePath, _ tftypes.Value) (bool, error) {
		if len(at.Steps()) == 0 {
			return true, nil
		}
		if slices.ContainsFunc(p.schema.Block.Attributes, func(a *tfprotov6.SchemaAttribute) bool {
			return a.Computed && !a.Optional && at.NextStep().Equal(tftypes.AttributeName(a.Name))
		}) {
			return false, nil
		}
		if chosen(at.String()) {
			paths = append(paths, tftypes.NewAttributePathWithSteps(at.Steps()))
		}
		return true, nil
	}))
	p.compare(none, nil, old, fresh, slices.DeleteFunc(slices.Clone(paths), func(at *tftypes.AttributePath) bool { return len(at.Steps()) > 2 }))
	p.begin()
	planned := p.plan(none, nil, old)
	p.must(firstError(planned.Diagnostics))
	created, err := p.plugin.ApplyResourceChange(p.t.Context(), &tfprotov6.ApplyResourceChangeRequest{
		TypeName: p.family.TypeName(), Config: p.encode(old), PriorState: p.encode(none), PlannedState: planned.PlannedState, PlannedPrivate: planned.PlannedPrivate,
	})
	p.must(err)
	p.must(firstError(created.Diagnostics))
	p.compare(p.decode(created.NewState), created.Private, old, fresh, paths)
}

// compare holds the plans of an apply to the first, as Terraform does. A plan may refuse, with a reason of its own.
func (p *planner) compare(prior tftypes.Value, private []byte, old, fresh tftypes.Value, paths []*tftypes.AttributePath) {
	with := func(at *tftypes.AttributePath, value tftypes.Value) tftypes.Value {
		return replacedAt(old, at.Steps(), value)
	}
	p.begin()
	asBefore, compared := p.plan(prior, private, old), 0
	for _, at := range paths {
		was, _ := valueAt(old, at)
		first := p.plan(prior, private, with(at, tftypes.NewValue(was.Type(), tftypes.UnknownValue)))
		if err := firstError(first.Diagnostics); err != nil {
			p.t.Logf("%s is refused while unknown: %v", at, err)
			continue
		}
		if len(first.RequiresReplace) > 0 {
			continue // the apply plans a create, which the first round covers
		}
		outcomes, promised := map[string]tftypes.Value{"as before": was}, p.decode(first.PlannedState)
		if !was.IsNull() {
			outcomes["null"] = tftypes.NewValue(was.Type(), nil)
		}
		if value, found := valueAt(fresh, at); found && !value.IsNull() && !value.Equal(was) {
			outcomes["new"] = value
		}
		for outcome, value := range outcomes {
			config, final := old, asBefore
			if outcome != "as before" {
				config = with(at, value)
				final = p.plan(prior, private, config)
			}
			if firstError(final.Diagnostics) != nil {
				continue
			}
			compared++
			broken := brokenPromises(promised, p.decode(final.PlannedState))
			if len(final.RequiresReplace) > 0 {
				broken = append(broken, "an update becomes a replacement")
			}
			if len(broken) > 0 && p.invalid(config) == nil {
				p.t.Errorf("%s turns out %s (create: %t), and the plan changes: %s", at, outcome, prior.IsNull(), strings.Join(broken, "; "))
			}
		}
	}
	if compared == 0 && len(paths) > 0 {
		p.t.Errorf("no plan succeeded: %v", firstError(asBefore.Diagnostics))
	}
}

// replacedAt is tftypes.Transform for one path, and lets the types of the objects and tuples on the way change.
func replacedAt(root tftypes.Value, steps []tftypes.AttributePathStep, value tftypes.Value) tftypes.Value {
	if len(steps) == 0 {
		return value
	}
	var members map[string]tftypes.Value
	var elements []tftypes.Value
	if name, isMember := steps[0].(tftypes.AttributeName); isMember && root.As(&members) == nil {
		members = maps.Clone(members)
		members[string(name)] = replacedAt(members[string(name)], steps[1:], value)
		kinds := map[string]tftypes.Type{}
		for name, member := range members {
			kinds[name] = member.Type()
		}
		return tftypes.NewValue(tftypes.Object{AttributeTypes: kinds}, members)
	}
	if i, isElement := steps[0].(tftypes.ElementKeyInt); isElement && root.Type().Is(tftypes.Tuple{}) && root.As(&elements) == nil {
		elements, kinds := slices.Clone(elements), slices.Clone(root.Type().(tftypes.Tuple).ElementTypes)
		elements[i] = replacedAt(elements[i], steps[1:], value)
		kinds[i] = elements[i].Type()
		return tftypes.NewValue(tftypes.Tuple{ElementTypes: kinds}, elements)
	}
	replaced, _ := tftypes.Transform(root, func(here *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		return map[bool]tftypes.Value{true: value, false: v}[here.Equal(tftypes.NewAttributePathWithSteps(steps))], nil
	})
	return replaced
}

func valueAt(root tftypes.Value, at *tftypes.AttributePath) (tftypes.Value, bool) {
	found, _, err := tftypes.WalkAttributePath(root, at)
	value, isValue := found.(tftypes.Value)
	return value, err == nil && isValue
}

// brokenPromises names the known values of a plan that the final one does not keep.
func brokenPromises(first, final tftypes.Value) (broken []string) {
	_ = tftypes.Walk(first, func(at *tftypes.AttributePath, promised tftypes.Value) (bool, error) {
		var before, after []tftypes.Value
		switch got, found := valueAt(final, at); {
		case !promised.IsKnown(), found && promised.IsFullyKnown() && promised.Equal(got):
		case !found || promised.IsFullyKnown() || got.IsNull() || !got.IsKnown():
			broken = append(broken, at.String())
		case promised.As(&before) == nil && got.As(&after) == nil && len(before) != len(after):
			broken = append(broken, "the length of "+at.String())
		default:
			return !promised.Type().Is(tftypes.Set{}), nil
		}
		return false, nil
	})
	return broken
}
