package findings

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

func (l *checkLinter) conditions() {
	for _, n := range l.NodesOf(graph.ThresholdAssert) {
		for _, condition := range n.Conditions() {
			l.operator(n, condition)
			if condition.Operand.IsKnown() && !graph.HasPlaceholder(monitoring.AsText(condition.Operand.Value)) {
				l.operand(n, condition)
			}
		}
	}
}

func (l *checkLinter) operator(n *graph.Node, condition graph.Condition) {
	op := condition.Op
	if condition.Operator().ServerOnly && l.Evaluator == graph.OnAgent {
		l.report(DeadCondition, op.At, "The agent does not support "+op.Value, "The agent evaluates this graph, and there "+op.Value+
			" never holds, so the check stays healthy. Use contains, or an extract_field with a regex.")
	}
	if op.Value == graph.Contains && n.ComparedField() == "answers" && n.SoleParent().Is(graph.DNSLookup) {
		l.report(AmbiguousCondition, op.At, "contains does not test membership of answers",
			"The agent searches the list's JSON text, so part of an address matches, and on the server the node is unknown. "+
				`Compare the field "value", which is the sorted answers joined with commas, with == or !=.`)
	}
}

func (l *checkLinter) operand(n *graph.Node, condition graph.Condition) {
	operand := condition.Operand
	_, isList := operand.Value.([]monitoring.JSON)
	_, isNumber := monitoring.AsNumber(operand.Value)
	switch takes := condition.Operator().Takes; {
	case takes == graph.ListOperand && !isList:
		l.report(DeadCondition, operand.At, condition.Op.Value+" needs a list",
			"With anything else the condition never holds. Write jsonencode([500, 503]).")
	case takes == graph.NumberOperand && !isNumber:
		l.report(DeadCondition, operand.At, condition.Op.Value+" needs a number", "With anything else the condition never holds on the agent, "+
			"and the node is unknown on the server. Write a plain number, without a unit.")
	case takes == graph.ScalarOperand && isList:
		l.report(DeadCondition, operand.At, condition.Op.Value+" needs one value",
			`The list is compared as a whole, and equals nothing. Use op = "in".`)
	case takes == graph.ScalarOperand:
		l.scalarOperand(n, operand)
	}
}

func (l *checkLinter) scalarOperand(n *graph.Node, operand monitoring.Open) {
	text := monitoring.AsText(operand.Value)
	compared := graph.SignalField{Name: n.ComparedField(), Type: graph.Boolean}
	number, spellsNumber := monitoring.AsNumber(operand.Text())
	switch {
	case slices.Contains(n.SoleParent().SignalFields(), compared) && text != "true" && text != "false":
		l.report(DeadCondition, operand.At, "Value never equals a boolean",
			fmt.Sprintf("%s is true or false, and neither 0, 1 nor another letter case equals it. Write true or false.", compared.Name))
	case spellsNumber && strings.Contains(text, ".") && number == math.Trunc(number):
		l.report(AmbiguousCondition, operand.At, "Number is written as text",
			fmt.Sprintf("The agent compares it as a number and the server as text, so the two disagree. Write %.0f.", number))
	}
}

func (l *checkLinter) decisions() {
	ids := l.nodeIDs()
	for _, table := range l.NodesOf(graph.DecisionTable) {
		for _, column := range table.Columns.Items {
			source := column.Source
			if l.IsWired && source.IsKnown() && ids.lacks(source.Value) && table.BoundTo(column) == nil {
				l.report(UnknownField, source.At, fmt.Sprintf("Input reads unknown node %q", source.Value),
					`The input is "unknown" on every run. Name the node that feeds it.`+ids.didYouMean(source.Value))
			}
		}
		keys := columnKeys(table)
		for _, row := range table.Rows.Items {
			l.cells(row, keys, ids)
		}
	}
}

func (l *checkLinter) cells(row graph.Row, keys, nodeIDs declaredNames) {
	for _, cell := range row.Match.Entries {
		// The agent also reads a node's id as that node's status, and anything matches its wildcards.
		agentReads := !nodeIDs.lacks(cell.Key) || cell.Value.IsUnknown() || graph.IsWildcard(cell.Value.Text())
		if keys.lacks(cell.Key) && (l.Evaluator == graph.OnServer || !agentReads) {
			l.report(DeadCondition, cell.Value.At, fmt.Sprintf("Rule matches undeclared input %q", cell.Key),
				"The rule never sees a real value for it, so a later rule decides. Declare the key in the table's inputs."+keys.didYouMean(cell.Key))
		}
	}
}
