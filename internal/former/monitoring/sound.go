package monitoring

import (
	"cmp"
	"math"
	"reflect"
	"slices"
)

// mostTries bounds a search through the combinations of facts.
const mostTries = 2000

// fact is something about a target that a situation leaves out, with a candidate for each value that the graph can tell
// from another. A nil candidate stands for nothing being there.
type fact struct {
	node, name string
	inBody     bool // no situation's sound target has a body, so these are never assumed
	candidates []Value
	chosen     int
}

func isBody(f *fact) bool { return f.inBody }

func anyFact(*fact) bool { return true }

// facts grows as evaluations read more of a target, so what no node reads is never varied.
type facts struct{ list []*fact }

func (f *facts) value(wanted fact, candidates func() []Value) Value {
	i := slices.IndexFunc(f.list, func(known *fact) bool { return known.node == wanted.node && known.name == wanted.name })
	if i < 0 {
		wanted.candidates = candidates()
		i, f.list = len(f.list), append(f.list, &wanted)
	}
	return f.list[i].candidates[f.list[i].chosen]
}

func (f *facts) rewind(which func(*fact) bool) {
	for _, each := range f.list {
		if which(each) {
			each.chosen = 0
		}
	}
}

// each visits the combinations after the present one, as an odometer would, and reports whether it came to their end.
func (f *facts) each(which func(*fact) bool, visit func() (more bool)) bool {
	for range mostTries {
		next := slices.IndexFunc(f.list, func(each *fact) bool { return which(each) && each.chosen+1 < len(each.candidates) })
		if next < 0 {
			return true
		}
		f.list[next].chosen++
		if (&facts{f.list[:next]}).rewind(which); !visit() {
			break
		}
	}
	return false
}

// soundTarget looks for facts that make the check healthy. Without any it gives those of an ordinary target.
func (c *Check) soundTarget() (target *facts, hopeless bool) {
	target = &facts{}
	var status Status
	// The sum lets one fact count for mending a branch while another branch is still bad.
	badness := func() (sum int) {
		r := c.run(Situation{}, target)
		status = r.verdict().Status
		for _, result := range r.results {
			sum += result.status.rank()
		}
		return sum + status.rank()*len(c.Nodes)*Down.rank()
	}
	least := badness()
	for i := 0; i < len(target.list) && status != Healthy; i++ {
		f, best := target.list[i], 0
		for f.chosen = 1; f.chosen < len(f.candidates) && status != Healthy; f.chosen++ {
			if tried := badness(); tried < least {
				least, best = tried, f.chosen
			}
		}
		f.chosen = best
		badness()
	}
	if status == Healthy {
		return target, false
	}
	target.rewind(anyFact)
	hopeless = target.each(anyFact, func() bool { badness(); return status != Healthy })
	if status != Healthy {
		target.rewind(anyFact)
	}
	return target, hopeless
}

// literals returns the values that nodes downstream of one compare it with, those of healthy rules first.
func (r *run) literals(source *Node) (found []Value) {
	var others []Value
	for chain, i := []*Node{source}, 0; i < len(chain); i++ {
		for _, n := range r.Children(chain[i]) {
			for _, limit := range []*Condition{n.Warn, n.Crit} {
				if limit != nil {
					others = append(others, alternatives(r.filled(limit.Value))...)
				}
			}
			for _, rule := range n.Rules {
				for _, column := range n.Columns {
					if wanted := rule.Match[column.Key]; wanted == nil || r.source(n, column) != chain[i] {
						continue
					} else if rule.Status == Healthy {
						found = append(found, alternatives(r.filled(wanted))...)
					} else {
						others = append(others, alternatives(r.filled(wanted))...)
					}
				}
			}
			if !slices.Contains(chain, n) && n.Kind != DecisionTable {
				chain = append(chain, n)
			}
		}
	}
	return append(found, others...)
}

// numbers returns the usual values, then each compared number between two bounds with its neighbours.
func (r *run) numbers(n *Node, step, low, high float64, usual ...Value) []Value {
	for _, literal := range r.literals(n) {
		if x, ok := number(literal); ok {
			for _, near := range []float64{x, x + step, x - step} {
				if near = min(max(math.Round(near/step)*step, low), high); !slices.Contains(usual, Value(near)) {
					usual = append(usual, near)
				}
			}
		}
	}
	return usual
}

// anything returns the usual values, then candidates for a value of any type, first those of the extraction that reads it.
func (r *run) anything(n *Node, usual ...Value) []Value {
	for _, literal := range slices.Concat(r.literals(cmp.Or(r.reader, n)), r.literals(n), r.numbers(n, 0.001, math.Inf(-1), math.Inf(1)), []Value{1.0, false, "other"}) {
		if !slices.ContainsFunc(usual, func(known Value) bool { return reflect.DeepEqual(known, literal) }) {
			usual = append(usual, literal)
		}
	}
	return usual
}

// assume is the sound target's value for something that the situation leaves out.
func (r *run) assume(n *Node, name string, candidates func() []Value) Value {
	return r.facts.value(fact{node: n.ID, name: name}, candidates)
}

// measure is a number that the situation may give.
func (r *run) measure(n *Node, name string, given *float64, step, low, high float64, usual ...Value) float64 {
	if given != nil {
		return *given
	}
	value, _ := r.assume(n, name, func() []Value { return r.numbers(n, step, low, high, usual...) }).(float64)
	return value
}

// open is a field of any type that the situation may give.
func (r *run) open(n *Node, name string, usual ...Value) Value {
	if given, found := r.situation.Nodes[n.ID].Fields[name]; found {
		return given
	}
	return lazy(func() Value { return r.assume(n, name, func() []Value { return r.anything(n, usual...) }) })
}
