package emulator

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	maxExpressionDepth = 10
	maxExpressionNodes = 200
	maxBranches        = 100
	maxInValues        = 200
	maxPathLength      = 200
	maxPatternBytes    = 512
)

var (
	dottedPath     = regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_]*(\.[a-zA-Z0-9_-]+)*$`)
	matchablePath  = regexp.MustCompile(`^alert\.(metadata\..+|title|description|severity|status|source_type|source_id|service_check_id|event_id|device_uid|agent_uid|metric_name|metric_value|threshold_value|comparison|escalation_level|tags)$`)
	matchOperators = []string{"equals", "in", "contains", "exists", "matches"}
	// onlyPCRE finds the lookarounds, atomic groups, back references and possessive repeats that Go's patterns lack.
	onlyPCRE = strings.NewReplacer("(?=", "(", "(?!", "(", "(?<=", "(", "(?<!", "(", "(?>", "(", `\\`, `\\`, `\1`, "x", `\2`, "x", `\h`, "x", `\Z`, "x", "++", "+", "*+", "*", "?+", "?")
)

// expressionWalk checks a route's match_expression. It shares no code with the provider's validator, so that each
// tests the other.
type expressionWalk struct {
	nodes int
	// grammar and meaning are the first problems of their kinds, which the server looks for separately.
	grammar, meaning string
}

func expressionProblems(expression Object) []string {
	var w expressionWalk
	w.node(map[string]any(expression), "match expression", 1)
	return slices.DeleteFunc([]string{w.grammar, w.meaning}, func(problem string) bool { return problem == "" })
}

func (w *expressionWalk) refuse(place, problem string) {
	if problem != "" {
		w.grammar = cmp.Or(w.grammar, place+": "+problem)
	}
}

func (w *expressionWalk) node(value any, place string, depth int) {
	node, isObject := value.(map[string]any)
	keys := slices.Sorted(maps.Keys(node))
	combinator := slices.IndexFunc(keys, func(key string) bool { return key == "all" || key == "any" || key == "not" })
	switch w.nodes++; {
	case !isObject:
		w.refuse(place, "expected an object")
	case depth > maxExpressionDepth:
		w.refuse(place, "nests deeper than 10 levels")
	case w.nodes > maxExpressionNodes:
		w.refuse(place, "has more than 200 predicate nodes")
	case combinator >= 0 && len(keys) > 1:
		w.refuse(place, strconv.Quote(keys[combinator])+" must be the only key")
	case combinator >= 0 && keys[0] == "not":
		w.node(node["not"], place+" -> not", depth+1)
	case combinator >= 0:
		w.branches(keys[0], node[keys[0]], place, depth)
	case slices.Contains(keys, "field"):
		w.predicate(node, slices.DeleteFunc(keys, func(key string) bool { return key == "field" }), place)
	default:
		for _, key := range keys {
			if w.path(key, place); !isScalarOperand(node[key]) {
				w.refuse(place, fmt.Sprintf("shorthand value for %q must be a string, number, boolean, or null", key))
			}
		}
	}
}

func (w *expressionWalk) branches(combinator string, value any, place string, depth int) {
	items, isList := value.([]any)
	switch {
	case !isList:
		w.refuse(place, combinator+" must be a list")
	case len(items) == 0:
		w.refuse(place, combinator+" must list at least one expression")
	case len(items) > maxBranches:
		w.refuse(place, combinator+" lists more than 100 expressions")
	}
	for i, item := range items {
		w.node(item, fmt.Sprintf("%s -> %s[%d]", place, combinator, i), depth+1)
	}
}

func (w *expressionWalk) predicate(node Object, operators []string, place string) {
	w.path(node.Text("field"), place)
	switch unknown := slices.IndexFunc(operators, func(key string) bool { return !slices.Contains(matchOperators, key) }); {
	case unknown >= 0:
		w.refuse(place, "unknown operator "+strconv.Quote(operators[unknown]))
	case len(operators) == 0:
		w.refuse(place, "a predicate needs exactly one operator")
	case len(operators) > 1:
		w.refuse(place, "a predicate carries exactly one operator")
	case node["equals"] == "":
		w.meaning = cmp.Or(w.meaning, "equals cannot be an empty string")
	default:
		w.refuse(place, operandProblem(operators[0], node[operators[0]]))
	}
}

func (w *expressionWalk) path(path, place string) {
	if len(path) > maxPathLength || !dottedPath.MatchString(path) {
		w.refuse(place, strconv.Quote(path)+" is not a dotted attribute path")
	}
	if !matchablePath.MatchString(path) {
		w.meaning = cmp.Or(w.meaning, strconv.Quote(path)+" is not a matchable field")
	}
}

func operandProblem(operator string, operand any) string {
	items, isList := operand.([]any)
	_, isFlag := operand.(bool)
	switch {
	case operator == "matches":
		return patternProblem(operand)
	case operator == "exists" && !isFlag:
		return "exists takes true or false"
	case operator == "contains" && (isFlag || operand == nil || !isScalarOperand(operand)):
		return "contains takes a string or a number"
	case operator == "equals" && !isScalarOperand(operand):
		return "equals takes a string, number, boolean, or null"
	case operator != "in":
	case !isList || slices.ContainsFunc(items, func(item any) bool { return !isScalarOperand(item) }):
		return "in takes a list of strings, numbers, booleans, or nulls"
	case len(items) == 0:
		return "in must list at least one value"
	case len(items) > maxInValues:
		return "in lists more than 200 values"
	}
	return ""
}

func patternProblem(operand any) string {
	pattern, _ := operand.(string)
	switch _, err := regexp.Compile(onlyPCRE.Replace(pattern)); {
	case pattern == "":
		return "matches needs a non-empty pattern"
	case len(pattern) > maxPatternBytes:
		return "the pattern is longer than 512 bytes"
	case err != nil:
		return "invalid pattern"
	}
	return ""
}

func isScalarOperand(value any) bool {
	switch value.(type) {
	case []any, map[string]any:
		return false
	}
	return true
}
