package monitoring

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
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

// Matches reports whether a valid expression takes an alert.
func Matches(e Expression, alert Alert) bool {
	combinator, inner, tests := split(e)
	holding := len(slices.DeleteFunc(slices.Clone(inner), func(each Expression) bool { return !Matches(each, alert) }))
	switch combinator {
	case "any":
		return holding > 0
	case "not":
		return holding == 0
	}
	return holding == len(inner) && !slices.ContainsFunc(tests, func(t Test) bool { return !t.holds(alert) })
}

func (t Test) holds(alert Alert) bool {
	var value Value = map[string]Value{"alert": alert}
	found := true
	for step := range strings.SplitSeq(t.Field, ".") {
		object, _ := value.(map[string]Value)
		value, found = object[step]
	}
	if t.Operator == "exists" {
		return t.Operand == (value != nil)
	}
	// Every field but a label is there, if only as null.
	return (found || !strings.HasPrefix(t.Field, MetadataPrefix)) && slices.ContainsFunc(alternatives(value), t.holdsFor)
}

func (t Test) holdsFor(value Value) bool {
	_, isObject := value.(map[string]Value)
	_, isFlag := value.(bool)
	hasText := value != nil && !isObject
	switch t.Operator {
	case "contains":
		return hasText && strings.Contains(text(value), text(t.Operand))
	case "matches":
		matches, _ := regexp.MatchString(text(t.Operand), text(value)) // a pattern that only PCRE has is taken not to match
		return hasText && matches
	}
	return !isObject && slices.ContainsFunc(t.Operands(), func(operand Value) bool {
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
	})
}
