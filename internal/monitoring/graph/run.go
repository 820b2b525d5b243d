package graph

import (
	"cmp"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// run is one evaluation of a graph.
type run struct {
	*Check
	situation Situation
	assumed   *assumptions
	onAgent   bool
	dropped   bool // the server leaves the target out

	results map[*Node]result
	spentMs map[*Node]float64 // by each probe that timed out
	reader  *Node             // the extraction that is at work, if any
}

// result is what a node yields.
type result struct {
	status           monitoring.Status
	verdict, summary string
	value            value
	signal           monitoring.Object
}

func (c *Check) newRun(s Situation, assumed *assumptions) *run {
	return &run{
		Check:     c,
		situation: s,
		assumed:   assumed,
		onAgent:   c.Evaluator == OnAgent,
		dropped:   c.dropsTarget(),
		results:   map[*Node]result{},
		spentMs:   map[*Node]float64{},
	}
}

func (c *Check) dropsTarget() bool {
	for _, n := range c.Probes() {
		if slices.ContainsFunc(c.ProbeTargets(n), func(t ProbeTarget) bool { return t.Outcome == Dropped }) {
			return true
		}
	}
	return false
}

// verdict is the worst of the outputs. The agent counts every other node that leads nowhere too.
func (r *run) verdict() Verdict {
	var worst *result
	for _, n := range r.Nodes.Items {
		if n.IsProbe() {
			r.result(n) // it takes its time whether or not anything reads it
		}
		counts := n.Kind == AlertOutput || r.onAgent && len(n.Out) == 0
		if !counts || worst != nil && worst.status == monitoring.Down {
			continue
		}
		got := r.result(n)
		if worst == nil || got.status.Rank() > worst.status.Rank() {
			worst = &got
		}
	}
	if worst == nil || r.reportsNothing() {
		return Verdict{Status: monitoring.None}
	}
	return Verdict{Status: worst.status, Verdict: cmp.Or(worst.verdict, string(worst.status)), Summary: worst.summary}
}

func (r *run) reportsNothing() bool {
	probes := r.Probes()
	switch {
	case r.dropped && !r.hasSignal():
		return true
	case len(probes) > 0 && (r.Target.Mode == Devices || r.Target.Port.Text() != ""):
		return true
	case r.Target.Mode == ServiceTargets && len(r.Target.TargetIDs.Items) == 0:
		return true
	}
	spent := func(peer *Node) float64 { return r.spentMs[peer] }
	return slices.ContainsFunc(probes, func(n *Node) bool { return r.sumOverRun(n, spent) >= r.RunMs })
}

// result evaluates a node once. That of nil is empty.
func (r *run) result(n *Node) result {
	if known, found := r.results[n]; found || n == nil {
		return known
	}
	r.results[n] = result{status: monitoring.Unknown} // what a cycle reads
	out := r.evaluate(n)
	if r.onAgent {
		out.summary = redact(out.summary)
		if text, isText := out.value.(string); isText {
			out.value = redact(text)
		}
	}
	r.results[n] = out
	return out
}

func (r *run) evaluate(n *Node) result {
	switch {
	case n.IsProbe():
		return r.observation(n)
	case !r.onAgent && !r.serverResolves(n, r.situation.Target):
		return result{status: monitoring.Unknown}
	case n.IsSignal():
		return r.serverSignal(n)
	case n.Kind == ExtractField:
		return r.extract(n)
	case n.Kind == ThresholdAssert:
		return r.threshold(n)
	case n.Kind == DecisionTable:
		return r.decide(n)
	}
	return r.output(n)
}

// parents come in the order of their IDs on the agent, and of their edges on the server.
func (r *run) parents(n *Node) []*Node {
	var parents []*Node
	for _, e := range n.In {
		parents = append(parents, e.From)
	}
	if r.onAgent {
		slices.SortFunc(parents, func(x, y *Node) int { return cmp.Compare(x.ID.Value, y.ID.Value) })
	}
	return parents
}

// parent is the first parent; nil for none.
func (r *run) parent(n *Node) *Node {
	if len(n.In) == 0 {
		return nil
	}
	return r.parents(n)[0]
}

// output is the server's first parent, or the agent's worst.
func (r *run) output(n *Node) result {
	out := result{status: monitoring.Unknown}
	if r.onAgent {
		out.status = monitoring.Healthy
	}
	for i, parent := range r.parents(n) {
		got := r.result(parent)
		if i == 0 || r.onAgent && got.status.Rank() > out.status.Rank() {
			out = got
		}
	}
	out.verdict = cmp.Or(n.Verdicts[out.status], out.verdict, string(out.status))
	if n.Template.IsKnown() {
		words := monitoring.Object{"status": string(out.status), "verdict": out.verdict}
		out.summary, _ = filler{check: r.Check, onAgent: r.onAgent, target: r.situation.Target, extra: words}.fill(n.Template.Value)
	}
	return out
}

// filled is an argument as the evaluator sees it. The agent fills in none, and to the server a lone placeholder keeps its type.
func (r *run) filled(argument value) value {
	template, isText := argument.(string)
	if r.onAgent || !isText {
		return argument
	}
	server := filler{check: r.Check, target: r.situation.Target}
	if found := Placeholders(template); len(found) == 1 && !found[0].AgentOnly && WithoutPlaceholders(template, "") == "" {
		return server.lookUp(found[0])
	}
	filled, _ := server.fill(template)
	return filled
}
