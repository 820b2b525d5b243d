package paging

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// The server's limits on operands.
const (
	maxChoices      = 200
	maxPatternBytes = 512
)

// operator is one way to compare a field with an operand.
type operator struct {
	name string
	// accepts says which operands the server takes, and takes says the same in words.
	accepts func(*Test) bool
	takes   string
	// holds compares one value. It is nil for exists, which is about the field as a whole.
	holds func(*Test, monitoring.JSON) Truth
}

const (
	equalsOperator  = "equals"
	inOperator      = "in"
	existsOperator  = "exists"
	matchesOperator = "matches"
)

var operators = []operator{
	{
		name:    equalsOperator,
		accepts: func(t *Test) bool { return isScalar(t.Operand) && (t.isShorthand || t.Operand != "") },
		takes:   "a number, a boolean, null, or text that is not empty",
		holds:   equalsAnOperand,
	},
	{
		name:    inOperator,
		accepts: hasChoices,
		takes:   fmt.Sprintf("a list of 1 to %d plain values", maxChoices),
		holds:   equalsAnOperand,
	},
	{
		name:    "contains",
		accepts: func(t *Test) bool { return is[string](t.Operand) || is[float64](t.Operand) },
		takes:   "text or a number",
		holds:   containsOperand,
	},
	{
		name:    existsOperator,
		accepts: func(t *Test) bool { return is[bool](t.Operand) },
		takes:   "true or false",
	},
	{
		name:    matchesOperator,
		accepts: hasPattern,
		takes:   fmt.Sprintf("a valid regular expression of 1 to %d bytes", maxPatternBytes),
		holds:   matchesPattern,
	},
}

// operatorNamed returns nil for a name that is no operator.
func operatorNamed(name string) *operator {
	for i := range operators {
		if operators[i].name == name {
			return &operators[i]
		}
	}
	return nil
}

func operatorNames() string {
	names := make([]string, len(operators))
	for i, each := range operators {
		names[i] = each.name
	}
	return strings.Join(names, ", ")
}

func is[T any](value monitoring.JSON) bool {
	_, isT := value.(T)
	return isT
}

func isScalar(value monitoring.JSON) bool {
	return !is[[]monitoring.JSON](value) && !is[monitoring.Object](value)
}

// hasText is false for null and for an object, which no text is compared with.
func hasText(value monitoring.JSON) bool { return value != nil && !is[monitoring.Object](value) }

func hasChoices(t *Test) bool {
	choices, _ := t.Operand.([]monitoring.JSON)
	for _, choice := range choices {
		if !isScalar(choice) {
			return false
		}
	}
	return len(choices) > 0 && len(choices) <= maxChoices
}

// sureSyntaxErrors are those that the server's PCRE has too. It takes much that Go does not.
var sureSyntaxErrors = []syntax.ErrorCode{
	syntax.ErrMissingParen, syntax.ErrUnexpectedParen, syntax.ErrMissingBracket, syntax.ErrTrailingBackslash, syntax.ErrMissingRepeatArgument,
}

func hasPattern(t *Test) bool {
	pattern, _ := t.Operand.(string)
	return pattern != "" && len(pattern) <= maxPatternBytes
}

// patternProblem names what is sure to be wrong with a pattern's syntax, without quoting it; "" if nothing is.
func patternProblem(t *Test) string {
	pattern, _ := t.Operand.(string)
	_, err := syntax.Parse(pattern, syntax.Perl)
	if invalid, isInvalid := errors.AsType[*syntax.Error](err); isInvalid && slices.Contains(sureSyntaxErrors, invalid.Code) {
		return fmt.Sprintf("%s takes a valid regular expression: %s.", t.Operator, invalid.Code)
	}
	return ""
}

func equalsAnOperand(t *Test, value monitoring.JSON) Truth {
	if hasText(value) && !is[bool](value) && t.texts[monitoring.AsText(value)] {
		return Yes
	}
	return truthOf(slices.ContainsFunc(t.others, func(operand monitoring.JSON) bool { return equals(value, operand) }))
}

// equals compares a value with an operand that is not text.
func equals(value, operand monitoring.JSON) bool {
	switch operand := operand.(type) {
	case float64:
		number, err := strconv.ParseFloat(monitoring.AsText(value), 64)
		return err == nil && number == operand
	case bool:
		return value == operand
	}
	return value == nil
}

func containsOperand(t *Test, value monitoring.JSON) Truth {
	return truthOf(hasText(value) && strings.Contains(monitoring.AsText(value), monitoring.AsText(t.Operand)))
}

func matchesPattern(t *Test, value monitoring.JSON) Truth {
	if !hasText(value) {
		return No
	}
	return t.pattern().matches(monitoring.AsText(value))
}
