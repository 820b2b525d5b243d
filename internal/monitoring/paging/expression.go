package paging

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// Truth says whether an expression takes an alert. Its order makes min an AND, and max an OR.
type Truth int

// Maybe is for a test of what is Varying, and for a pattern that only the server can run.
const (
	No Truth = iota
	Maybe
	Yes
)

func truthOf(holds bool) Truth {
	if holds {
		return Yes
	}
	return No
}

// The keys of a match_expression.
const (
	allOf    = "all"
	anyOf    = "any"
	notOf    = "not"
	fieldKey = "field"
)

var combinators = []string{allOf, anyOf, notOf}

// Expression is a route's match_expression: a combinator with its operands, or else tests that must all hold.
// The zero Expression takes every alert.
type Expression struct {
	combinator string
	operands   []Expression
	tests      []*Test
	isUnknown  bool
}

// UnknownExpression is a match that is known only after apply.
func UnknownExpression() Expression { return Expression{isUnknown: true} }

// Test is one comparison in an Expression.
type Test struct {
	Field, Operator string
	Operand         monitoring.JSON

	isShorthand bool      // written as {FIELD: VALUE}
	operator    *operator // nil for one that the server would refuse
	steps       []string  // Field, split at its dots
	operands    []monitoring.JSON
	texts       map[string]bool   // the operands that are text
	others      []monitoring.JSON // and those that are not
	pattern     func() *pattern
}

// ParseExpression reads a match_expression. It makes what it can of one that ExpressionProblem refuses.
func ParseExpression(object monitoring.Object) Expression {
	for _, combinator := range combinators {
		operands, found := object[combinator]
		if !found {
			continue
		}
		parsed := Expression{combinator: combinator}
		for _, operand := range monitoring.Alternatives(operands) {
			inner, _ := operand.(monitoring.Object)
			parsed.operands = append(parsed.operands, ParseExpression(inner))
		}
		return parsed
	}
	return Expression{tests: parseTests(object)}
}

func parseTests(object monitoring.Object) []*Test {
	field, hasField := object[fieldKey].(string)
	var tests []*Test
	for _, key := range slices.Sorted(maps.Keys(object)) {
		switch {
		case !hasField:
			test := newTest(key, equalsOperator, object[key])
			test.isShorthand = true
			tests = append(tests, test)
		case key != fieldKey:
			tests = append(tests, newTest(field, key, object[key]))
		}
	}
	return tests
}

func newTest(field, operator string, operand monitoring.JSON) *Test {
	test := &Test{
		Field: field, Operator: operator, Operand: operand,
		operator: operatorNamed(operator),
		steps:    strings.Split(field, "."),
		operands: monitoring.Alternatives(operand),
	}
	test.texts = map[string]bool{}
	for _, each := range test.operands {
		if text, isText := each.(string); isText {
			test.texts[text] = true
		} else {
			test.others = append(test.others, each)
		}
	}
	if operator == matchesOperator {
		test.pattern = sync.OnceValue(func() *pattern { return compilePattern(monitoring.AsText(operand)) })
	}
	return test
}

// String is the same for two tests that are written alike.
func (t *Test) String() string {
	return t.Field + " " + t.Operator + " " + monitoring.AsText(t.Operand)
}

// Label returns the key of the label that the test is about, if it is about one.
func (t *Test) Label() (key string, isLabel bool) { return strings.CutPrefix(t.Field, MetadataPrefix) }

// Operands returns each value that the field is compared with.
func (t *Test) Operands() []monitoring.JSON { return t.operands }

// IsExact reports a test that holds only when the field is one of its operands.
func (t *Test) IsExact() bool { return t.Operator == equalsOperator || t.Operator == inOperator }

// Tests returns every comparison of the expression.
func (e Expression) Tests() []*Test {
	tests := slices.Clone(e.tests)
	for _, operand := range e.operands {
		tests = append(tests, operand.Tests()...)
	}
	return tests
}

// Conjunction returns the tests of an expression that takes an alert just when all of them hold.
func (e Expression) Conjunction() (tests []*Test, isConjunction bool) {
	if e.isUnknown || e.combinator == notOf || e.combinator == anyOf && len(e.operands) != 1 {
		return nil, false
	}
	tests = slices.Clone(e.tests)
	for _, operand := range e.operands {
		more, isConjunction := operand.Conjunction()
		if !isConjunction {
			return nil, false
		}
		tests = append(tests, more...)
	}
	return tests, true
}

// Matches reports whether the expression takes an alert.
func (e Expression) Matches(alert Alert) Truth {
	return e.evaluate(func(t *Test) Truth { return t.holdsFor(t.lookUp(alert)) })
}

func (e *Expression) evaluate(holds func(*Test) Truth) Truth {
	switch {
	case e.isUnknown:
		return Maybe
	case e.combinator == anyOf:
		return e.some(holds)
	case e.combinator == notOf:
		return Yes - e.some(holds)
	}
	every := Yes
	for i := 0; i < len(e.tests) && every != No; i++ {
		every = min(every, holds(e.tests[i]))
	}
	for i := 0; i < len(e.operands) && every != No; i++ {
		every = min(every, e.operands[i].evaluate(holds))
	}
	return every
}

func (e *Expression) some(holds func(*Test) Truth) Truth {
	some := No
	for i := 0; i < len(e.operands) && some != Yes; i++ {
		some = max(some, e.operands[i].evaluate(holds))
	}
	return some
}

// undecidedField is the first field whose test neither holds nor fails for an alert.
func (e Expression) undecidedField(alert Alert) (field string, isUnknown bool) {
	for _, test := range e.Tests() {
		value, found := test.lookUp(alert)
		if test.holdsFor(value, found) == Maybe {
			varying, _ := value.(Varying)
			return test.Field, varying.IsUnknown
		}
	}
	return "", false
}

func (t *Test) holdsFor(value monitoring.JSON, found bool) Truth {
	if varying, varies := value.(Varying); varies && (varying.MayBeAbsent || t.Operator != existsOperator) {
		return Maybe
	}
	if t.Operator == existsOperator {
		return truthOf(t.Operand == (value != nil))
	}
	// Only metadata can be missing. Every other field is there, if only as null.
	if t.operator == nil || !found && strings.HasPrefix(t.Field, MetadataPrefix) {
		return No
	}
	elements, isArray := value.([]monitoring.JSON)
	if !isArray {
		return t.operator.holds(t, value)
	}
	truth := No
	for _, element := range elements {
		truth = max(truth, t.operator.holds(t, element))
	}
	return truth
}

// lookUp walks objects only. What lies inside a member that varies may be there or not.
func (t *Test) lookUp(alert Alert) (value monitoring.JSON, found bool) {
	if t.steps[0] != "alert" {
		return nil, false
	}
	if alert.isAging && (t.Field == statusField || t.Field == levelField) {
		return Varying{}, true
	}
	value, found = alert.Fields, true
	for _, step := range t.steps[1:] {
		if varying, varies := value.(Varying); varies {
			varying.MayBeAbsent = true
			return varying, true
		}
		object, _ := value.(monitoring.Object)
		value, found = object[step]
	}
	return value, found
}
