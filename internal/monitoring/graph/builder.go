package graph

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// builder makes a shorthand's graph: a probe, an extraction for each expectation, an optional limit, and one table that
// reads them all. A threshold alone would call a fast HTTP 500 healthy, and could not say what went wrong.
type builder struct {
	shorthand *Shorthand
	subject   string // what summaries call the target
	nodes     []*Node
	edges     []*Edge
	table     Table
	// healthy is what the table wants of a sound target.
	healthy         cells
	hasExpectations bool
}

// cells are what a row wants of each column.
type cells map[string]value

func newBuilder(s *Shorthand) *builder {
	given := place{At: s.At, Presence: monitoring.Present}
	return &builder{
		shorthand: s,
		table:     Table{Columns: monitoring.List[Column]{Place: given}, Rows: monitoring.List[Row]{Place: given}},
		healthy:   cells{probeID: "healthy"},
	}
}

func (b *builder) text(value string) text { return monitoring.Derived(b.shorthand.At, value) }

func (b *builder) place() place { return place{At: b.shorthand.At, Presence: monitoring.Present} }

func (b *builder) addNode(id string, kind Kind) *Node {
	n := &Node{Place: b.place(), ID: b.text(id), Kind: kind, Config: b.shorthand.At}
	b.nodes = append(b.nodes, n)
	return n
}

func (b *builder) addEdge(source, target string) {
	b.edges = append(b.edges, &Edge{Place: b.place(), Source: b.text(source), Target: b.text(target)})
}

func (b *builder) addColumn(key, source, field string) {
	b.table.Columns.Items = append(b.table.Columns.Items, Column{Key: b.text(key), Source: b.text(source), Field: b.text(field)})
}

func (b *builder) addRow(wanted cells, status monitoring.Status, summary string) {
	row := Row{
		Match:   monitoring.Map[open]{Place: b.place()},
		Status:  monitoring.Derived(b.shorthand.At, status),
		Verdict: string(status),
		Summary: b.subject + " " + summary,
	}
	for _, column := range slices.Sorted(maps.Keys(wanted)) {
		cell := monitoring.DerivedOpen(b.shorthand.At, wanted[column])
		row.Match.Entries = append(row.Match.Entries, monitoring.Entry[open]{Key: column, Value: cell})
	}
	b.table.Rows.Items = append(b.table.Rows.Items, row)
}

// addBranch puts a node between the probe and the table, which reads one of its fields.
func (b *builder) addBranch(id string, kind Kind, field string) *Node {
	b.addEdge(probeID, id)
	b.addEdge(id, tableID)
	b.addColumn(id, id, field)
	return b.addNode(id, kind)
}

// start adds the probe, and the row for an exchange that fails.
func (b *builder) start(subject, failed string) {
	b.subject = subject
	if subject == "" || strings.Contains(subject, "{") { // an agent fills in no placeholder in a row's summary
		b.subject = "The target"
	}
	probe := b.shorthand.Probe
	probe.ID = b.text(probeID)
	b.nodes = append(b.nodes, probe)
	b.addColumn(probeID, probeID, "status")
	b.addColumn("failed", probeID, probeFailed)
	b.addRow(cells{"failed": true}, monitoring.Down, failed)
}

func (b *builder) expect(column string, wanted value) {
	b.healthy[column] = wanted
	b.hasExpectations = true
}

func (b *builder) addExtraction(id, sourceType, selector, field string) {
	n := b.addBranch(id, ExtractField, field)
	n.Selector = b.text(selector)
	n.SourceType = b.text(sourceType)
}

// expectFound demands that an extraction finds anything at all.
func (b *builder) expectFound(id, sourceType, selector string) {
	b.addExtraction(id, sourceType, selector, "status")
	b.expect(id, "healthy")
}

// expectValues demands that each selector finds its value.
func (b *builder) expectValues(sourceType string, values monitoring.Map[text]) {
	bySelector := map[string]string{}
	for _, entry := range values.Entries {
		if entry.Value.IsKnown() {
			bySelector[strings.TrimSpace(entry.Key)] = entry.Value.Value
		}
	}
	for i, selector := range slices.Sorted(maps.Keys(bySelector)) {
		id := fmt.Sprint(sourceType, "-", i+1)
		wanted := bySelector[selector]
		b.addExtraction(id, sourceType, selector, "value")
		b.expect(id, wanted)
		if wanted == "" || strings.EqualFold(wanted, "unknown") { // finding nothing reads as one of these two
			b.addColumn(id+"-found", id, "status")
			b.expect(id+"-found", "healthy")
		}
	}
}

// limit is a bound on a field of the probe. Either of warn and crit may be null.
type limit struct {
	field, op  string
	warn, crit monitoring.Int
	summary    string // takes the bound
}

func (b *builder) addLimit(l limit) {
	if l.warn.IsNull() && l.crit.IsNull() {
		return
	}
	n := b.addBranch(limitID, ThresholdAssert, "status")
	n.Field = b.text(l.field)
	n.FailClosed = b.text(probeFailed)
	n.Crit = b.addCondition(l, l.crit, monitoring.Down)
	n.Warn = b.addCondition(l, l.warn, monitoring.Degraded)
	b.healthy[limitID] = "healthy"
}

// addCondition adds the row for a bound that is passed, and returns its condition.
func (b *builder) addCondition(l limit, bound monitoring.Int, status monitoring.Status) Condition {
	if bound.IsNull() {
		return Condition{}
	}
	b.healthy[limitID] = string(status)
	b.addRow(b.healthy, status, fmt.Sprintf(l.summary, bound.Value))
	return Condition{Place: bound.Place, Op: b.text(l.op), Operand: open{Place: bound.Place, Value: float64(bound.Value)}, Status: status}
}

// finish adds the rows for a probe that succeeded, the table and the output.
func (b *builder) finish(asExpected, unexpected string) {
	b.addRow(b.healthy, monitoring.Healthy, asExpected)
	if b.hasExpectations {
		b.addRow(cells{probeID: "healthy"}, monitoring.Down, unexpected)
	}
	b.addRow(nil, monitoring.Unknown, "has not been probed. Check that the agent is connected and runs the check runner.")
	b.addNode(tableID, DecisionTable).Table = b.table
	b.addNode(outputID, AlertOutput)
	b.addEdge(probeID, tableID)
	b.addEdge(tableID, outputID)
}
