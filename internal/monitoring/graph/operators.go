package graph

import (
	"regexp"
	"slices"
	"strings"
)

// OperandType is what an operator compares with.
type OperandType int

// The types of operand.
const (
	AnyOperand OperandType = iota
	ScalarOperand
	NumberOperand
	ListOperand
)

// Operator is a comparison of a threshold.
type Operator struct {
	Takes OperandType
	// ServerOnly says that it never holds on the agent.
	ServerOnly bool
	// compare is not sure where the two sides do not suit the operator, which the server takes for an error.
	compare func(observed, operand value, onAgent bool) (holds, sure bool)
}

// Contains is the operator that looks for a substring.
const Contains = "contains"

var operators = map[string]Operator{
	"==":      {Takes: ScalarOperand, compare: equals},
	"!=":      {Takes: ScalarOperand, compare: differs},
	">":       ordering(func(x, y float64) bool { return x > y }),
	">=":      ordering(func(x, y float64) bool { return x >= y }),
	"<":       ordering(func(x, y float64) bool { return x < y }),
	"<=":      ordering(func(x, y float64) bool { return x <= y }),
	"in":      {Takes: ListOperand, compare: isIn},
	Contains:  {compare: contains},
	"matches": {ServerOnly: true, compare: matchesPattern},
}

// Operator is the zero value for one that is not known.
func (c Condition) Operator() Operator { return operators[c.Op.Value] }

func equals(observed, operand value, onAgent bool) (holds, sure bool) {
	x, xIsNumber := numberOf(observed)
	y, yIsNumber := numberOf(operand)
	sameNumber := onAgent && xIsNumber && yIsNumber && x == y
	return sameNumber || textOf(observed) == textOf(operand), true
}

func differs(observed, operand value, onAgent bool) (holds, sure bool) {
	same, sure := equals(observed, operand, onAgent)
	return !same, sure
}

func ordering(inOrder func(x, y float64) bool) Operator {
	return Operator{Takes: NumberOperand, compare: func(observed, operand value, _ bool) (holds, sure bool) {
		x, xIsNumber := numberOf(observed)
		y, yIsNumber := numberOf(operand)
		sure = xIsNumber && yIsNumber
		return sure && inOrder(x, y), sure
	}}
}

func hasText(list []value, wanted value) bool {
	return slices.ContainsFunc(list, func(element value) bool { return textOf(element) == textOf(wanted) })
}

func isIn(observed, operand value, _ bool) (holds, sure bool) {
	set, isList := operand.(textSet)
	return set.exact[textOf(observed)], isList
}

func contains(observed, operand value, onAgent bool) (holds, sure bool) {
	isSubstring := strings.Contains(textOf(observed), textOf(operand))
	switch observed := observed.(type) {
	case []value:
		return onAgent && hasText(observed, operand), false
	case sealed: // the agent searches the list's JSON
		return onAgent && isSubstring, false
	}
	return isSubstring, true
}

func matchesPattern(observed, operand value, _ bool) (holds, sure bool) {
	holds, err := regexp.MatchString(textOf(operand), textOf(observed))
	return holds, err == nil
}
