package graph

import (
	"fmt"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// DefaultTargetHandle is the handle that the server fills in for an edge's end.
const DefaultTargetHandle = "in"

// Edge joins two nodes.
type Edge struct {
	monitoring.Place
	ID, Source, Target         monitoring.Text
	SourceHandle, TargetHandle monitoring.Text
	// From and To are nil for an end that is unknown, or names no node.
	From, To *Node
}

// SourceHandles lists the handles by which an edge can leave a node. The server fills in the first.
func (n *Node) SourceHandles() []string {
	switch n.Kind {
	case ExtractField:
		return []string{"value", "signal", "out"}
	case ThresholdAssert, DecisionTable:
		return []string{"verdict"}
	}
	return []string{"signal"}
}

// DefaultSourceHandle is the handle that the server fills in for an edge's start; "" if the check has no such node.
func (c *Check) DefaultSourceHandle(e *Edge) string {
	source := c.Node(e.Source.Value)
	if source == nil {
		return ""
	}
	return source.SourceHandles()[0]
}

// BoundTo returns the node whose edge names one of a table's columns in its handle; nil for none.
func (n *Node) BoundTo(column Column) *Node {
	key := column.Key.Value
	for _, e := range n.In {
		if key != "" && strings.TrimPrefix(e.TargetHandle.Value, "in:") == key {
			return e.From
		}
	}
	return nil
}

// longestEdgeStem leaves room for a number within the 127 characters of an ID.
const longestEdgeStem = 120

// EdgeIDs returns each edge's ID. One that is left out is made of the edge's ends.
func EdgeIDs(edges []*Edge) []string {
	taken := map[string]bool{}
	for _, e := range edges {
		taken[e.ID.Value] = true
	}
	ids := make([]string, len(edges))
	for i, e := range edges {
		ids[i] = e.ID.Value
		if e.ID.IsNull() {
			ids[i] = freeID(e.Source.Value+"-"+e.Target.Value, taken)
			taken[ids[i]] = true
		}
	}
	return ids
}

func freeID(stem string, taken map[string]bool) string {
	stem = stem[:min(len(stem), longestEdgeStem)]
	id := stem
	for n := 2; taken[id]; n++ {
		id = fmt.Sprintf("%s-%d", stem, n)
	}
	return id
}
