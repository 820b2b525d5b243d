package lint

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
)

var booleanFields = []string{"assertions_passed", "probe_failed", "connected", "truncated"}

// limits returns those of a threshold's warn and crit that are set.
func (n *node) limits() []views.CheckCondition {
	return slices.DeleteFunc([]views.CheckCondition{n.ThresholdAssert().Warn(), n.ThresholdAssert().Crit()}, views.CheckCondition.IsNull)
}

// compared returns the field that a threshold compares; "" while it is not known.
func (n *node) compared() string {
	if field := n.ThresholdAssert().Field(); !field.IsNull() {
		return field.Text()
	}
	return "value"
}

func (c *check) conditions() {
	for _, n := range c.nodesOf(threshold) {
		for _, limit := range n.limits() {
			op, operand := limit.Op(), limit.Value()
			if op.Text() == "matches" && c.evaluator == onAgent {
				c.report(findings.DeadCondition, op, "The agent does not support matches", "The agent evaluates this graph, and there matches never holds, so the check stays healthy. Use contains, or an extract_field with a regex.")
			}
			if op.Text() == "contains" && n.compared() == "answers" && n.parent().is(lookup) {
				c.report(findings.AmbiguousCondition, op, "contains does not test membership of answers", "The agent searches the list's JSON text, so part of an address matches, and on the server the node is unknown. "+
					`Compare the field "value", which is the sorted answers joined with commas, with == or !=.`)
			}
			if operand.IsKnown() && !placeholderPattern.MatchString(operand.Value()) {
				c.operand(n, op.Text(), operand)
			}
		}
	}
}

func (c *check) operand(n *node, op string, operand family.Text) {
	text := operand.Text()
	_, isList := operand.Sent().([]any)
	_, isBool := operand.Sent().(bool)
	_, isNumber := operand.Number()
	parsed, err := strconv.ParseFloat(text, 64)
	if math.IsNaN(parsed) || math.IsInf(parsed, 0) {
		err = strconv.ErrSyntax
	}
	switch op {
	case "in":
		if !isList {
			c.report(findings.DeadCondition, operand, "in needs a list", "With anything else the condition never holds. Write jsonencode([500, 503]).")
		}
	case ">", ">=", "<", "<=":
		if !isNumber && err != nil {
			c.report(findings.DeadCondition, operand, op+" needs a number", "With anything else the condition never holds on the agent, and the node is unknown on the server. Write a plain number, without a unit.")
		}
	case "==", "!=":
		wantsBool := n.parent().is(probeKinds...) && slices.Contains(booleanFields, n.compared())
		switch {
		case isList:
			c.report(findings.DeadCondition, operand, op+" needs one value", `The list is compared as a whole, and equals nothing. Use op = "in".`)
		case wantsBool && !isBool && text != "true" && text != "false":
			c.report(findings.DeadCondition, operand, "Value never equals a boolean", fmt.Sprintf("%s is true or false, and neither 0, 1 nor another letter case equals it. Write true or false.", n.compared()))
		case err == nil && strings.Contains(text, ".") && parsed == math.Trunc(parsed):
			c.report(findings.AmbiguousCondition, operand, "Number is written as text", fmt.Sprintf("The agent compares it as a number and the server as text, so the two disagree. Write %.0f.", parsed))
		}
	}
}

func (c *check) decisions() {
	ids := c.nodeIDs()
	for _, n := range c.nodesOf(table) {
		for _, input := range n.DecisionTable().Inputs().All() {
			if source := input.SourceNodeID(); source.IsKnown() && ids.lacks(source.Text()) && n.boundTo(input) == nil && c.wired {
				c.report(findings.UnknownField, source, fmt.Sprintf("Input reads unknown node %q", source.Text()), `The input is "unknown" on every run. Name the node that feeds it.`+spelling.DidYouMean(source.Text(), ids.known))
			}
		}
		keys := n.inputKeys()
		for _, rule := range n.DecisionTable().Rules().All() {
			for key, wanted := range rule.Match().All() {
				// The agent also reads a node's id as that node's status, and anything matches its wildcards.
				agentReads := !ids.lacks(key) || wanted.IsUnknown() || wanted.Text() == "*" || strings.EqualFold(wanted.Text(), "any")
				if keys.lacks(key) && (c.evaluator == onServer || !agentReads) {
					c.report(findings.DeadCondition, wanted, fmt.Sprintf("Rule matches undeclared input %q", key), "The rule never sees a real value for it, so a later rule decides. Declare the key in the table's inputs."+spelling.DidYouMean(key, keys.known))
				}
			}
		}
	}
}

// boundTo returns the node whose edge names a decision table's input in its handle.
func (n *node) boundTo(input views.CheckDecisionInput) *node {
	key := input.Key().Text()
	for _, e := range n.in {
		if given := e.TargetHandle().Text(); key != "" && (given == key || given == "in:"+key) {
			return e.from
		}
	}
	return nil
}
