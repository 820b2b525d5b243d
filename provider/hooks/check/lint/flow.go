package lint

import (
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
)

func (c *check) looseEnds() {
	if !c.wired {
		return
	}
	for _, n := range c.nodes {
		switch isOutput := n.is(output); {
		case isOutput && len(n.in) == 0:
			c.report(findings.LooseNode, n, "Output has no incoming edge", "On the server it is unknown, which keeps the check from ever being healthy, and the agent passes over it. Add an edge to it from a threshold_assert or a decision_table, or remove it.")
		case isOutput && len(n.in) > 1:
			c.report(findings.LooseNode, n, "Output has several incoming edges", "The server takes the first and ignores the others, while the agent takes the worst. Give each branch its own alert_output.")
		case n.is(extract, threshold) && len(n.in) > 1:
			c.report(findings.LooseNode, n, "Node reads only one of its incoming edges", "The server takes the first edge, and the agent the source whose id sorts first. Give each source its own "+n.kind+".")
		case n.is(extract, threshold) && len(n.in) == 0:
			c.report(findings.LooseNode, n, "Node has no incoming edge", "It has nothing to read, so it is unknown on every run. Add an edge to it from a probe or a query.")
		}
		if !n.is(output) && len(n.out) == 0 {
			c.report(findings.LooseNode, n, "Node leads to no output", "The agent counts its status in the check's verdict all the same, and the server ignores it. Add an edge from it, or remove it.")
		}
	}
}
