package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
)

const everyProbe = "value latency_ms probe_failed failure_reason truncated "

// signals lists the fields that a kind of node yields. A final dot allows any path below.
var signals = map[string]string{
	request.Attribute().Name: everyProbe + "status_code assertions_passed body headers. " +
		"timings.total_ms timings.dns_ms timings.tcp_ms timings.tls_ms timings.ttfb_ms timings.transfer_ms timings",
	journey.Attribute().Name:                everyProbe + "steps_total steps_completed failed_step steps.",
	tcp.Attribute().Name:                    everyProbe + "connected host port",
	kinds.TLSHandshake().Attribute().Name:   everyProbe + "leaf_days_remaining not_after tls_version cipher_suite subject_cn issuer_cn",
	lookup.Attribute().Name:                 everyProbe + "query_name record_type rcode answers.",
	kinds.SRQLQuery().Attribute().Name:      "value. query row_count count rows. first_row.",
	kinds.VantagePoint().Attribute().Name:   "value stale agent_id reason",
	kinds.DeviceMetadata().Attribute().Name: "value path stale reason",
}

// signal is empty for a node whose fields are not known.
func (n *node) signal() []string {
	switch {
	case n == nil || n.ExtractField().OutputKey().IsUnknown():
		return nil
	case n.is(extract):
		return slices.Compact([]string{cmp.Or(n.ExtractField().OutputKey().Text(), "value") + ".", "value."})
	case n.is(kinds.PlatformPosture()):
		fields := (&monitoring.Node{Kind: monitoring.PlatformPosture, Query: monitoring.Query{Evaluator: n.PlatformPosture().Evaluator().Text()}}).Fields()
		if len(fields) > 0 {
			return strings.Fields(strings.Join(fields, ". ") + ". value evaluator")
		}
	}
	return strings.Fields(signals[n.kind])
}

func (c *check) signalFields() {
	if !c.wired {
		return
	}
	for _, n := range c.nodesOf(threshold) {
		if field := n.ThresholdAssert().Field(); field.Text() == "status" && c.evaluator == onAgent && n.parent().is(probeKinds...) {
			c.report(findings.UnknownField, field, "A threshold cannot read a probe's status", `The agent evaluates this graph, and there the node is always unknown. Use a decision_table with an input whose field is "status".`)
		} else {
			c.signalField(field, n.parent(), "On the agent the node is then unknown, and the server compares the node's value instead.")
		}
		c.signalField(n.ThresholdAssert().FailClosedField(), n.parent(), "It is never true, so it never makes the node down.")
	}
	for _, n := range c.nodesOf(extract) {
		sourceType, selector := n.ExtractField().SourceType(), n.selector()
		byField := sourceType.IsNull() || sourceType.Text() == "field" || sourceType.Text() == "srql_field"
		if byField && selector.IsWithin(extract.Field(), extract.Expression()) && !strings.HasPrefix(selector.Text(), "$") && n.parent().is(probeKinds...) {
			c.signalField(selector, n.parent(), "Nothing is extracted, so the node gives its default, or is unknown.")
		}
	}
	for _, n := range c.nodesOf(table) {
		for _, input := range n.DecisionTable().Inputs().All() {
			source := cmp.Or(n.boundTo(input), c.node(input.SourceNodeID().Text()))
			c.signalField(input.Field(), source, `The input is "unknown" on every run.`)
		}
	}
}

func (c *check) signalField(field family.Text, source *node, consequence string) {
	name := field.Text()
	if name == "" || name == "status" || placeholderPattern.MatchString(name) {
		return
	}
	var has []string
	for _, each := range source.signal() {
		bare, open := strings.CutSuffix(each, ".")
		if name == bare || open && (strings.HasPrefix(name, each) || strings.HasPrefix(name, bare+"[")) {
			return
		}
		has = append(has, bare)
	}
	if len(has) > 0 {
		c.report(findings.UnknownField, field, fmt.Sprintf("%s has no field %q", source.kind, name),
			fmt.Sprintf("%s%s Node %q has: %s.", consequence, spelling.DidYouMean(name, has), source.id, strings.Join(has, ", ")))
	}
}
