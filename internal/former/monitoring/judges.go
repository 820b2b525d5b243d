package monitoring

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

func (r *run) threshold(n *Node) result {
	in, field := r.result(r.parent(n)), cmp.Or(text(r.filled(n.Field)), "value")
	gives := func(status Status) result {
		verdict := cmp.Or(n.Verdicts[status], string(status))
		return result{status: status, verdict: verdict, value: verdict, signal: map[string]Value{"passed": status == Healthy, "verdict": verdict}}
	}
	closed, _ := r.field(in.signal, n.FailClosed)
	if text(closed) == "true" || r.onAgent && in.status == Down && in.signal[probeFailed] == true {
		return gives(Down)
	}
	observed, found := r.field(in.signal, field)
	if !found && (!r.onAgent || field == "value") {
		observed = force(in.value)
		found = text(observed) != ""
	}
	if _, isNumber := number(observed); !found || r.onAgent && n.Warn == nil && n.Crit == nil && !isNumber {
		return gives(Unknown)
	}
	out, tier := gives(Healthy), "pass"
	if crit, sure := r.holds(n.Crit, observed); crit {
		out, tier = gives(Down), "crit"
	} else if warn, alsoSure := r.holds(n.Warn, observed); !r.onAgent && (!sure || !alsoSure) {
		return gives(Unknown)
	} else if warn {
		out, tier = gives(Degraded), "warn"
	}
	out.value, out.signal["field"], out.signal["actual"], out.signal["matched_tier"] = observed, field, observed, tier
	return out
}

// holds is not sure where the two sides do not suit the operator, which the server takes for an error.
func (r *run) holds(limit *Condition, observed Value) (holds, sure bool) {
	if limit == nil {
		return false, true
	}
	operand := r.filled(limit.Value)
	x, xIsNumber := number(observed)
	y, yIsNumber := number(operand)
	numeric := xIsNumber && yIsNumber
	sameText := func(v Value) func(Value) bool { return func(other Value) bool { return text(v) == text(other) } }
	switch limit.Op {
	case "==", "!=":
		return (numeric && r.onAgent && x == y || text(observed) == text(operand)) == (limit.Op == "=="), true
	case "in":
		list, isList := operand.([]Value)
		return slices.ContainsFunc(list, sameText(observed)), isList
	case "contains":
		if list, isList := observed.([]Value); isList {
			return r.onAgent && slices.ContainsFunc(list, sameText(operand)), false
		}
		_, isList := observed.(sealed)
		return (r.onAgent || !isList) && strings.Contains(text(observed), text(operand)), !isList
	case "matches":
		matches, err := regexp.MatchString(text(operand), text(observed))
		return matches && !r.onAgent, err == nil
	}
	return numeric && map[string]bool{">": x > y, ">=": x >= y, "<": x < y, "<=": x <= y}[limit.Op], numeric
}

func (r *run) decide(n *Node) result {
	rule := TableRule{Status: Unknown}
	if i := slices.IndexFunc(n.Rules, func(rule TableRule) bool { return r.matches(n, rule) }); i >= 0 {
		rule = n.Rules[i]
	}
	verdict := cmp.Or(rule.Verdict, string(rule.Status))
	return result{rule.Status, verdict, text(r.filled(rule.Summary)), verdict, map[string]Value{"status": string(rule.Status), "verdict": verdict}}
}

func (r *run) matches(n *Node, rule TableRule) bool {
	for _, key := range slices.Sorted(maps.Keys(rule.Match)) {
		i := slices.IndexFunc(n.Columns, func(column Column) bool { return column.Key == key })
		column := Column{Key: key, Field: "status"}
		if i >= 0 {
			column = n.Columns[i]
		} else if !r.onAgent {
			return false
		}
		if !slices.ContainsFunc(alternatives(r.filled(rule.Match[key])), func(v Value) bool {
			wanted := text(v)
			if r.onAgent {
				return IsWildcard(wanted) || strings.EqualFold(wanted, r.cell(n, column))
			}
			return wanted == "*" || wanted == r.cell(n, column)
		}) {
			return false
		}
	}
	return true
}

// IsWildcard reports text that the agent's tables take to match anything.
func IsWildcard(wanted string) bool { return wanted == "*" || strings.EqualFold(wanted, "any") }

// source is the node that feeds a column; nil for none.
func (r *run) source(n *Node, column Column) *Node {
	source := r.Node(column.Source)
	if r.onAgent {
		source = cmp.Or(r.Node(column.Key), source)
	} else if !slices.Contains(r.parents(n), source) {
		source = nil
	}
	for _, e := range r.Edges {
		if e.Target == n.ID && strings.TrimPrefix(e.Handle, "in:") == column.Key {
			source = r.Node(e.Source)
		}
	}
	return source
}

func (r *run) cell(n *Node, column Column) string {
	source := r.source(n, column)
	in := r.result(source)
	var cell Value
	switch column.Field {
	case "":
		cell = cmp.Or(text(in.value), string(in.status))
	case "status":
		cell = string(in.status)
	case "verdict":
		cell = cmp.Or(in.verdict, string(in.status))
	case "value":
		cell = in.value
	default:
		cell, _ = r.field(in.signal, column.Field)
	}
	if source == nil || force(cell) == nil {
		return string(Unknown)
	}
	return text(cell)
}
