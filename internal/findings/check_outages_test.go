package findings_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
)

func TestOutages(t *testing.T) {
	replicas := func(rules string) document {
		return chain(web, `t decision_table {"inputs":[{"key":"p","source_node_id":"p","field":"status"},{"key":"q","source_node_id":"q","field":"status"}],"rules":[`+rules+`]}`).
			wired("p>t q>t t>o", "q"+web[1:])
	}
	const otherwiseWell = `{"match":{},"status":"healthy","verdict":"healthy"}`
	run(t, findingsOf, []row{
		{chain(web, slow), "E nodes[0].http_request: healthy when its target answers 500"},
		{limit(lookup, `"field":"latency_ms","fail_closed_field":"probe_failed"`), "E dns_lookup: healthy when its target does not exist"},
		{extracting(`"source_type":"header","expression":"age"`), "E http_request: unknown when its target refuses; E http_request: healthy when its target answers 500"},
		{limit(web, `"field":"body","crit":{"op":"contains","value":"error"}`), "E http_request: healthy when its target answers 500; W http_request: A long body"},
		{limit(query, `"field":"count","warn":{"op":">=","value":0},"crit":{"op":">","value":"NaN"}`), "E crit.value: needs a number"},
		{limit(port, `"field":"latency_ms","crit":{"op":">","value":100}`), ""},
		// The server, which evaluates a graph with a query, does not fail closed by itself.
		{limit(port, `"field":"latency_ms","crit":{"op":">","value":100}`).wired("p>t t>o q>u u>o2", "q"+query[1:], `u threshold_assert {"crit":{"op":">","value":1}}`, `o2 alert_output {}`),
			"E tcp_connect: healthy when its target refuses"},
		{replicas(`{"match":{"p":"down","q":"down"},"status":"down","verdict":"down"},` + otherwiseWell), ""},
		{replicas(`{"match":{"p":"down","q":"healthy"},"status":"down","verdict":"down"},` + otherwiseWell), "E : healthy when its target refuses; E : healthy when its target answers 500"},
		{replicas(`{"match":{"p":"down","q":"down"},"status":"down","verdict":"down"},`+otherwiseWell).with(3, `q tcp_connect {"host":"replica.example.com","port":443}`), ""},
		{replicas(`{"match":{"p":"down","q":"down"},"status":"down","verdict":"down"},`+otherwiseWell).with(3, "q"+port[1:]), "E : answers 500"},
		{limit(port, `"field":"latency_ms","crit":{"op":">=","value":0}`), "E nodes: No answer makes the check healthy"},
		{probe("http_journey", `"steps":[{"url":"http://h","extract":{"v":"$.v"}},{"url":"http://h","headers":{"X-T":"Bearer {{vars.v}}"}}]`), "W http_journey: hangs"},
	})
}

func TestAFindingSaysWhatHappenedOrWhatIsNeeded(t *testing.T) {
	for want, graph := range map[string]document{
		"When example.com answers 500, this check is healthy.": chain(web, slow),
		"Set schedule.timeout_seconds = 32 or more":            get(`"timeout_ms":26000`),
		"Set schedule.timeout_seconds = 3 or more":             probe("tls_handshake", `"host":"h"`, `"schedule":{"timeout_seconds":2}`),
	} {
		if found := findingsOf(graph.record(t)); len(found) != 1 || !strings.Contains(found[0].Detail, want) {
			t.Errorf("got %v, want %q", found, want)
		}
	}
}

func isOutage(f findings.Finding) bool {
	return f.Code == findings.StaysHealthy || f.Code == findings.OutageIsUnknown
}

// The graphs are random, and their verdicts are those of ServiceRadar's own runner.
func TestRecordedGraphsThatMissAnOutageAreRefused(t *testing.T) {
	situations, graphs := clitest.RecordedVerdicts(t)
	missing, refused := 0, 0
	for i, graph := range graphs {
		values, misses := clitest.Arguments(t, families.DeclarativeCheck, string(graph.Check)), false
		for name, status := range graph.Status {
			misses = misses || status == monitoring.Healthy && failsAProbe(codec.ParseCheck(values), situations[name])
		}
		if !misses {
			continue
		}
		if missing++; slices.ContainsFunc(faultsOf(values), func(f findings.Finding) bool { return f.Level == findings.Error }) {
			refused++
		} else {
			t.Errorf("graph %d stays healthy through an outage, and is not refused: %s", i, graph.Check)
		}
	}
	if t.Logf("%d of %d refused", refused, missing); missing == 0 {
		t.Error("no graph misses an outage")
	}
}

func failsAProbe(check *graph.Check, met graph.Conditions) bool {
	return slices.ContainsFunc(check.Probes(), func(n *graph.Node) bool {
		switch {
		case met.Failure != "":
			return true
		case len(n.Requests.Items) > 0:
			return met.StatusCode != nil && *met.StatusCode >= 500 && !n.Requests.Items[0].Expects(int64(*met.StatusCode))
		case n.Kind == graph.DNSLookup:
			return met.Rcode != nil && *met.Rcode == 3
		}
		return n.Kind == graph.TLSHandshake && met.DaysRemaining != nil && *met.DaysRemaining < 0
	})
}

// Each recorded graph gets the node that its finding offers, as a user would paste it.
func TestTheAdviceMendsEveryOutage(t *testing.T) {
	_, graphs := clitest.RecordedVerdicts(t)
	advised := 0
	for i, graph := range graphs {
		values := clitest.Arguments(t, families.DeclarativeCheck, string(graph.Check))
		for range len(codec.ParseCheck(values).Probes()) {
			found := faultsOf(values)
			if at := slices.IndexFunc(found, isOutage); at >= 0 {
				advised++
				follow(t, views.DeclarativeCheckOf(values), found[at].Detail)
			}
		}
		if found := faultsOf(values); slices.ContainsFunc(found, isOutage) {
			t.Errorf("graph %d still has %v", i, found)
		}
	}
	if advised == 0 {
		t.Error("no graph got advice")
	}
}

func follow(t *testing.T, graph views.DeclarativeCheck, advice string) {
	t.Helper()
	_, snippet, _ := strings.Cut(advice, "\n\n")
	expression, problems := hclsyntax.ParseExpression([]byte("["+snippet+"]"), "advice", hcl.InitialPos)
	value, more := expression.Value(nil)
	if problems.HasErrors() || more.HasErrors() {
		t.Fatal(problems, more)
	}
	id := value.Index(cty.Zero).GetAttr("id").AsString()
	added := views.DeclarativeCheckOf(clitest.Arguments(t, families.DeclarativeCheck, fmt.Sprintf(
		`{"nodes":[%s,{"id":"%[2]s-out","alert_output":{}}],"edges":[{"source":%[3]q,"target":%[2]q},{"source":%[2]q,"target":"%[2]s-out"}]}`,
		family.Document(ctyjson.SimpleJSONValue{Value: value.Index(cty.Zero)}), id, strings.TrimSuffix(id, "-is-up"))))
	graph.SetNodes(append(graph.Nodes().All(), added.Nodes().All()...)...).SetEdges(append(graph.Edges().All(), added.Edges().All()...)...)
	if refusals := refusalsOf(graph.Record()); len(refusals) > 0 {
		t.Fatalf("the advice is refused: %v", refusals)
	}
}

func (d document) with(i int, node string) document {
	d.nodes[i] = node
	return d
}
