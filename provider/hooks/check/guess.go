package check

import (
	"maps"
	"regexp"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

var quotedCharacter = regexp.MustCompile(`\\(.)`)

// guess reads a graph as if a shorthand had made it, with every member spelled out.
func guess(held views.DeclarativeCheck) views.DeclarativeCheck {
	byID, expected := map[string]views.CheckNode{}, map[string]family.Text{}
	for _, n := range held.Nodes().All() {
		byID[n.ID().Value()] = n
	}
	find := func(id string) views.CheckNode {
		if n, found := byID[id]; found {
			return n
		}
		return views.NewCheckNode()
	}
	for _, rule := range find(tableID).DecisionTable().Rules().All() {
		if rule.Status().Value() == healthy {
			expected = maps.Collect(rule.Match().All())
		}
	}
	probe, result := find(probeID), views.DeclarativeCheckOf(family.Record{})
	warn, crit := whole(find(limitID).ThresholdAssert().Warn().Value()), whole(find(limitID).ThresholdAssert().Crit().Value())
	switch request, handshake, tcp, dns := probe.HTTPRequest(), probe.TLSHandshake(), probe.TCPConnect(), probe.DNSLookup(); {
	case request.IsKnown():
		http := views.NewHTTPShorthand().SetURL(request.URL().Raw()).SetMethod(request.Method().Raw()).SetHeaders(request.Headers().Raw()).
			SetBody(request.Body().Raw()).SetExpectedStatuses(request.ExpectedStatuses().Raw()).SetFollowRedirects(request.FollowRedirects().Raw()).
			SetAgentID(request.AgentID().Raw()).SetTimeoutMs(whole(request.TimeoutMs())).SetWarnLatencyMs(warn).SetCritLatencyMs(crit)
		if slots, bindings := held.CredentialSlots().All(), held.CredentialBindings().All(); request.CredentialSlot().IsKnown() && len(slots) > 0 && len(bindings) > 0 {
			http.SetCredentialSecretID(bindings[0].CredentialSecretID().Raw()).SetCredentialKind(slots[0].Kind().Raw())
		}
		values := map[string]map[string]attr.Value{"jsonpath": {}, "header": {}}
		for id, n := range byID {
			x := n.ExtractField()
			if cell, isExpected := expected[id]; x.SourceType().Value() == "regex" {
				http.SetExpectedBody(literal(quotedCharacter.ReplaceAllString(x.Expression().Value(), "$1")))
			} else if bySelector := values[x.SourceType().Value()]; bySelector != nil && isExpected {
				bySelector[x.Expression().Value()] = literal(cellText(cell))
			}
		}
		result.SetHTTP(http.SetExpectedJSON(mapOrNull(values["jsonpath"])).SetExpectedHeaders(mapOrNull(values["header"])))
	case handshake.IsKnown():
		result.SetTLS(views.NewTLSShorthand().SetHost(handshake.Host().Raw()).SetPort(whole(handshake.Port())).SetSNI(handshake.SNI().Raw()).
			SetAgentID(handshake.AgentID().Raw()).SetTimeoutMs(whole(handshake.TimeoutMs())).SetWarnDays(warn).SetCritDays(crit))
	case tcp.IsKnown():
		result.SetTCP(views.NewTCPShorthand().SetHost(tcp.Host().Raw()).SetPort(whole(tcp.Port())).
			SetAgentID(tcp.AgentID().Raw()).SetTimeoutMs(whole(tcp.TimeoutMs())).SetWarnLatencyMs(warn))
	case dns.IsKnown():
		lookup := views.NewDNSShorthand().SetHostname(dns.Hostname().Raw()).SetNameserver(dns.Nameserver().Raw()).SetRecordType(dns.RecordType().Raw()).
			SetAgentID(dns.AgentID().Raw()).SetTimeoutMs(whole(dns.TimeoutMs()))
		if cell, isExpected := expected[answersColumn]; isExpected {
			// A TXT record can hold a comma.
			if lookup.SetExpectedAnswers(family.TextList(strings.Split(cellText(cell), ",")...)); joinedAnswers(lookup) != cellText(cell) {
				lookup.SetExpectedAnswers(family.TextList(cellText(cell)))
			}
		}
		result.SetDNS(lookup)
	}
	return result
}

func cellText(cell family.Text) string {
	if text, isText := cell.Sent().(string); isText {
		return text
	}
	return cell.Value()
}

// whole is null for an open value that is no whole number.
func whole(open family.Text) types.Int64 {
	if number, err := strconv.ParseInt(open.Value(), 10, 64); err == nil {
		return types.Int64Value(number)
	}
	return types.Int64Null()
}

func mapOrNull(entries map[string]attr.Value) types.Map {
	if len(entries) == 0 {
		return types.MapNull(types.StringType)
	}
	return types.MapValueMust(types.StringType, entries)
}
