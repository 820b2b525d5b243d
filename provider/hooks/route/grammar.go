package route

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
)

// The server's limits on a match_expression.
const (
	deepest, mostObjects        = 10, 200
	mostOperands, mostChoices   = 100, 200
	longestField, longestRegexp = 200, 512
)

var (
	fieldSyntax = regexp.MustCompile(`^[a-zA-Z_]\w*(\.[\w-]+)*$`)
	// unsetFields are null or empty in every alert that a rule raises.
	unsetFields = []string{"alert.tags", "alert.agent_uid", "alert.service_check_id", "alert.metric_name", "alert.metric_value", "alert.threshold_value", "alert.comparison"}
	fields      = append([]string{
		"alert.title", "alert.description", severityField, "alert.status", "alert.source_type", "alert.source_id", "alert.event_id", "alert.device_uid", "alert.escalation_level",
	}, unsetFields...)
	// sureRegexpErrors are those that PCRE has too. It takes much that Go does not.
	sureRegexpErrors = []syntax.ErrorCode{syntax.ErrMissingParen, syntax.ErrUnexpectedParen, syntax.ErrMissingBracket, syntax.ErrTrailingBackslash, syntax.ErrMissingRepeatArgument}
)

// grammarProblem says why the server would refuse an expression; "" if it would not.
func grammarProblem(e monitoring.Expression) string {
	objects := 0
	var visit func(value monitoring.Value, at string, depth int) string
	visit = func(value monitoring.Value, at string, depth int) string {
		object, isObject := value.(monitoring.Expression)
		switch objects++; {
		case !isObject:
			return at + " must be an object."
		case depth > deepest || objects > mostObjects:
			return fmt.Sprintf("An expression may have %d levels and %d objects.", deepest, mostObjects)
		}
		for _, combinator := range []string{"all", "any", "not"} {
			inner, found := object[combinator]
			list, _ := inner.([]monitoring.Value)
			switch {
			case !found:
				continue
			case len(object) > 1:
				return fmt.Sprintf("In %s, %s must be the only key.", at, combinator)
			case combinator == "not":
				return visit(inner, at+".not", depth+1)
			case len(list) == 0 || len(list) > mostOperands:
				return fmt.Sprintf("%s.%s must be a list of 1 to %d expressions.", at, combinator, mostOperands)
			}
			problem := ""
			for i := 0; i < len(list) && problem == ""; i++ {
				problem = visit(list[i], fmt.Sprintf("%s.%s[%d]", at, combinator, i), depth+1)
			}
			return problem
		}
		field, isLong := object["field"]
		if _, isText := field.(string); isLong && (!isText || len(object) != 2) {
			return fmt.Sprintf("%s must have a field's name and exactly one of %s.", at, strings.Join(monitoring.Operators, ", "))
		}
		for _, test := range monitoring.Tests(object, false) {
			if problem := testProblem(test, isLong); problem != "" {
				return fmt.Sprintf("In %s, %s", at, problem)
			}
		}
		return ""
	}
	return visit(e, "match_expression", 1)
}

func isScalar(v monitoring.Value) bool {
	_, isList := v.([]monitoring.Value)
	_, isObject := v.(monitoring.Expression)
	return !isList && !isObject
}

func testProblem(t monitoring.Test, isLong bool) string {
	text, isText := t.Operand.(string)
	_, isNumber := t.Operand.(float64)
	_, isFlag := t.Operand.(bool)
	list, _ := t.Operand.([]monitoring.Value)
	unless := func(holds bool, takes string) string {
		return map[bool]string{false: t.Operator + " takes " + takes + "."}[holds]
	}
	switch {
	case !fieldSyntax.MatchString(t.Field) || len(t.Field) > longestField:
		return fmt.Sprintf("%q is no field: one has at most %d letters, digits, _ and -, joined by dots.", t.Field, longestField)
	case !strings.HasPrefix(t.Field, monitoring.MetadataPrefix) && !slices.Contains(fields, t.Field):
		return fmt.Sprintf("a route cannot match %q.%s A label is %sKEY.", t.Field, spelling.DidYouMean(t.Field, fields), monitoring.MetadataPrefix)
	}
	switch t.Operator {
	case "equals":
		return unless(isScalar(t.Operand) && (!isLong || t.Operand != ""), "a number, a boolean, null, or text that is not empty")
	case "in":
		return unless(len(list) > 0 && len(list) <= mostChoices && !slices.ContainsFunc(list, func(v monitoring.Value) bool { return !isScalar(v) }),
			fmt.Sprintf("a list of 1 to %d plain values", mostChoices))
	case "contains":
		return unless(isText || isNumber, "text or a number")
	case "exists":
		return unless(isFlag, "true or false")
	case "matches":
		_, err := syntax.Parse(text, syntax.Perl)
		invalid, isInvalid := errors.AsType[*syntax.Error](err)
		return unless(text != "" && len(text) <= longestRegexp && (!isInvalid || !slices.Contains(sureRegexpErrors, invalid.Code)),
			fmt.Sprintf("a valid regular expression of 1 to %d bytes", longestRegexp))
	}
	return fmt.Sprintf("%q is no operator. Use one of %s.", t.Operator, strings.Join(monitoring.Operators, ", "))
}
