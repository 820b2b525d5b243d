package paging

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
)

// The server's limits on a match_expression.
const (
	maxDepth       = 10
	maxObjects     = 200
	maxOperands    = 100
	maxFieldLength = 200
)

// alertmanagerPrefix is how those who know Alertmanager are apt to name a label.
const alertmanagerPrefix = "alert.labels."

var fieldSyntax = regexp.MustCompile(`^[a-zA-Z_]\w*(\.[\w-]+)*$`)

// ExpressionProblem says why the server would refuse a match_expression; "" if it would not.
func ExpressionProblem(object monitoring.Object) string {
	var walk grammarWalk
	return walk.problem(object, "match_expression", 1)
}

// grammarWalk counts the objects that it has visited.
type grammarWalk struct{ objects int }

func (w *grammarWalk) problem(value monitoring.JSON, at string, depth int) string {
	object, isObject := value.(monitoring.Object)
	if !isObject {
		return at + " must be an object."
	}
	w.objects++
	if depth > maxDepth || w.objects > maxObjects {
		return fmt.Sprintf("An expression may have %d levels and %d objects.", maxDepth, maxObjects)
	}
	for _, combinator := range combinators {
		if _, found := object[combinator]; found {
			return w.combinatorProblem(object, combinator, at, depth)
		}
	}
	if field, hasField := object[fieldKey]; hasField && (!is[string](field) || len(object) != 2) {
		return fmt.Sprintf("%s must have a field's name and exactly one of %s.", at, operatorNames())
	}
	for _, test := range parseTests(object) {
		if problem := test.problem(); problem != "" {
			return fmt.Sprintf("In %s, %s", at, problem)
		}
	}
	return ""
}

func (w *grammarWalk) combinatorProblem(object monitoring.Object, combinator, at string, depth int) string {
	if len(object) > 1 {
		return fmt.Sprintf("In %s, %s must be the only key.", at, combinator)
	}
	at += "." + combinator
	if combinator == notOf {
		return w.problem(object[combinator], at, depth+1)
	}
	operands, _ := object[combinator].([]monitoring.JSON)
	if len(operands) == 0 || len(operands) > maxOperands {
		return fmt.Sprintf("%s must be a list of 1 to %d expressions.", at, maxOperands)
	}
	for i, operand := range operands {
		if problem := w.problem(operand, fmt.Sprintf("%s[%d]", at, i), depth+1); problem != "" {
			return problem
		}
	}
	return ""
}

func (t *Test) problem() string {
	switch {
	case !fieldSyntax.MatchString(t.Field) || len(t.Field) > maxFieldLength:
		return fmt.Sprintf("%q is no field: one has at most %d letters, digits, _ and -, joined by dots.", t.Field, maxFieldLength)
	case strings.HasPrefix(t.Field, alertmanagerPrefix):
		return fmt.Sprintf("a route cannot match %q. Write %s%s.", t.Field, MetadataPrefix, strings.TrimPrefix(t.Field, alertmanagerPrefix))
	case !strings.HasPrefix(t.Field, MetadataPrefix) && FieldNamed(t.Field).Name == "":
		return fmt.Sprintf("a route cannot match %q.%s A label is %sKEY.", t.Field, spelling.DidYouMean(t.Field, fieldNames()), MetadataPrefix)
	case t.operator == nil:
		return fmt.Sprintf("%q is no operator. Use one of %s. To negate a test, put it in { not = ... }.", t.Operator, operatorNames())
	case !t.operator.accepts(t):
		return fmt.Sprintf("%s takes %s.", t.Operator, t.operator.takes)
	case t.Operator == matchesOperator:
		return patternProblem(t)
	}
	return ""
}
