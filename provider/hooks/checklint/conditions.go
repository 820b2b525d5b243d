package checklint

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

var booleanFields = []string{"assertions_passed", "probe_failed", "connected", "truncated"}

// limits returns those of a threshold's warn and crit that are set.
func (n *node) limits() []value {
	return slices.DeleteFunc([]value{n.config.get(threshold.Warn), n.config.get(threshold.Crit)}, value.null)
}

// compared returns the field that a threshold compares; "" while it is not known.
func (n *node) compared() string {
	if field := n.config.get(threshold.Field); !field.null() {
		return field.text()
	}
	return "value"
}

func (c *check) conditions() {
	for _, n := range c.nodesOf(threshold) {
		for _, limit := range n.limits() {
			op, operand := limit.get(threshold.Warn.Op), limit.get(threshold.Warn.Value)
			if op.text() == "matches" && c.evaluator == onAgent {
				c.warn(op, "The agent does not support matches", "The agent evaluates this graph, and there matches never holds, so the check stays healthy. Use contains, or an extract_field with a regex.")
			}
			if op.text() == "contains" && n.compared() == "answers" && n.parent().is(kinds.DnsLookup) {
				c.warn(op, "contains does not test membership of answers", "The agent searches the list's JSON text, so part of an address matches, and on the server the node is unknown. "+
					`Compare the field "value", which is the sorted answers joined with commas, with == or !=.`)
			}
			if operand.known() && !placeholderPattern.MatchString(operand.written()) {
				c.operand(n, op.text(), operand)
			}
		}
		if len(n.limits()) == 0 && c.evaluator == onAgent && n.compared() == "value" && n.parent().is(kinds.DnsLookup, journey) {
			c.warn(n.config, "Threshold has no number to read", "Without warn or crit the agent needs a number at field, and this probe's value is text, so the node is unknown. Read the probe's status with a decision_table.")
		}
	}
}

func (c *check) operand(n *node, op string, operand value) {
	text := operand.text()
	_, isList := operand.sent().([]any)
	_, isBool := operand.sent().(bool)
	_, isNumber := operand.number()
	parsed, err := strconv.ParseFloat(text, 64)
	switch op {
	case "in":
		if !isList {
			c.warn(operand, "in needs a list", "With anything else the condition never holds. Write jsonencode([500, 503]).")
		}
	case ">", ">=", "<", "<=":
		if !isNumber && err != nil {
			c.warn(operand, op+" needs a number", "With anything else the condition never holds on the agent, and the node is unknown on the server. Write a plain number, without a unit.")
		}
	case "==", "!=":
		wantsBool := n.parent().is(probeKinds...) && slices.Contains(booleanFields, n.compared())
		switch {
		case isList:
			c.warn(operand, op+" needs one value", `The list is compared as a whole, and equals nothing. Use op = "in".`)
		case wantsBool && !isBool && text != "true" && text != "false":
			c.warn(operand, "Value never equals a boolean", fmt.Sprintf("%s is true or false, and neither 0, 1 nor another letter case equals it. Write true or false.", n.compared()))
		case err == nil && strings.Contains(text, ".") && parsed == math.Trunc(parsed):
			c.warn(operand, "Number is written as text", fmt.Sprintf("The agent compares it as a number and the server as text, so the two disagree. Write %.0f.", parsed))
		}
	}
}

func (c *check) decisions() {
	ids := namesIn(c.get(kinds), kinds.Id)
	for _, n := range c.nodesOf(table) {
		for _, input := range n.config.get(table.Inputs).items() {
			if source := input.get(table.Inputs.SourceNodeId); source.known() && ids.lacks(source.text()) && n.boundTo(input) == nil && c.wired {
				c.warn(source, fmt.Sprintf("Input reads unknown node %q", source.text()), `The input is "unknown" on every run. Name the node that feeds it.`+suggest(source.text(), ids.known))
			}
		}
		declared := n.inputKeys()
		for _, rule := range n.config.get(table.Rules).items() {
			for key, wanted := range rule.get(table.Rules.Match).entries() {
				// The agent also reads a node's id as that node's status, and anything matches its wildcards.
				agentReads := !ids.lacks(key) || wanted.unknown() || wanted.text() == "*" || strings.EqualFold(wanted.text(), "any")
				if declared.lacks(key) && (c.evaluator == onServer || !agentReads) {
					c.warn(wanted, fmt.Sprintf("Rule matches undeclared input %q", key), "The rule never sees a real value for it, so a later rule decides. Declare the key in the table's inputs."+suggest(key, declared.known))
				}
			}
		}
	}
}

// boundTo returns the node whose edge names a decision table's input in its handle.
func (n *node) boundTo(input value) *node {
	key := input.get(table.Inputs.Key).text()
	for _, e := range n.in {
		if given := e.get(fields.Edges.TargetHandle).text(); key != "" && (given == key || given == "in:"+key) {
			return e.from
		}
	}
	return nil
}
