package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

func (l *checkLinter) wiring() {
	if l.Nodes.IsNull() {
		return // that the check has no graph is said elsewhere
	}
	ids := l.nodeIDs()
	for _, e := range l.Edges.Items {
		for _, end := range []monitoring.Text{e.Source, e.Target} {
			if end.IsKnown() && ids.lacks(end.Value) {
				l.refuse(end.At, fmt.Sprintf("Unknown node %q", end.Value), "An edge joins two entries of nodes, by id."+ids.didYouMean(end.Value))
			}
		}
		startIsSound := l.edgeStart(e)
		endIsSound := l.edgeEnd(e)
		if startIsSound && endIsSound {
			l.edgeType(e)
		}
	}
}

// edgeStart checks where an edge leaves, and reports whether that is known to be sound.
func (l *checkLinter) edgeStart(e *graph.Edge) bool {
	switch {
	case e.From == nil || e.From.Kind == graph.UnknownKind:
		return false
	case e.From.Kind == graph.AlertOutput:
		l.refuse(e.Source.At, "Edge leaves an output",
			fmt.Sprintf("Node %q is an alert_output, where a graph ends. Swap source and target, or remove the edge.", e.Source.Value))
		return false
	}
	return l.hasHandle(e.From, e.SourceHandle, e.From.SourceHandles())
}

// edgeEnd checks where an edge enters, and reports whether that is known to be sound.
func (l *checkLinter) edgeEnd(e *graph.Edge) bool {
	handles := []string{graph.DefaultTargetHandle}
	switch {
	case e.To == nil || e.To.Kind == graph.UnknownKind:
		return false
	case e.To.IsProbe() || e.To.IsSignal():
		l.refuse(e.Target.At, "Edge enters a node that takes no input",
			fmt.Sprintf("Node %q is of kind %s, where a graph starts. Swap source and target, or remove the edge.", e.Target.Value, e.To.Kind))
		return false
	case e.To.Kind == graph.DecisionTable:
		keys := columnKeys(e.To)
		if !keys.complete || len(keys.known) == 0 && strings.HasPrefix(e.TargetHandle.Value, "in:") {
			return true
		}
		for _, key := range keys.known {
			handles = append(handles, key, "in:"+key)
		}
	}
	return l.hasHandle(e.To, e.TargetHandle, handles)
}

func (l *checkLinter) hasHandle(n *graph.Node, given monitoring.Text, handles []string) bool {
	if given.IsKnown() && !slices.Contains(handles, given.Value) {
		l.refuse(given.At, fmt.Sprintf("Unknown handle %q", given.Value),
			fmt.Sprintf("At this end, node %q has: %s. Leave the handle out to get the first.", n.ID.Value, strings.Join(handles, ", ")))
		return false
	}
	return true
}

// edgeType checks that an edge carries what its end takes: a signal, or a verdict.
func (l *checkLinter) edgeType(e *graph.Edge) {
	carriesVerdict := e.From.Is(graph.ThresholdAssert, graph.DecisionTable)
	switch {
	case e.To.Is(graph.AlertOutput) && !carriesVerdict:
		l.refuse(e.At, "Output is not fed a verdict", fmt.Sprintf("Node %q is of kind %s, and an alert_output takes only a verdict. "+
			"Put a threshold_assert or a decision_table between the two.", e.Source.Value, e.From.Kind))
	case e.To.Is(graph.ExtractField, graph.ThresholdAssert) && carriesVerdict:
		l.refuse(e.At, "Verdict is fed to a node that takes a signal", fmt.Sprintf("Node %q gives a verdict, which only a decision_table "+
			"or an alert_output takes. Feed %q from the probe or the query.", e.Source.Value, e.Target.Value))
	}
}

// cycles reports each edge that leads back to a node on the way to it.
func (l *checkLinter) cycles() {
	done := map[*graph.Node]bool{}
	var visit func(n *graph.Node, trail []string)
	visit = func(n *graph.Node, trail []string) {
		if done[n] {
			return
		}
		trail = append(trail, n.ID.Value)
		for _, e := range n.Out {
			start := slices.Index(trail, e.Target.Value)
			if start < 0 {
				visit(e.To, trail)
				continue
			}
			l.refuse(e.At, "Cycle in the check's graph",
				fmt.Sprintf("This edge closes the cycle %s -> %s. Remove one of its edges.", strings.Join(trail[start:], " -> "), e.Target.Value))
		}
		done[n] = true
	}
	for _, n := range l.Nodes.Items {
		visit(n, nil)
	}
}

func (l *checkLinter) looseEnds() {
	if !l.IsWired {
		return
	}
	for _, n := range l.Nodes.Items {
		isOutput := n.Kind == graph.AlertOutput
		readsOneSignal := n.Is(graph.ExtractField, graph.ThresholdAssert)
		switch {
		case isOutput && len(n.In) == 0:
			l.report(LooseNode, n.At, "Output has no incoming edge",
				"On the server it is unknown, which keeps the check from ever being healthy, and the agent passes over it. "+
					"Add an edge to it from a threshold_assert or a decision_table, or remove it.")
		case isOutput && len(n.In) > 1:
			l.report(LooseNode, n.At, "Output has several incoming edges",
				"The server takes the first and ignores the others, while the agent takes the worst. Give each branch its own alert_output.")
		case readsOneSignal && len(n.In) > 1:
			l.report(LooseNode, n.At, "Node reads only one of its incoming edges",
				"The server takes the first edge, and the agent the source whose id sorts first. Give each source its own "+string(n.Kind)+".")
		case readsOneSignal && len(n.In) == 0:
			l.report(LooseNode, n.At, "Node has no incoming edge",
				"It has nothing to read, so it is unknown on every run. Add an edge to it from a probe or a query.")
		}
		if !isOutput && len(n.Out) == 0 {
			l.report(LooseNode, n.At, "Node leads to no output",
				"The agent counts its status in the check's verdict all the same, and the server ignores it. Add an edge from it, or remove it.")
		}
	}
}
