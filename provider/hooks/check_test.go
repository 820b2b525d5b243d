package hooks

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// plannedFor plans the create of a check that has one shorthand.
func plannedFor(t *testing.T, name string, arguments family.Record) family.Record {
	t.Helper()
	kinds := map[string]attr.Type{}
	for key, value := range arguments {
		kinds[key] = value.Type(t.Context())
	}
	c := &lifecycle.Change{
		Parts: &lifecycle.Parts{Family: families.DeclarativeCheck}, Planned: family.Record{},
		Config: family.Record{name: types.ObjectValueMust(kinds, arguments)},
	}
	checkShorthands{}.Plan(t.Context(), c)
	return c.Planned
}

var wording = regexp.MustCompile(`,?"summary(_template)?":"[^"]*"`)

func TestShorthandGraphs(t *testing.T) {
	const (
		out        = `{"config":{},"id":"out","kind":"alert_output"}`
		probeInput = `{"field":"status","key":"probe","source_node_id":"probe"}`
		decide     = `{"id":"decide","kind":"decision_table","config":{"inputs":[` + probeInput + `],"rules":[
			{"match":{"probe":"healthy"},"status":"healthy","verdict":"healthy"},{"match":{"probe":"down"},"status":"down","verdict":"down"},
			{"match":{},"status":"unknown","verdict":"unknown"}]}}`
	)
	limit := func(rest string) string {
		return `{"id":"limit","kind":"threshold_assert","config":{"fail_closed_field":"probe_failed",` + rest + `}}`
	}
	url, host := literal("https://shop.example.com\n"), literal("{{target.ip}}")
	for _, test := range []struct {
		name         string
		arguments    family.Record
		nodes, edges string
	}{
		{"http", family.Record{"url": url, "method": literal(""), "expected_statuses": types.ListValueMust(types.Int64Type, []attr.Value{types.Int64Value(302)})},
			`{"id":"probe","kind":"http_request","config":{"url":"https://shop.example.com","expected_statuses":[302],"follow_redirects":false}},` + decide,
			"probe-decide decide-out"},
		{"http", family.Record{"url": url, "warn_latency_ms": types.Int64Value(200), "crit_latency_ms": types.Int64Value(600), "timeout_ms": types.Int64Value(900)},
			`{"id":"probe","kind":"http_request","config":{"url":"https://shop.example.com","timeout_ms":900}},` +
				limit(`"field":"latency_ms","warn":{"op":">","value":200},"crit":{"op":">","value":600}`) +
				`,{"id":"decide","kind":"decision_table","config":{"inputs":[` + probeInput + `,{"field":"status","key":"limit","source_node_id":"limit"}],"rules":[
				{"match":{"probe":"down"},"status":"down","verdict":"down"},{"match":{"limit":"down"},"status":"down","verdict":"down"},
				{"match":{"limit":"degraded"},"status":"degraded","verdict":"degraded"},
				{"match":{"probe":"healthy","limit":"healthy"},"status":"healthy","verdict":"healthy"},{"match":{},"status":"unknown","verdict":"unknown"}]}}`,
			"probe-limit probe-decide limit-decide decide-out"},
		{"tls", family.Record{"host": host}, `{"id":"probe","kind":"tls_handshake","config":{"host":"{{target.ip}}"}},` +
			limit(`"field":"leaf_days_remaining","warn":{"op":"<","value":30},"crit":{"op":"<","value":7}`), "probe-limit limit-out"},
		{"tcp", family.Record{"host": host, "port": types.Int64Value(22)},
			`{"id":"probe","kind":"tcp_connect","config":{"host":"{{target.ip}}","port":22}},` + limit(`"field":"latency_ms"`), "probe-limit limit-out"},
		{"dns", family.Record{"hostname": literal("example.com"), "record_type": literal("mx")},
			`{"id":"probe","kind":"dns_lookup","config":{"hostname":"example.com","record_type":"MX"}},` + decide, "probe-decide decide-out"},
	} {
		planned := plannedFor(t, test.name, test.arguments)
		document := string(check.Nodes.Attribute().Encode(check.Nodes.In(planned)))
		if !wording.MatchString(document) || !family.SameJSON(wording.ReplaceAllString(document, ""), "["+test.nodes+","+out+"]") {
			t.Errorf("%s plans %s", test.name, document)
		}
		var edges []string
		for _, edge := range recordsIn(check.Edges.In(planned)) {
			edges = append(edges, check.Edges.Source.In(edge).ValueString()+"-"+check.Edges.Target.In(edge).ValueString())
		}
		if strings.Join(edges, " ") != test.edges {
			t.Errorf("%s has the edges %v", test.name, edges)
		}
	}
}

func TestOnlyAnUnknownLimitHidesTheGraph(t *testing.T) {
	if nodes := check.Nodes.In(plannedFor(t, "http", family.Record{"url": types.StringUnknown()})); len(nodes.Elements()) != 3 {
		t.Errorf("with an unknown URL the nodes are %v", nodes)
	}
	if nodes := check.Nodes.In(plannedFor(t, "http", family.Record{"url": literal("https://a"), "warn_latency_ms": types.Int64Unknown()})); !nodes.IsUnknown() {
		t.Errorf("with an unknown limit the nodes are %v", nodes)
	}
}

func TestEdgeIDsAreUniqueAndShortEnough(t *testing.T) {
	taken, long := map[string]bool{"a-b": true}, strings.Repeat("x", 255)
	if got := []string{freeID("a-b", taken), freeID("a-b", taken)}; !slices.Equal(got, []string{"a-b-2", "a-b-3"}) {
		t.Errorf("got %v", got)
	}
	if first, second := freeID(long, taken), freeID(long, taken); first == second || len(second) > 127 {
		t.Errorf("got %s and %s", first, second)
	}
}
