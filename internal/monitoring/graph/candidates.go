package graph

import (
	"cmp"
	"math"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// assume is the sound target's value for something that the situation leaves out.
func (r *run) assume(n *Node, name string, candidates func() []value) value {
	return r.assumed.value(assumption{node: n.ID.Value, name: name}, candidates)
}

// quantity describes a number that a probe or a query measures.
type quantity struct {
	name            string
	step, low, high float64
	usual           []value
}

// measure is a number that the situation may give.
func (r *run) measure(n *Node, given *float64, q quantity) float64 {
	if given != nil {
		return *given
	}
	number, _ := r.assume(n, q.name, func() []value { return r.numberCandidates(n, q) }).(float64)
	return number
}

// anyField is a field of any type that the situation may give.
func (r *run) anyField(n *Node, name string, usual ...value) value {
	if given, found := r.situation.Nodes[n.ID.Value].Fields[name]; found {
		return given
	}
	return lazy(func() value {
		return r.assume(n, name, func() []value { return r.candidates(n, usual...) })
	})
}

// numberCandidates returns the usual values, then each number that the graph compares with, and its neighbours.
func (r *run) numberCandidates(n *Node, q quantity) []value {
	candidates := slices.Clone(q.usual)
	for _, literal := range r.literals(n) {
		x, isNumber := numberOf(literal)
		if !isNumber {
			continue
		}
		for _, near := range []float64{x, x + q.step, x - q.step} {
			candidates = append(candidates, min(max(math.Round(near/q.step)*q.step, q.low), q.high))
		}
	}
	return distinct(candidates)
}

// candidates returns the usual values, then those for a value of any type, first those of the extraction that reads it.
func (r *run) candidates(n *Node, usual ...value) []value {
	anyNumber := quantity{step: 0.001, low: math.Inf(-1), high: math.Inf(1)}
	others := []value{1.0, false, "other"}
	return distinct(slices.Concat(usual, r.literals(cmp.Or(r.reader, n)), r.literals(n), r.numberCandidates(n, anyNumber), others))
}

// foundOrNot returns the only two cases of an extraction of which tables read just the status, the sound one first.
// It is nil for any other.
func (r *run) foundOrNot(n *Node) []value {
	isWanted := false
	for _, e := range n.Out {
		readsMore := func(column Column) bool { return r.columnSource(e.To, column) == n && column.Field.Value != "status" }
		if e.To.Kind != DecisionTable || slices.ContainsFunc(e.To.Columns.Items, readsMore) {
			return nil
		}
		for _, row := range e.To.Rows.Items {
			isWanted = isWanted || row.Status.Value == monitoring.Healthy && len(r.wantedOf(n, e.To, row)) > 0
		}
	}
	switch {
	case n.Kind != ExtractField || len(n.Out) == 0 || n.Cast != "":
		return nil
	case isWanted:
		return []value{"other", nil}
	}
	return []value{nil, "other"}
}

// distinct keeps the first of each value.
func distinct(values []value) []value {
	type document string // stands for a list or an object, which cannot be a map's key
	seen := make(map[value]bool, len(values))
	return slices.DeleteFunc(values, func(v value) bool {
		switch v.(type) {
		case []value, monitoring.Object:
			v = document(textOf(v))
		}
		isRepeat := seen[v]
		seen[v] = true
		return isRepeat
	})
}

// asSeenBy is what the agent leaves of each of the values that a probe may get.
func (r *run) asSeenBy(probe *Node, candidates []value) []value {
	secrets := r.secretsOf(probe)
	for i, candidate := range candidates {
		if _, isNumber := candidate.(float64); !isNumber {
			candidates[i] = redactValue(candidate, secrets)
		}
	}
	return candidates
}

// literals returns the values that nodes downstream of one compare it with, those of healthy rows first.
func (r *run) literals(source *Node) []value {
	var healthy, others []value
	chain := []*Node{source}
	for i := 0; i < len(chain); i++ {
		for _, e := range chain[i].Out {
			n := e.To
			for _, condition := range n.Conditions() {
				others = append(others, monitoring.Alternatives(r.filled(condition.Operand.Value))...)
			}
			if n.FailClosed.IsKnown() && !source.IsProbe() {
				others = append(others, true)
			}
			for _, row := range n.Rows.Items {
				if row.Status.Value == monitoring.Healthy {
					healthy = append(healthy, r.wantedOf(chain[i], n, row)...)
				} else {
					others = append(others, r.wantedOf(chain[i], n, row)...)
				}
			}
			if n.Kind != DecisionTable && !slices.Contains(chain, n) {
				chain = append(chain, n)
			}
		}
	}
	return append(healthy, others...)
}

// wantedOf returns what a table's row wants of the columns that one node feeds.
func (r *run) wantedOf(source, table *Node, row Row) []value {
	var wanted []value
	for _, column := range table.Columns.Items {
		cell := row.Match.Get(column.Key.Value).Value
		if cell != nil && r.columnSource(table, column) == source {
			wanted = append(wanted, monitoring.Alternatives(r.filled(cell))...)
		}
	}
	return wanted
}
