package check

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/check/lint"
)

// Each shorthand is a probe, an optional limit, an extraction for each expectation, and one table that reads them all.
// A threshold alone would call a fast HTTP 500 healthy, and could not say what went wrong.

const (
	defaultWarnDays = 30
	defaultCritDays = 7
	shorthandSlot   = "credential"

	probeID, limitID, tableID, outputID = "probe", "limit", "decide", "out"
	answersColumn                       = "answers"

	healthy  = string(monitoring.Healthy)
	degraded = string(monitoring.Degraded)
	down     = string(monitoring.Down)
)

var (
	literal = types.StringValue
	// serverErrors is every 5xx, since a table cannot compare numbers.
	serverErrors = func() string {
		statuses := make([]int, 100)
		for i := range statuses {
			statuses[i] = 500 + i
		}
		return family.Document(statuses)
	}()
)

// cells are what a table's rule wants of its columns, as open values.
type cells map[string]string

// cell is text as an open value holds it.
func cell(text string) string {
	return views.NewCheckDecisionRule().Match().Attribute().Element.Limits.OpenText(text)
}

// graph is a shorthand's graph in the making.
type graph struct {
	// bare leaves out the expectations and the table, in which a user can make no mistake. They are most of the cost.
	bare     bool
	subject  string
	nodes    []views.CheckNode
	edges    []views.CheckEdge
	columns  []views.CheckDecisionInput
	rules    []views.CheckDecisionRule
	expected cells
}

// graphOf builds the graph of a check's shorthand, which is fully known.
func graphOf(check views.DeclarativeCheck, bare bool) *graph {
	g := &graph{bare: bare}
	switch {
	case check.HTTP().IsKnown():
		return g.http(check.HTTP())
	case check.TLS().IsKnown():
		return g.tls(check.TLS())
	case check.TCP().IsKnown():
		return g.tcp(check.TCP())
	}
	return g.dns(check.DNS())
}

func node(id string) views.CheckNode { return views.NewCheckNode().SetID(literal(id)) }

// numberText is a number as an open value holds it.
func numberText(number types.Int64) types.String {
	if number.IsNull() {
		return types.StringNull()
	}
	return literal(number.String())
}

// start begins with what a failed exchange means. An agent fills in no placeholder in a rule's summary.
func (g *graph) start(probe views.CheckNode, subject, failed string) *graph {
	if subject == "" || strings.Contains(subject, "{") {
		subject = "The target"
	}
	g.subject, g.nodes, g.expected = subject, []views.CheckNode{probe}, cells{probeID: healthy}
	g.column(probeID, probeID, "status")
	g.column("failed", probeID, "probe_failed")
	g.rule(cells{"failed": "true"}, down, failed)
	return g
}

func (g *graph) wire(source, target string) {
	g.edges = append(g.edges, views.NewCheckEdge().SetSource(literal(source)).SetTarget(literal(target)))
}

func (g *graph) column(key, source, field string) {
	if g.bare {
		return
	}
	g.columns = append(g.columns, views.NewCheckDecisionInput().SetKey(literal(key)).SetSourceNodeID(literal(source)).SetField(literal(field)))
}

func (g *graph) rule(wanted cells, status, summary string) {
	if g.bare {
		return
	}
	match := map[string]attr.Value{}
	for column, text := range wanted {
		match[column] = literal(text)
	}
	g.rules = append(g.rules, views.NewCheckDecisionRule().SetMatch(types.MapValueMust(types.StringType, match)).
		SetSummary(literal(g.subject+" "+summary)).SetStatus(literal(status)).SetVerdict(literal(status)))
}

// branch puts a node between the probe and the table.
func (g *graph) branch(n views.CheckNode, field string) {
	id := n.ID().Value()
	g.nodes = append(g.nodes, n)
	g.wire(probeID, id)
	g.wire(id, map[bool]string{false: tableID, true: outputID}[g.bare])
	g.column(id, id, field)
}

// expect demands that an extraction finds the value or, for nil, anything.
func (g *graph) expect(id, sourceType, selector string, value *string) {
	if g.bare {
		return
	}
	extraction := node(id).SetExtractField(views.NewCheckExtractField().SetSourceType(literal(sourceType)).SetExpression(literal(selector)))
	if value == nil {
		g.branch(extraction, "status")
		g.expected[id] = healthy
		return
	}
	g.branch(extraction, "value")
	// Finding nothing reads as one of these two.
	if g.expected[id] = cell(*value); *value == "" || strings.EqualFold(*value, string(monitoring.Unknown)) {
		g.column(id+"-found", id, "status")
		g.expected[id+"-found"] = healthy
	}
}

// limit is a bound on a field of the probe. Either of warn and crit may be null.
type limit struct {
	field, op  string
	warn, crit types.Int64
	summary    string // takes the bound
}

// finish adds the rules for a probe that succeeded, and the table.
func (g *graph) finish(l limit, well, unexpected string) *graph {
	hasExpectations := len(g.expected) > 1
	if !l.warn.IsNull() || !l.crit.IsNull() || g.bare {
		threshold := views.NewCheckThresholdAssert().SetField(literal(l.field)).SetFailClosedField(literal("probe_failed"))
		passing := func(bound types.Int64, status string) views.CheckCondition {
			g.expected[limitID] = status
			g.rule(g.expected, status, fmt.Sprintf(l.summary, bound))
			return views.NewCheckCondition().SetOp(literal(l.op)).SetValue(numberText(bound))
		}
		if !l.crit.IsNull() {
			threshold.SetCrit(passing(l.crit, down))
		}
		if !l.warn.IsNull() {
			threshold.SetWarn(passing(l.warn, degraded))
		}
		g.branch(node(limitID).SetThresholdAssert(threshold), "status")
		g.expected[limitID] = healthy
	}
	if g.rule(g.expected, healthy, well); hasExpectations {
		g.rule(cells{probeID: healthy}, down, unexpected)
	}
	g.rule(nil, string(monitoring.Unknown), "has not been probed. Check that the agent is connected and runs the check runner.")
	if !g.bare {
		g.nodes = append(g.nodes, node(tableID).SetDecisionTable(views.NewCheckDecisionTable().SetInputs(g.columns...).SetRules(g.rules...)))
		g.wire(probeID, tableID)
		g.wire(tableID, outputID)
	}
	g.nodes = append(g.nodes, node(outputID).SetAlertOutput(views.NewCheckAlertOutput()))
	return g
}

// urlHost finds a URL's host and port, and nothing that only stands in their place, since a summary goes into events whole.
var urlHost = regexp.MustCompile(`^\w+://(?:[^/?#]*@)?((?:\[[^\]]*\]|[^/?#:]*)(?::\d*)?)(?:[/?#]|$)`)

func (g *graph) http(http views.HTTPShorthand) *graph {
	request := views.NewCheckHTTPRequest().SetURL(http.URL().Raw()).SetMethod(http.Method().Raw()).SetHeaders(http.Headers().Raw()).
		SetBody(http.Body().Raw()).SetExpectedStatuses(http.ExpectedStatuses().Raw()).SetFollowRedirects(http.FollowRedirects().Raw()).
		SetAgentID(http.AgentID().Raw()).SetTimeoutMs(numberText(http.TimeoutMs().Raw()))
	if http.CredentialSecretID().IsKnown() {
		request.SetCredentialSlot(literal(shorthandSlot))
	}
	// An expected redirect is seen only if it is not followed.
	if http.FollowRedirects().IsNull() && slices.ContainsFunc(family.Values(http.ExpectedStatuses()), lint.IsRedirect) {
		request.SetFollowRedirects(types.BoolValue(false))
	}
	g.start(node(probeID).SetHTTPRequest(request), append(urlHost.FindStringSubmatch(http.URL().Value()), "", "")[1],
		"gave no answer: it refused the connection, timed out, or has a bad certificate.")
	g.column("code", probeID, "status_code")
	g.rule(cells{probeID: down, "code": serverErrors}, down, "answered with a server error (5xx).")
	g.rule(cells{probeID: down}, down, "answered with an unexpected status.")
	if text := expectedText(http); text != "" {
		g.expect("body", "regex", regexp.QuoteMeta(text), nil)
	}
	for _, each := range []struct {
		sourceType string
		values     family.Map[family.Text]
	}{{"jsonpath", http.ExpectedJSON()}, {"header", http.ExpectedHeaders()}} {
		bySelector := map[string]string{}
		for selector, value := range each.values.All() {
			if !value.Raw().IsNull() {
				bySelector[strings.TrimSpace(selector)] = value.Value()
			}
		}
		for i, selector := range slices.Sorted(maps.Keys(bySelector)) {
			g.expect(fmt.Sprint(each.sourceType, "-", i+1), each.sourceType, selector, new(bySelector[selector]))
		}
	}
	return g.finish(limit{"latency_ms", ">", http.WarnLatencyMs().Raw(), http.CritLatencyMs().Raw(), "answers, but takes more than %s ms."},
		"answers as expected.", "answered with the wrong content, or with more than the 1024 bytes that a probe reads.")
}

// expectedText is the expected body without what a heredoc or an editor adds.
func expectedText(http views.HTTPShorthand) string {
	return strings.TrimRight(strings.ReplaceAll(http.ExpectedBody().Value(), "\r\n", "\n"), "\n")
}

func (g *graph) tls(tls views.TLSShorthand) *graph {
	days := func(given family.Int, fallback int64) types.Int64 {
		if given.IsNull() {
			return types.Int64Value(fallback)
		}
		return given.Raw()
	}
	probe := views.NewCheckTLSHandshake().SetHost(tls.Host().Raw()).SetPort(numberText(tls.Port().Raw())).SetSNI(tls.SNI().Raw()).
		SetAgentID(tls.AgentID().Raw()).SetTimeoutMs(numberText(tls.TimeoutMs().Raw()))
	return g.start(node(probeID).SetTLSHandshake(probe), cmp.Or(tls.SNI().Value(), tls.Host().Value()), "gave no answer, or a certificate that has expired or is for another name.").
		finish(limit{"leaf_days_remaining", "<", days(tls.WarnDays(), defaultWarnDays), days(tls.CritDays(), defaultCritDays), "has a certificate that expires within %s days."},
			"has a valid certificate.", "")
}

func (g *graph) tcp(tcp views.TCPShorthand) *graph {
	probe := views.NewCheckTCPConnect().SetHost(tcp.Host().Raw()).SetPort(numberText(tcp.Port().Raw())).
		SetAgentID(tcp.AgentID().Raw()).SetTimeoutMs(numberText(tcp.TimeoutMs().Raw()))
	return g.start(node(probeID).SetTCPConnect(probe), tcp.Host().Value(), "gave no answer: it refused the connection, or timed out.").
		finish(limit{"latency_ms", ">", tcp.WarnLatencyMs().Raw(), types.Int64Null(), "takes more than %s ms to connect."}, "accepts connections.", "")
}

func (g *graph) dns(dns views.DNSShorthand) *graph {
	probe := views.NewCheckDNSLookup().SetHostname(dns.Hostname().Raw()).SetNameserver(dns.Nameserver().Raw()).SetRecordType(dns.RecordType().Canonical()).
		SetAgentID(dns.AgentID().Raw()).SetTimeoutMs(numberText(dns.TimeoutMs().Raw()))
	g.start(node(probeID).SetDNSLookup(probe), dns.Hostname().Value(), "could not be looked up: the nameserver gave no answer.")
	g.rule(cells{probeID: down}, down, "does not resolve: the nameserver gave an error, or has no such record.")
	if answers := joinedAnswers(dns); answers != "" {
		g.column(answersColumn, probeID, "value")
		g.expected[answersColumn] = cell(answers)
	}
	return g.finish(limit{}, "resolves as expected.", "resolves to the wrong answers.")
}

// joinedAnswers spells the expected answers as a probe's value does.
func joinedAnswers(dns views.DNSShorthand) string {
	return strings.Join(slices.Compact(monitoring.Answers(dns.RecordType().Value(), family.Values(dns.ExpectedAnswers()))), ",")
}
