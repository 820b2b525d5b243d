package graph

import (
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// A situation leaves most things out, and means them to be as for a sound target. What is sound depends on the graph,
// so the evaluator tries each value that the graph can tell from another, until the check is healthy.

// mostTries bounds a search through the combinations of assumptions.
const mostTries = 2000

// assumption is something about a target that a situation leaves out. A nil candidate stands for nothing being there.
type assumption struct {
	node, name string
	aboutBody  bool // a body is never assumed for a verdict, since a failing target has another
	candidates []value
	chosen     int
}

func isAboutBody(a *assumption) bool { return a.aboutBody }

func isAboutAnything(*assumption) bool { return true }

// assumptions grows as evaluations read more of a target, so what no node reads is never varied.
type assumptions struct {
	list []*assumption
	// sets last as long as the search does. Each is found by the address of its list's first element.
	sets map[*value]textSet
}

func newAssumptions() *assumptions { return &assumptions{sets: map[*value]textSet{}} }

// withoutBodies returns a list that an evaluation may add to. It shares the other assumptions, which no evaluation varies.
func (all *assumptions) withoutBodies() *assumptions {
	return &assumptions{list: slices.DeleteFunc(slices.Clone(all.list), isAboutBody), sets: all.sets}
}

// value returns the present candidate of an assumption, which is added if it is new.
func (all *assumptions) value(wanted assumption, candidates func() []value) value {
	for _, known := range all.list {
		if known.node == wanted.node && known.name == wanted.name {
			return known.candidates[known.chosen]
		}
	}
	wanted.candidates = candidates()
	all.list = append(all.list, &wanted)
	return wanted.candidates[0]
}

func rewind(list []*assumption, which func(*assumption) bool) {
	for _, a := range list {
		if which(a) {
			a.chosen = 0
		}
	}
}

// tryAll visits the combinations after the present one, as an odometer would, and reports whether it came to their end.
func (all *assumptions) tryAll(which func(*assumption) bool, visit func() (goOn bool)) bool {
	for range mostTries {
		next := slices.IndexFunc(all.list, func(a *assumption) bool { return which(a) && a.chosen+1 < len(a.candidates) })
		if next < 0 {
			return true
		}
		all.list[next].chosen++
		rewind(all.list[:next], which)
		if !visit() {
			return false
		}
	}
	return false
}

// findHealthyInputs looks for assumptions that make the check healthy. Without any it gives those of an ordinary target.
func (c *Check) findHealthyInputs() (assumed *assumptions, neverHealthy bool) {
	assumed = newAssumptions()
	// Choosing the best candidate of each assumption in turn is enough for nearly every graph.
	least, healthy := c.badness(assumed)
	for i := 0; i < len(assumed.list) && !healthy; i++ {
		least = c.chooseBest(assumed, assumed.list[i], least)
		_, healthy = c.badness(assumed)
	}
	if healthy {
		return assumed, false
	}
	rewind(assumed.list, isAboutAnything)
	neverHealthy = assumed.tryAll(isAboutAnything, func() (goOn bool) {
		_, healthy = c.badness(assumed)
		return !healthy
	})
	if !healthy {
		rewind(assumed.list, isAboutAnything)
	}
	return assumed, neverHealthy
}

// chooseBest leaves an assumption at its least bad candidate, and returns that badness.
func (c *Check) chooseBest(assumed *assumptions, a *assumption, least int) int {
	best := 0
	for candidate := 1; candidate < len(a.candidates); candidate++ {
		a.chosen = candidate
		badness, healthy := c.badness(assumed)
		if badness < least {
			least = badness
			best = candidate
		}
		if healthy {
			break
		}
	}
	a.chosen = best
	return least
}

// badness sums the nodes' ranks, so that fixing one branch counts as progress. The verdict outweighs them all.
func (c *Check) badness(assumed *assumptions) (badness int, healthy bool) {
	r := c.newRun(Situation{}, assumed)
	status := r.verdict().Status
	for _, result := range r.results {
		badness += result.status.Rank()
	}
	badness += status.Rank() * len(c.Nodes.Items) * monitoring.Down.Rank()
	return badness, status == monitoring.Healthy
}
