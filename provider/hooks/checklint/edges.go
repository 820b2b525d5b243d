package checklint

import (
	"fmt"
	"slices"
	"strings"
)

func (c *check) wiring() {
	if c.get(kinds).null() {
		return // a shorthand brings its own nodes and edges
	}
	ids := namesIn(c.get(kinds), kinds.Id)
	for _, e := range c.edges {
		for _, end := range []value{e.get(fields.Edges.Source), e.get(fields.Edges.Target)} {
			if id := end.text(); end.known() && ids.lacks(id) {
				c.refuse(end, fmt.Sprintf("Unknown node %q", id), "An edge joins two entries of nodes, by id."+suggest(id, ids.known))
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
	case e.from.is(kinds.AlertOutput):
		c.refuse(e.get(fields.Edges.Source), "Edge leaves an output", fmt.Sprintf("Node %q is an alert_output, where a graph ends. Swap source and target, or remove the edge.", e.from.id))
		return false
	case e.from.is(extract):
		handles = []string{"value", "signal", "out"}
	case e.from.is(threshold, table):
		handles = []string{"verdict"}
	}
	return c.hasHandle(e.from, e.get(fields.Edges.SourceHandle), handles)
}

// enters checks the end of an edge, and reports whether it is known to be sound.
func (c *check) enters(e *edge) bool {
	given, handles := e.get(fields.Edges.TargetHandle), []string{"in"}
	switch {
	case e.to == nil || e.to.kind == "":
		return false
	case e.to.is(probeKinds...) || e.to.is(serverKinds...):
		c.refuse(e.get(fields.Edges.Target), "Edge enters a node that takes no input",
			fmt.Sprintf("Node %q is of kind %s, where a graph starts. Swap source and target, or remove the edge.", e.to.id, e.to.kind))
		return false
	case e.to.is(table):
		keys := e.to.inputKeys()
		if !keys.complete || len(keys.known) == 0 && strings.HasPrefix(given.text(), "in:") {
			return true
		}
		for _, key := range keys.known {
			handles = append(handles, key, "in:"+key)
		}
	}
	return c.hasHandle(e.to, given, handles)
}

func (c *check) hasHandle(n *node, given value, handles []string) bool {
	if given.known() && !slices.Contains(handles, given.text()) {
		c.refuse(given, fmt.Sprintf("Unknown handle %q", given.text()),
			fmt.Sprintf("At this end, node %q has: %s. Leave the handle out to get the first.", n.id, strings.Join(handles, ", ")))
		return false
	}
	return true
}

func (c *check) carries(e *edge) {
	switch verdict := e.from.is(threshold, table); {
	case e.to.is(kinds.AlertOutput) && !verdict:
		c.refuse(e.value, "Output is not fed a verdict", fmt.Sprintf(
			"Node %q is of kind %s, and an alert_output takes only a verdict. Put a threshold_assert or a decision_table between the two.", e.from.id, e.from.kind))
	case e.to.is(extract, threshold) && verdict:
		c.refuse(e.value, "Verdict is fed to a node that takes a signal", fmt.Sprintf(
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
				c.refuse(e.value, "Cycle in the check's graph", fmt.Sprintf("This edge closes the cycle %s -> %s. Remove one of its edges.", strings.Join(trail[start:], " -> "), e.to.id))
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
