package check

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// longestEdgeStem leaves room for a number within the 127 characters of an ID.
const longestEdgeStem = 120

// withEdgeIDs derives the IDs that a request's edges lack.
func withEdgeIDs(values family.Record) family.Record {
	check, taken := views.DeclarativeCheckOf(maps.Clone(values)), map[string]bool{}
	edges := check.Edges().All()
	if len(edges) == 0 {
		return values
	}
	for _, edge := range edges {
		taken[edge.ID().Value()] = true
	}
	for _, edge := range edges {
		if edge.ID().IsNull() {
			edge.SetID(literal(freeID(edge.Source().Value()+"-"+edge.Target().Value(), taken)))
		}
	}
	return check.SetEdges(edges...).Record()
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

// withoutDefaultHandles leaves out the handles that the server would fill in again.
func withoutDefaultHandles(check views.DeclarativeCheck) views.DeclarativeCheck {
	edges := check.Edges().All()
	if !slices.ContainsFunc(edges, func(e views.CheckEdge) bool { return e.SourceHandle().IsKnown() || e.TargetHandle().IsKnown() }) {
		return check
	}
	handles := outputHandles(check)
	for _, edge := range edges {
		if edge.SourceHandle().IsKnown() && edge.SourceHandle().Value() == handles[edge.Source().Value()] {
			edge.SetSourceHandle(types.StringNull())
		}
		if edge.TargetHandle().Value() == "in" {
			edge.SetTargetHandle(types.StringNull())
		}
	}
	return check.SetEdges(edges...)
}

// changesHandles reports a node that keeps its ID and changes its output, so that the server's edges no longer fit it.
func changesHandles(prior, planned views.DeclarativeCheck) bool {
	before, after := outputHandles(prior), outputHandles(planned)
	return slices.ContainsFunc(planned.Edges().All(), func(e views.CheckEdge) bool { return before[e.Source().Value()] != after[e.Source().Value()] })
}

// outputHandles gives, by node ID, the handle that the server fills in for an edge from that node.
func outputHandles(check views.DeclarativeCheck) map[string]string {
	handles := map[string]string{}
	for _, node := range check.Nodes().All() {
		handle := "signal"
		if node.ExtractField().IsKnown() {
			handle = "value"
		} else if node.ThresholdAssert().IsKnown() || node.DecisionTable().IsKnown() {
			handle = "verdict"
		}
		handles[node.ID().Value()] = handle
	}
	return handles
}

// withoutDerivedIDs leaves out the IDs of edges, if all would be derived again.
func withoutDerivedIDs(state family.Record) family.Record {
	bare := views.DeclarativeCheckOf(maps.Clone(state))
	edges := bare.Edges().All()
	if len(edges) == 0 {
		return state
	}
	for _, edge := range edges {
		edge.SetID(types.StringNull())
	}
	if derived := views.DeclarativeCheckOf(withEdgeIDs(bare.SetEdges(edges...).Record())); derived.Edges().Raw().Equal(views.DeclarativeCheckOf(state).Edges().Raw()) {
		return bare.Record()
	}
	return state
}
