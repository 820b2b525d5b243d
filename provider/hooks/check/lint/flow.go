package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

func (c *check) looseEnds() {
	if !c.wired {
		return
	}
	for _, n := range c.nodes {
		switch isOutput := n.is(output); {
		case isOutput && len(n.in) == 0:
			c.warn(n, "Output has no incoming edge", "On the server it is unknown, which keeps the check from ever being healthy, and the agent passes over it. Add an edge to it from a threshold_assert or a decision_table, or remove it.")
		case isOutput && len(n.in) > 1:
			c.warn(n, "Output has several incoming edges", "The server takes the first and ignores the others, while the agent takes the worst. Give each branch its own alert_output.")
		case n.is(extract, threshold) && len(n.in) > 1:
			c.warn(n, "Node reads only one of its incoming edges", "The server takes the first edge, and the agent the source whose id sorts first. Give each source its own "+n.kind+".")
		case n.is(extract, threshold) && len(n.in) == 0:
			c.warn(n, "Node has no incoming edge", "It has nothing to read, so it is unknown on every run. Add an edge to it from a probe or a query.")
		}
		if !n.is(output) && len(n.out) == 0 {
			c.warn(n, "Node leads to no output", "The agent counts its status in the check's verdict all the same, and the server ignores it. Add an edge from it, or remove it.")
		}
	}
}

// missedFailures reports graphs in which a probe can fail without the check going down.
func (c *check) missedFailures() {
	if !c.wired {
		return
	}
	const useATable = ` Also feed the probe to a decision_table with an input whose field is "status".`
	for _, n := range c.nodesOf(probeKinds...) {
		switch {
		case n.is(request, journey, lookup) && n.feedsOnly(ignoresAnswer):
			c.warn(n.out[0].to.config, "A bad answer counts as healthy", fmt.Sprintf(
				"A threshold ignores the status of probe %q, so a fast HTTP 500, a failed step or an empty DNS answer passes.%s", n.id, useATable))
		case n.TLSHandshake().MinDaysRemaining().IsKnown() && n.feedsOnly(ignoresAnswer):
			c.warn(n.TLSHandshake().MinDaysRemaining(), "min_days_remaining has no effect", "It sets the probe's status, which a threshold ignores. Put a crit on the field leaf_days_remaining.")
		case n.feedsOnly(func(next *node) bool { return next.is(extract) }) && len(c.nodesOf(table)) == 0 && !c.mayAlertOnUnknown():
			c.warn(n.out[0].to.config, "A failed probe is unknown, not down", fmt.Sprintf(
				`An extract_field does not pass on the failure of probe %q, and unknown raises no alert.%s Or add "unknown" to alert_policy.open_on_statuses.`, n.id, useATable))
		case c.evaluator == onServer && n.feedsOnly(ignoresFailure):
			c.warn(n.out[0].to.config, "Threshold does not fail closed", fmt.Sprintf(
				`The server evaluates this graph, and there a refused connection of probe %q is healthy or unknown. Set fail_closed_field = "probe_failed".`, n.id))
		}
	}
	for _, n := range c.nodesOf(extract) {
		sourceType := n.ExtractField().SourceType()
		byJSONPath := sourceType.Text() == "jsonpath" || sourceType.IsNull() && n.selector().IsWithin(extract.Path())
		if fallback := n.ExtractField().Default(); byJSONPath && fallback.IsKnown() && n.parent().is(request) {
			c.warn(fallback, "A default hides an unreadable body", "A probe keeps only the first 1024 bytes of a body, so in a longer one JSONPath finds nothing, and the check is judged on the default. Remove the default.")
		}
	}
}

func (n *node) feedsOnly(holds func(next *node) bool) bool {
	return len(n.out) > 0 && !slices.ContainsFunc(n.out, func(e *edge) bool { return !holds(e.to) })
}

// ignoresAnswer recognises a threshold that looks at nothing which tells a good answer from a bad one. An empty DNS
// answer has an rcode of 0.
func ignoresAnswer(n *node) bool {
	field := n.compared()
	return n.is(threshold) && (len(n.limits()) == 0 || slices.Contains([]string{"latency_ms", "probe_failed", "rcode"}, field) || strings.HasPrefix(field, "timings."))
}

// ignoresFailure recognises a threshold that, on the server, does not notice that the exchange broke down.
func ignoresFailure(n *node) bool {
	testsDown := slices.ContainsFunc(n.limits(), func(limit views.CheckCondition) bool {
		operand := limit.Value()
		return operand.IsUnknown() || operand.Text() == "down" || limit.Op().Text() == "!="
	})
	return n.is(threshold) && n.ThresholdAssert().FailClosedField().IsNull() && !testsDown && !slices.Contains([]string{"", "probe_failed", "connected"}, n.compared())
}

func (c *check) mayAlertOnUnknown() bool {
	statuses := c.AlertPolicy().OpenOnStatuses()
	return !statuses.IsFullyKnown() || slices.Contains(family.Values(statuses), "unknown")
}
