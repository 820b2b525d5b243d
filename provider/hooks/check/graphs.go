package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/check/lint"
)

// The graphs below are those that give the right verdict on both of ServiceRadar's evaluators. The obvious one, a
// threshold on latency alone, calls a fast HTTP 500 healthy.

const (
	defaultWarnDays = 30
	defaultCritDays = 7
	shorthandSlot   = "credential"
)

var literal = types.StringValue

type graph struct {
	nodes []views.CheckNode
	edges []views.CheckEdge
}

// graphOf builds the graph of a check's shorthand, which is fully known.
func graphOf(check views.DeclarativeCheck) graph {
	switch {
	case check.HTTP().IsKnown():
		return httpGraph(check.HTTP())
	case check.TLS().IsKnown():
		return tlsGraph(check.TLS())
	case check.TCP().IsKnown():
		return tcpGraph(check.TCP())
	}
	return dnsGraph(check.DNS())
}

// wired joins nodes by pairs of their IDs.
func wired(nodes []views.CheckNode, pairs ...[2]string) graph {
	g := graph{nodes: nodes}
	for _, ends := range pairs {
		g.edges = append(g.edges, views.NewCheckEdge().SetSource(literal(ends[0])).SetTarget(literal(ends[1])))
	}
	return g
}

func node(id string) views.CheckNode { return views.NewCheckNode().SetID(literal(id)) }

// numberText is a number as an open value holds it.
func numberText(number types.Int64) types.String {
	if number.IsNull() {
		return types.StringNull()
	}
	return literal(number.String())
}

// limitNode is degraded or down when a field of the probe passes a bound, and down when the probe itself failed.
func limitNode(field, op string, warn, crit types.Int64) views.CheckNode {
	limit := views.NewCheckThresholdAssert().SetField(literal(field)).SetFailClosedField(literal("probe_failed"))
	if !warn.IsNull() {
		limit.SetWarn(views.NewCheckCondition().SetOp(literal(op)).SetValue(numberText(warn)))
	}
	if !crit.IsNull() {
		limit.SetCrit(views.NewCheckCondition().SetOp(literal(op)).SetValue(numberText(crit)))
	}
	return node("limit").SetThresholdAssert(limit)
}

// verdict is a rule of a decision table: the statuses that the probe and the limit must have, and what that means.
type verdict struct{ probe, limit, status, summary string }

func decideNode(columns []string, verdicts ...verdict) views.CheckNode {
	var inputs []views.CheckDecisionInput
	for _, column := range columns {
		inputs = append(inputs, views.NewCheckDecisionInput().SetKey(literal(column)).SetSourceNodeID(literal(column)).SetField(literal("status")))
	}
	var rules []views.CheckDecisionRule
	for _, v := range verdicts {
		match := map[string]attr.Value{"probe": literal(v.probe), "limit": literal(v.limit)}
		maps.DeleteFunc(match, func(_ string, status attr.Value) bool { return status.Equal(literal("")) })
		rules = append(rules, views.NewCheckDecisionRule().SetMatch(types.MapValueMust(types.StringType, match)).
			SetSummary(literal(v.summary)).SetStatus(literal(v.status)).SetVerdict(literal(v.status)))
	}
	return node("decide").SetDecisionTable(views.NewCheckDecisionTable().SetInputs(inputs...).SetRules(rules...))
}

func outputNode(template types.String) views.CheckNode {
	return node("out").SetAlertOutput(views.NewCheckAlertOutput().SetSummaryTemplate(template))
}

// about returns a function that words a summary of what is probed. An agent fills in no placeholder in a rule's summary.
func about(subject family.Text) func(format string, args ...any) string {
	name := subject.Value()
	if strings.Contains(name, "{") {
		name = "The target"
	}
	return func(format string, args ...any) string { return name + " " + fmt.Sprintf(format, args...) }
}

// passThrough gives the check the probe's own status.
func passThrough(probe views.CheckNode, healthy, down, unknown string) graph {
	decide := decideNode([]string{"probe"}, verdict{"healthy", "", "healthy", healthy}, verdict{"down", "", "down", down}, verdict{"", "", "unknown", unknown})
	return wired([]views.CheckNode{probe, decide, outputNode(types.StringNull())}, [2]string{"probe", "decide"}, [2]string{"decide", "out"})
}

func limited(probe, limit views.CheckNode, template string) graph {
	return wired([]views.CheckNode{probe, limit, outputNode(literal(template))}, [2]string{"probe", "limit"}, [2]string{"limit", "out"})
}

const notProbed = "has not been probed. Check that the agent is connected and runs the check runner."

func httpGraph(http views.HTTPShorthand) graph {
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
	probe, say := node("probe").SetHTTPRequest(request), about(http.URL())
	healthy, down := say("answers as expected."), say("gave an unexpected status, or no answer at all.")
	warn, crit := http.WarnLatencyMs(), http.CritLatencyMs()
	if warn.IsNull() && crit.IsNull() {
		return passThrough(probe, healthy, down, say(notProbed))
	}
	slow := func(bound family.Int) string {
		if bound.IsNull() {
			return say("is too slow.")
		}
		return say("answers, but takes more than %d ms.", bound.Value())
	}
	decide := decideNode([]string{"probe", "limit"},
		verdict{"down", "", "down", down}, verdict{"", "down", "down", slow(crit)}, verdict{"", "degraded", "degraded", slow(warn)},
		verdict{"healthy", "healthy", "healthy", healthy}, verdict{"", "", "unknown", say(notProbed)})
	return wired([]views.CheckNode{probe, limitNode("latency_ms", ">", warn.Raw(), crit.Raw()), decide, outputNode(types.StringNull())},
		[2]string{"probe", "limit"}, [2]string{"probe", "decide"}, [2]string{"limit", "decide"}, [2]string{"decide", "out"})
}

func tlsGraph(tls views.TLSShorthand) graph {
	days := func(given family.Int, fallback int64) types.Int64 {
		if given.IsNull() {
			return types.Int64Value(fallback)
		}
		return given.Raw()
	}
	warn, crit := days(tls.WarnDays(), defaultWarnDays), days(tls.CritDays(), defaultCritDays)
	probe := views.NewCheckTLSHandshake().SetHost(tls.Host().Raw()).SetPort(numberText(tls.Port().Raw())).SetSNI(tls.SNI().Raw()).
		SetAgentID(tls.AgentID().Raw()).SetTimeoutMs(numberText(tls.TimeoutMs().Raw()))
	return limited(node("probe").SetTLSHandshake(probe), limitNode("leaf_days_remaining", "<", warn, crit),
		about(tls.Host())("has a certificate that is {{status}}. Degraded means under %s days left; down means under %s, a wrong name, or no handshake.", warn, crit))
}

func tcpGraph(tcp views.TCPShorthand) graph {
	warn, meaning := tcp.WarnLatencyMs(), "Down means that no connection could be made."
	if !warn.IsNull() {
		meaning += fmt.Sprintf(" Degraded means that it took more than %d ms.", warn.Value())
	}
	probe := views.NewCheckTCPConnect().SetHost(tcp.Host().Raw()).SetPort(numberText(tcp.Port().Raw())).
		SetAgentID(tcp.AgentID().Raw()).SetTimeoutMs(numberText(tcp.TimeoutMs().Raw()))
	return limited(node("probe").SetTCPConnect(probe), limitNode("latency_ms", ">", warn.Raw(), types.Int64Null()),
		about(tcp.Host())("is {{status}} on port %d. %s", tcp.Port().Value(), meaning))
}

func dnsGraph(dns views.DNSShorthand) graph {
	say := about(dns.Hostname())
	probe := views.NewCheckDNSLookup().SetHostname(dns.Hostname().Raw()).SetNameserver(dns.Nameserver().Raw()).SetRecordType(dns.RecordType().Canonical()).
		SetAgentID(dns.AgentID().Raw()).SetTimeoutMs(numberText(dns.TimeoutMs().Raw()))
	return passThrough(node("probe").SetDNSLookup(probe),
		say("resolves."), say("does not resolve: the nameserver gave an error, an empty answer, or no answer at all."), say(notProbed))
}
