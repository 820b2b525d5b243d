package hooks

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// longestEdgeStem leaves room for a number within the 127 characters of an ID.
const longestEdgeStem = 120

// completeEdges plans the IDs and handles that a configuration leaves out. An edge that state already holds keeps its own.
func completeEdges(c *lifecycle.Change) {
	e := check.Edges
	edges, written := recordsIn(e.In(c.Planned)), recordsIn(e.In(c.Config))
	if len(written) == 0 || !family.FullyKnown(e.In(c.Config)) {
		return
	}
	handles, before := outputHandles(c.Planned), outputHandles(c.Prior)
	taken := map[string]bool{}
	for _, edge := range edges {
		taken[e.Id.Canonical(edge).ValueString()] = true
	}
	for i, edge := range edges {
		open := func(h family.Handle[types.String]) bool {
			return h.In(written[i]).IsNull() && (c.Creates() || h.In(edge).IsUnknown())
		}
		source := e.Source.Canonical(edge).ValueString()
		if open(e.Id) {
			e.Id.Set(edge, types.StringValue(freeID(source+"-"+e.Target.Canonical(edge).ValueString(), taken)))
		}
		if open(e.TargetHandle) {
			e.TargetHandle.Set(edge, types.StringValue("in"))
		}
		if open(e.SourceHandle) || e.SourceHandle.In(written[i]).IsNull() && handles[source] != before[source] {
			e.SourceHandle.Set(edge, types.StringUnknown())
			if handles[source] != "" {
				e.SourceHandle.Set(edge, types.StringValue(handles[source]))
			}
		}
	}
	e.Set(c.Planned, listOf(e.Attribute(), edges...))
}

func freeID(stem string, taken map[string]bool) string {
	stem = stem[:min(len(stem), longestEdgeStem)]
	id := stem
	for n := 2; taken[id]; n++ {
		id = fmt.Sprintf("%s-%d", stem, n)
	}
	taken[id] = true
	return id
}

// outputHandles gives, by node ID, the handle that the server fills in for an edge from that node.
func outputHandles(values family.Record) map[string]string {
	n, handles := check.Nodes, map[string]string{}
	for _, node := range recordsIn(n.In(values)) {
		handle := "signal"
		switch {
		case !n.ExtractField.In(node).IsNull():
			handle = "value"
		case !n.ThresholdAssert.In(node).IsNull() || !n.DecisionTable.In(node).IsNull():
			handle = "verdict"
		}
		handles[n.Id.Canonical(node).ValueString()] = handle
	}
	return handles
}
