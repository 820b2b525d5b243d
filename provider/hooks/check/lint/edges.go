package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
)

func (c *check) wiring() {
	if c.Nodes().IsNull() {
		return // a shorthand brings its own nodes and edges
	}
	ids := c.nodeIDs()
	for _, e := range c.edges {
		for _, end := range []family.Text{e.Source(), e.Target()} {
			if id := end.Text(); end.IsKnown() && ids.lacks(id) {
				c.refuse(end, fmt.Sprintf("Unknown node %q", id), "An edge joins two entries of nodes, by id."+spelling.DidYouMean(id, ids.known))
			}
		}
		if from, to := c.leaves(e), c.enters(e); from && to {
			c.carries(e)
		}
	}
}

// leaves checks the start of an edge, and reports whether it is known to be sound.
func (c *check) leaves(e *edge) bool {
	handles := []string{"signal"}
	switch {
	case e.from == nil || e.from.kind == "":
		return false
	case e.from.is(output):
		c.refuse(e.Source(), "Edge leaves an output", fmt.Sprintf("Node %q is an alert_output, where a graph ends. Swap source and target, or remove the edge.", e.from.id))
		return false
	case e.from.is(extract):
		handles = []string{"value", "signal", "out"}
	case e.from.is(threshold, table):
		handles = []string{"verdict"}
	}
	return c.hasHandle(e.from, e.SourceHandle(), handles)
}

// enters checks the end of an edge, and reports whether it is known to be sound.
func (c *check) enters(e *edge) bool {
	given, handles := e.TargetHandle(), []string{"in"}
	switch {
	case e.to == nil || e.to.kind == "":
		return false
	case e.to.is(probeKinds...) || e.to.is(serverKinds...):
		c.refuse(e.Target(), "Edge enters a node that takes no input",
			fmt.Sprintf("Node %q is of kind %s, where a graph starts. Swap source and target, or remove the edge.", e.to.id, e.to.kind))
		return false
	case e.to.is(table):
		keys := e.to.inputKeys()
		if !keys.complete || len(keys.known) == 0 && strings.HasPrefix(given.Text(), "in:") {
			return true
		}
		for _, key := range keys.known {
			handles = append(handles, key, "in:"+key)
		}
	}
	return c.hasHandle(e.to, given, handles)
}

func (c *check) hasHandle(n *node, given family.Text, handles []string) bool {
	if given.IsKnown() && !slices.Contains(handles, given.Text()) {
		c.refuse(given, fmt.Sprintf("Unknown handle %q", given.Text()),
			fmt.Sprintf("At this end, node %q has: %s. Leave the handle out to get the first.", n.id, strings.Join(handles, ", ")))
		return false
	}
	return true
}

func (c *check) carries(e *edge) {
	switch verdict := e.from.is(threshold, table); {
	case e.to.is(output) && !verdict:
		c.refuse(e, "Output is not fed a verdict", fmt.Sprintf(
			"Node %q is of kind %s, and an alert_output takes only a verdict. Put a threshold_assert or a decision_table between the two.", e.from.id, e.from.kind))
	case e.to.is(extract, threshold) && verdict:
		c.refuse(e, "Verdict is fed to a node that takes a signal", fmt.Sprintf(
			"Node %q gives a verdict, which only a decision_table or an alert_output takes. Feed %q from the probe or the query.", e.from.id, e.to.id))
	}
}

// cycles reports each edge that leads back to a node on the way to it.
func (c *check) cycles() {
	done := map[*node]bool{}
	var visit func(n *node, trail []string)
	visit = func(n *node, trail []string) {
		if done[n] {
			return
		}
		trail = append(trail, n.id)
		for _, e := range n.out {
			if start := slices.Index(trail, e.to.id); start >= 0 {
				c.refuse(e, "Cycle in the check's graph", fmt.Sprintf("This edge closes the cycle %s -> %s. Remove one of its edges.", strings.Join(trail[start:], " -> "), e.to.id))
			} else {
				visit(e.to, trail)
			}
		}
		done[n] = true
	}
	for _, n := range c.nodes {
		visit(n, nil)
	}
}
