package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// decide gives the first row that matches.
func (r *run) decide(n *Node) result {
	status := monitoring.Unknown
	var chosen Row
	for _, row := range n.Rows.Items {
		if r.rowMatches(n, row) {
			chosen = row
			status = row.Status.Value
			break
		}
	}
	verdict := cmp.Or(chosen.Verdict, string(status))
	return result{
		status:  status,
		verdict: verdict,
		summary: textOf(r.filled(chosen.Summary)),
		value:   verdict,
		signal:  monitoring.Object{"status": string(status), "verdict": verdict},
	}
}

func (r *run) rowMatches(n *Node, row Row) bool {
	for _, entry := range row.Match.Entries {
		column, isDeclared := n.column(entry.Key)
		if !isDeclared && !r.onAgent {
			return false
		}
		if !r.cellMatches(n, column, r.filled(entry.Value.Value)) {
			return false
		}
	}
	return true
}

// column finds a column by its key. The agent reads any other key as the status of the node with that ID.
func (t Table) column(key string) (column Column, isDeclared bool) {
	for _, column := range t.Columns.Items {
		if column.Key.Value == key {
			return column, true
		}
	}
	return Column{Key: text{Value: key}, Field: text{Value: "status"}}, false
}

func (r *run) cellMatches(n *Node, column Column, wanted value) bool {
	list, isList := wanted.([]value)
	switch {
	case isList && r.onAgent:
		set := r.assumed.textSet(list).folded
		return set["*"] || set[anyWord] || set[foldCase(r.cell(n, column))]
	case isList:
		set := r.assumed.textSet(list).exact
		return set["*"] || set[r.cell(n, column)]
	case r.onAgent:
		return IsWildcard(textOf(wanted)) || strings.EqualFold(textOf(wanted), r.cell(n, column))
	}
	return wanted == "*" || textOf(wanted) == r.cell(n, column)
}

// anyWord is a wildcard to the agent alone.
const anyWord = "any"

// IsWildcard reports text that the agent's tables take to match anything.
func IsWildcard(wanted string) bool { return wanted == "*" || strings.EqualFold(wanted, anyWord) }

// columnSource is the node that feeds a column; nil for none.
func (r *run) columnSource(n *Node, column Column) *Node {
	if bound := n.BoundTo(column); bound != nil {
		return bound
	}
	named := r.Node(column.Source.Value)
	if r.onAgent {
		return cmp.Or(r.Node(column.Key.Value), named)
	}
	if !slices.Contains(r.parents(n), named) { // the server needs an edge
		return nil
	}
	return named
}

func (r *run) cell(n *Node, column Column) string {
	source := r.columnSource(n, column)
	in := r.result(source)
	var cell value
	switch column.Field.Value {
	case "":
		cell = cmp.Or(textOf(in.value), string(in.status))
	case "status":
		cell = string(in.status)
	case "verdict":
		cell = cmp.Or(in.verdict, string(in.status))
	case "value":
		cell = in.value
	default:
		cell, _ = r.field(in.signal, column.Field.Value)
	}
	if source == nil || force(cell) == nil {
		return string(monitoring.Unknown)
	}
	return textOf(cell)
}
