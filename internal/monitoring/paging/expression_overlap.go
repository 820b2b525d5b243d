package paging

import (
	"fmt"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// TakesEveryAlert reports an expression that has no test, and holds.
func (e Expression) TakesEveryAlert() bool { return e.isConstant(Yes) }

func (e Expression) isConstant(truth Truth) bool { return !e.hasTest() && e.Matches(Alert{}) == truth }

func (e Expression) hasTest() bool {
	return len(e.tests) > 0 || slices.ContainsFunc(e.operands, Expression.hasTest)
}

// CanOverlap is false where two expressions demand different values of one field, or one takes nothing.
func (e Expression) CanOverlap(other Expression) bool {
	if e.isConstant(No) || other.isConstant(No) {
		return false
	}
	theirs := other.demands()
	for _, left := range e.demands() {
		for _, right := range theirs {
			if left.Field == right.Field && !shareAValue(left.operands, right.operands) {
				return false
			}
		}
	}
	return true
}

// demands returns the exact tests that an alert must pass to be taken.
func (e Expression) demands() []*Test {
	var demanded []*Test
	for _, test := range e.tests {
		if test.IsExact() {
			demanded = append(demanded, test)
		}
	}
	if e.combinator == allOf {
		for _, operand := range e.operands {
			demanded = append(demanded, operand.demands()...)
		}
	}
	return demanded
}

func shareAValue(left, right []monitoring.JSON) bool {
	inLeft := map[string]bool{}
	for _, value := range left {
		inLeft[fmt.Sprint(value)] = true
	}
	return slices.ContainsFunc(right, func(value monitoring.JSON) bool { return inLeft[fmt.Sprint(value)] })
}
