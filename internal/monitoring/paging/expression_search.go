package paging

import (
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// maxSearchSteps bounds the search for an alert, which is exponential at worst. One that is cut short counts as a find.
const maxSearchSteps = 50_000

// CanMatch is false for an expression that no alert can satisfy, where each label has one value.
func (e Expression) CanMatch() bool { return hasAlert(e) }

// TakesEveryAlert reports an expression that no alert can fail.
func (e Expression) TakesEveryAlert() bool { return e.Covers(Expression{}) }

// Covers reports that the expression is sure to take every alert that another takes.
func (e Expression) Covers(other Expression) bool {
	missed := Expression{combinator: notOf, operands: []Expression{e}}
	return !hasAlert(Expression{combinator: allOf, operands: []Expression{other, missed}})
}

// Equivalent reports two expressions that are sure to take the same alerts.
func (e Expression) Equivalent(other Expression) bool { return e.Covers(other) && other.Covers(e) }

// search looks for an alert that satisfies an expression, by trying each value that matters for one field after another.
type search struct {
	goal  Expression
	tests []*Test
	// chosen holds the value that each field has so far.
	chosen map[string]choice
	// assumed holds the outcome of each pattern or substring that the chosen values leave open.
	assumed map[string]Truth
	steps   int
}

// choice is a value of a field. One that isOther stands for every value that no test names.
type choice struct {
	value          monitoring.JSON
	found, isOther bool
}

func hasAlert(goal Expression) bool {
	s := search{goal: goal, tests: goal.Tests(), chosen: map[string]choice{}, assumed: map[string]Truth{}}
	return s.succeeds()
}

func (s *search) succeeds() bool {
	s.steps++
	truth := s.goal.evaluate(s.holds)
	if truth != Maybe {
		return truth == Yes
	}
	open := slices.IndexFunc(s.tests, func(t *Test) bool { return s.holds(t) == Maybe })
	if open < 0 || s.steps > maxSearchSteps {
		return true
	}
	test := s.tests[open]
	if _, isChosen := s.chosen[test.Field]; isChosen {
		return succeedsWithOne(s, s.assumed, test.String(), []Truth{Yes, No})
	}
	return succeedsWithOne(s, s.chosen, test.Field, s.choicesFor(test))
}

// succeedsWithOne goes on with each of the options in turn.
func succeedsWithOne[T any](s *search, decisions map[string]T, key string, options []T) bool {
	defer delete(decisions, key)
	for _, option := range options {
		decisions[key] = option
		if s.succeeds() {
			return true
		}
	}
	return false
}

func (s *search) choicesFor(test *Test) []choice {
	var choices []choice
	for _, word := range FieldNamed(test.Field).Words {
		choices = append(choices, choice{value: word, found: true})
	}
	if choices != nil {
		return choices
	}
	for _, other := range s.tests {
		if other.Field == test.Field && other.IsExact() {
			for _, operand := range other.operands {
				choices = append(choices, choice{value: operand, found: true})
			}
		}
	}
	return append(choices, choice{isOther: true}, choice{})
}

func (s *search) holds(t *Test) Truth {
	chosen, isChosen := s.chosen[t.Field]
	truth := Maybe
	switch {
	case !isChosen:
		return Maybe
	case !chosen.isOther:
		truth = t.holdsFor(chosen.value, chosen.found)
	case t.IsExact():
		truth = No
	case t.Operator == existsOperator:
		truth = truthOf(t.Operand == true)
	}
	if truth != Maybe {
		return truth
	}
	if assumed, isAssumed := s.assumed[t.String()]; isAssumed {
		return assumed
	}
	return Maybe
}
