package hooks

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// longestEdgeStem leaves room for a number within the 127 characters of an ID.
const longestEdgeStem = 120

// completeEdges derives the IDs and handles that a configuration leaves out. State's stay only while they describe
// the very same edges, so that an imported check plans no change.
func completeEdges(c *lifecycle.Change) {
	e, handles := check.Edges, outputHandles(c.Planned)
	edges, before := recordsIn(e.In(c.Config)), recordsIn(e.In(c.Prior))
	if len(edges) == 0 {
		return
	}
	decided, unchanged, taken := family.FullyKnown(e.In(c.Config)), len(edges) == len(before), map[string]bool{}
	withHandles := func(edge family.Record) family.Record {
		return filled(edge, family.Record{e.SourceHandle.Name(): literal(handles[e.Source.Canonical(edge).ValueString()]), e.TargetHandle.Name(): literal("in")})
	}
	for i, edge := range edges {
		taken[e.Id.Canonical(edge).ValueString()] = true
		decided = decided && (handles[e.Source.Canonical(edge).ValueString()] != "" || !e.SourceHandle.In(edge).IsNull())
		if element := e.Attribute().Element; unchanged {
			unchanged = element.Satisfies(element.Object(withHandles(edge)), element.Object(withHandles(before[i])))
		}
	}
	planned := e.In(c.Config).Elements()
	for i, edge := range edges {
		switch unknown := types.StringUnknown(); {
		case edge == nil:
			continue
		case !decided:
			edge = filled(edge, family.Record{e.Id.Name(): unknown, e.SourceHandle.Name(): unknown, e.TargetHandle.Name(): unknown})
		case unchanged:
			edge = filled(edge, before[i])
		default:
			if edge = withHandles(edge); e.Id.In(edge).IsNull() {
				e.Id.Set(edge, literal(freeID(e.Source.Canonical(edge).ValueString()+"-"+e.Target.Canonical(edge).ValueString(), taken)))
			}
		}
		planned[i] = e.Attribute().Element.Object(edge)
	}
	e.Set(c.Planned, types.ListValueMust(e.Attribute().Element.Type, planned))
}

// filled is a copy of values that has the fallbacks in place of its nulls.
func filled(values, fallbacks family.Record) family.Record {
	result := records.Merged(values, nil)
	for name, fallback := range fallbacks {
		if family.Null(result[name]) {
			result[name] = fallback
		}
	}
	return result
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

// outputHandles gives, by node ID, the handle that the server fills in for an edge from that node. It lacks the
// nodes whose kind is not known yet.
func outputHandles(values family.Record) map[string]string {
	n, handles := check.Nodes, map[string]string{}
	for _, node := range recordsIn(n.In(values)) {
		handle := "signal"
		switch {
		case n.ExtractField.In(node).IsUnknown() || n.ThresholdAssert.In(node).IsUnknown() || n.DecisionTable.In(node).IsUnknown():
			continue
		case !n.ExtractField.In(node).IsNull():
			handle = "value"
		case !n.ThresholdAssert.In(node).IsNull() || !n.DecisionTable.In(node).IsNull():
			handle = "verdict"
		}
		handles[n.Id.Canonical(node).ValueString()] = handle
	}
	return handles
}
