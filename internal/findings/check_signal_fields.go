package findings

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
)

func (l *checkLinter) signalFields() {
	if !l.IsWired {
		return
	}
	for _, n := range l.NodesOf(graph.ThresholdAssert) {
		l.thresholdFields(n)
	}
	for _, n := range l.NodesOf(graph.ExtractField) {
		if selectsAField(n) && n.SoleParent().IsProbe() {
			l.signalField(n.Selector, n.SoleParent(), "Nothing is extracted, so the node gives its default, or is unknown.")
		}
	}
	for _, table := range l.NodesOf(graph.DecisionTable) {
		for _, column := range table.Columns.Items {
			source := cmp.Or(table.BoundTo(column), l.Node(column.Source.Value))
			l.signalField(column.Field, source, `The input is "unknown" on every run.`)
		}
	}
}

func (l *checkLinter) thresholdFields(n *graph.Node) {
	source := n.SoleParent()
	if n.Field.Value == "status" && l.Evaluator == graph.OnAgent && source.IsProbe() {
		l.report(UnknownField, n.Field.At, "A threshold cannot read a probe's status",
			`The agent evaluates this graph, and there the node is always unknown. Use a decision_table with an input whose field is "status".`)
	}
	l.signalField(n.Field, source, "On the agent the node is then unknown, and the server compares the node's value instead.")
	l.signalField(n.FailClosed, source, "It is never true, so it never makes the node down.")
}

// selectsAField reports an extraction whose selector is the name of a field of its source.
func selectsAField(n *graph.Node) bool {
	byField := n.SourceType.IsNull() || n.SourceType.Value == "field" || n.SourceType.Value == "srql_field"
	return byField && n.ImpliedType == "" && !strings.HasPrefix(n.Selector.Value, "$")
}

func (l *checkLinter) signalField(field monitoring.Text, source *graph.Node, consequence string) {
	name := field.Value
	if name == "" || name == "status" || graph.HasPlaceholder(name) {
		return
	}
	var available []string
	for _, candidate := range source.SignalFields() {
		if candidate.Covers(name) {
			return
		}
		available = append(available, candidate.Name)
	}
	if len(available) > 0 {
		l.report(UnknownField, field.At, fmt.Sprintf("%s has no field %q", source.Kind, name), fmt.Sprintf(
			"%s%s Node %q has: %s.", consequence, spelling.DidYouMean(name, available), source.ID.Value, strings.Join(available, ", ")))
	}
}
