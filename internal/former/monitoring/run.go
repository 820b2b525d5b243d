package monitoring

import (
	"cmp"
	"slices"
)

// run is one evaluation of a graph.
type run struct {
	*Check
	situation Situation
	facts     *facts
	onAgent   bool
	results   map[*Node]result
	spentMs   map[*Node]float64 // by each probe that timed out
	dropped   bool
	reader    *Node // the extraction that is at work, if any
}

// result is what a node yields.
type result struct {
	status           Status
	verdict, summary string
	value            Value
	signal           map[string]Value
}

func (c *Check) run(s Situation, target *facts) *run {
	return &run{
		Check: c, situation: s, facts: target, onAgent: c.OnAgent(), results: map[*Node]result{}, spentMs: map[*Node]float64{},
		dropped: slices.ContainsFunc(c.Probes(), func(n *Node) bool {
			return slices.ContainsFunc(c.Aims(n), func(a Aim) bool { return a.Fate == Dropped })
		}),
	}
}

// verdict is the worst of the outputs. The agent counts every other node that leads nowhere too.
func (r *run) verdict() Verdict {
	var worst *result
	for _, n := range r.Nodes {
		if n.Kind.IsProbe() {
			r.result(n) // it takes its time whether or not anything reads it
		}
		if n.Kind != AlertOutput && (!r.onAgent || len(r.Children(n)) > 0) || worst != nil && worst.status == Down {
			continue
		}
		if got := r.result(n); worst == nil || got.status.rank() > worst.status.rank() {
			worst = &got
		}
	}
	if worst == nil || r.reportsNothing() {
		return Verdict{Status: None}
	}
	return Verdict{worst.status, cmp.Or(worst.verdict, string(worst.status)), worst.summary}
}

func (r *run) reportsNothing() bool {
	probes := r.Probes()
	_, portIsText := r.Port.(string)
	return r.dropped && !r.hasSignal() || len(probes) > 0 && (r.Mode == Devices || portIsText) || r.Mode == ServiceTargets && len(r.TargetIDs) == 0 ||
		slices.ContainsFunc(probes, func(n *Node) bool {
			return r.total(n, func(peer *Node) float64 { return r.spentMs[peer] }) >= r.RunMs
		})
}

func (r *run) result(n *Node) result {
	if known, found := r.results[n]; found || n == nil {
		return known
	}
	r.results[n] = result{status: Unknown} // what a cycle reads
	switch {
	case n.Kind.IsProbe():
		r.results[n] = r.observation(n)
	case !r.onAgent && !r.resolves(n):
	case n.Kind.IsSignal():
		r.results[n] = r.serverSignal(n)
	case n.Kind == ExtractField:
		r.results[n] = r.extract(n)
	case n.Kind == ThresholdAssert:
		r.results[n] = r.threshold(n)
	case n.Kind == DecisionTable:
		r.results[n] = r.decide(n)
	default:
		r.results[n] = r.output(n)
	}
	return r.results[n]
}

// parents come in the order of their IDs on the agent, and of their edges on the server.
func (r *run) parents(n *Node) (found []*Node) {
	for _, e := range r.Edges {
		if parent := r.Node(e.Source); e.Target == n.ID && parent != nil {
			found = append(found, parent)
		}
	}
	if r.onAgent {
		slices.SortFunc(found, func(a, b *Node) int { return cmp.Compare(a.ID, b.ID) })
	}
	return found
}

// parent is the first parent; nil for none.
func (r *run) parent(n *Node) *Node { return append(r.parents(n), nil)[0] }

func (r *run) output(n *Node) result {
	out := result{status: Unknown}
	if r.onAgent {
		out.status = Healthy
	}
	for i, parent := range r.parents(n) {
		if got := r.result(parent); i == 0 || r.onAgent && got.status.rank() > out.status.rank() {
			out = got
		}
	}
	out.verdict = cmp.Or(n.Verdicts[out.status], out.verdict, string(out.status))
	if n.Template != "" {
		out.summary, _ = r.fill(n.Template, r.onAgent, r.situation.Target, map[string]Value{"status": string(out.status), "verdict": out.verdict})
	}
	return out
}
