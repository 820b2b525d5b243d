package check

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
)

// plannedFor returns what one shorthand, which is given as JSON, stands for.
func plannedFor(t *testing.T, name, arguments string) views.DeclarativeCheck {
	t.Helper()
	written, err := records.FromJSON(arguments)
	if err != nil {
		t.Fatal(err)
	}
	shorthand := views.DeclarativeCheckOf(nil).Attribute().Member(name)
	return views.DeclarativeCheckOf(implied(views.DeclarativeCheckOf(family.Record{name: records.Parse(shorthand, written)})))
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
	for _, test := range []struct {
		name         string
		arguments    string
		nodes, edges string
	}{
		{"http", `{"url":"https://shop.example.com\n","method":"","expected_statuses":[302]}`,
			`{"id":"probe","kind":"http_request","config":{"url":"https://shop.example.com","expected_statuses":[302],"follow_redirects":false}},` + decide,
			"probe-decide decide-out"},
		{"http", `{"url":"https://shop.example.com","warn_latency_ms":200,"crit_latency_ms":600,"timeout_ms":900}`,
			`{"id":"probe","kind":"http_request","config":{"url":"https://shop.example.com","timeout_ms":900}},` +
				limit(`"field":"latency_ms","warn":{"op":">","value":200},"crit":{"op":">","value":600}`) +
				`,{"id":"decide","kind":"decision_table","config":{"inputs":[` + probeInput + `,{"field":"status","key":"limit","source_node_id":"limit"}],"rules":[
				{"match":{"probe":"down"},"status":"down","verdict":"down"},{"match":{"limit":"down"},"status":"down","verdict":"down"},
				{"match":{"limit":"degraded"},"status":"degraded","verdict":"degraded"},
				{"match":{"probe":"healthy","limit":"healthy"},"status":"healthy","verdict":"healthy"},{"match":{},"status":"unknown","verdict":"unknown"}]}}`,
			"probe-limit probe-decide limit-decide decide-out"},
		{"tls", `{"host":"{{target.ip}}"}`, `{"id":"probe","kind":"tls_handshake","config":{"host":"{{target.ip}}"}},` +
			limit(`"field":"leaf_days_remaining","warn":{"op":"<","value":30},"crit":{"op":"<","value":7}`), "probe-limit limit-out"},
		{"tcp", `{"host":"{{target.ip}}","port":22}`,
			`{"id":"probe","kind":"tcp_connect","config":{"host":"{{target.ip}}","port":22}},` + limit(`"field":"latency_ms"`), "probe-limit limit-out"},
		{"dns", `{"hostname":"example.com","record_type":"mx"}`,
			`{"id":"probe","kind":"dns_lookup","config":{"hostname":"example.com","record_type":"MX"}},` + decide, "probe-decide decide-out"},
	} {
		planned := plannedFor(t, test.name, test.arguments)
		document := family.Document(planned.Nodes().Sent())
		if !wording.MatchString(document) || !family.SameJSON(wording.ReplaceAllString(document, ""), "["+test.nodes+","+out+"]") {
			t.Errorf("%s plans %s", test.name, document)
		}
		var edges []string
		for _, edge := range planned.Edges().All() {
			edges = append(edges, edge.Source().Value()+"-"+edge.Target().Value())
		}
		if strings.Join(edges, " ") != test.edges {
			t.Errorf("%s has the edges %v", test.name, edges)
		}
	}
}

func TestAnUnknownArgumentHidesTheGraph(t *testing.T) {
	check := views.DeclarativeCheckOf(nil).SetHTTP(views.NewHTTPShorthand().SetURL(types.StringUnknown()))
	if planned := views.DeclarativeCheckOf(implied(check)); !planned.Nodes().IsUnknown() || !planned.Edges().IsUnknown() || !planned.CredentialSlots().IsNull() {
		t.Errorf("with an unknown URL the plan is %v", planned.Record())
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
