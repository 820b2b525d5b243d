package monitoring

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// Expression is a route's match_expression, as decoded JSON.
type Expression = map[string]Value

// Test is one comparison in an Expression.
type Test struct {
	Field, Operator string
	Operand         Value
}

// MetadataPrefix starts the field of each of an alert's labels.
const MetadataPrefix = "alert.metadata."

// IsLabelKey reports a key of an alert's metadata that a route can match.
var IsLabelKey = regexp.MustCompile(`^[A-Za-z0-9_-]{1,185}$`).MatchString

// Operators are those that a test can have.
var Operators = []string{"equals", "in", "contains", "exists", "matches"}

// Operands returns each value that the field is compared with.
func (t Test) Operands() []Value { return alternatives(t.Operand) }

// split returns an expression's combinator and operands, or else its tests.
func split(e Expression) (combinator string, inner []Expression, tests []Test) {
	for _, combinator := range []string{"all", "any", "not"} {
		if operands, found := e[combinator]; found {
			for _, operand := range alternatives(operands) {
				each, _ := operand.(Expression)
				inner = append(inner, each)
			}
			return combinator, inner, nil
		}
	}
	field, hasField := e["field"].(string)
	for _, key := range slices.Sorted(maps.Keys(e)) {
		if !hasField {
			tests = append(tests, Test{key, "equals", e[key]})
		} else if key != "field" {
			tests = append(tests, Test{field, key, e[key]})
		}
	}
	return "", nil, tests
}

// Tests returns every comparison of an expression. With required, only those that an alert must pass to be taken.
func Tests(e Expression, required bool) []Test {
	combinator, inner, tests := split(e)
	for _, each := range inner {
		if !required || combinator == "all" {
			tests = append(tests, Tests(each, required)...)
		}
	}
	return tests
}

// Conjunction returns the tests of an expression that takes an alert just when all of them hold.
func Conjunction(e Expression) (tests []Test, isConjunction bool) {
	combinator, inner, tests := split(e)
	if combinator == "not" || combinator == "any" && len(inner) != 1 {
		return nil, false
	}
	for _, each := range inner {
		more, isConjunction := Conjunction(each)
		if !isConjunction {
			return nil, false
		}
		tests = append(tests, more...)
	}
	return tests, true
}

// Truth says whether an expression takes an alert. Its order makes min an AND, and max an OR.
type Truth int

// Maybe is for a test of what is Varying, and for a pattern that only the server can run.
const (
	No Truth = iota
	Maybe
	Yes
)

func truthOf(holds bool) Truth { return map[bool]Truth{true: Yes}[holds] }

// Matches reports whether a valid expression takes an alert.
func Matches(e Expression, alert Alert) Truth {
	combinator, inner, tests := split(e)
	all, some := Yes, No
	for _, each := range inner {
		truth := Matches(each, alert)
		all, some = min(all, truth), max(some, truth)
	}
	for _, t := range tests {
		all = min(all, t.holds(alert))
	}
	switch combinator {
	case "any":
		return some
	case "not":
		return Yes - some
	}
	return all
}

func (t Test) holds(alert Alert) (truth Truth) {
	var value Value = map[string]Value{"alert": alert}
	found := true
	for step := range strings.SplitSeq(t.Field, ".") {
		if _, varies := value.(Varying); varies {
			return Maybe
		}
		object, _ := value.(map[string]Value)
		value, found = object[step]
	}
	switch varying, varies := value.(Varying); {
	case varies && (varying.MayBeAbsent || t.Operator != "exists"):
		return Maybe
	case t.Operator == "exists":
		return truthOf(t.Operand == (value != nil))
	case !found && strings.HasPrefix(t.Field, MetadataPrefix): // every other field is there, if only as null
		return No
	}
	for _, each := range alternatives(value) {
		truth = max(truth, t.holdsFor(each))
	}
	return truth
}

func (t Test) holdsFor(value Value) Truth {
	_, isObject := value.(map[string]Value)
	_, isFlag := value.(bool)
	hasText := value != nil && !isObject
	switch {
	case t.Operator == "contains":
		return truthOf(hasText && strings.Contains(text(value), text(t.Operand)))
	case t.Operator == "matches" && hasText:
		return finds(text(t.Operand), text(value))
	case t.Operator == "matches" || isObject:
		return No
	}
	return truthOf(slices.ContainsFunc(t.Operands(), func(operand Value) bool {
		switch operand := operand.(type) {
		case string:
			return hasText && !isFlag && text(value) == operand
		case float64:
			parsed, err := strconv.ParseFloat(text(value), 64)
			return err == nil && parsed == operand
		case bool:
			return value == operand
		}
		return value == nil
	}))
}

// finds runs a pattern of the server's PCRE, whose lookarounds and backreferences Go's regexp lacks.
func finds(pattern, subject string) Truth {
	compiled, err := regexp2.Compile(pattern, regexp2.RE2)
	if err != nil {
		return Maybe
	}
	compiled.MatchTimeout = 200 * time.Millisecond
	found, err := compiled.MatchString(subject)
	if err != nil {
		return Maybe
	}
	return truthOf(found)
}
