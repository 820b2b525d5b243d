package graph

import (
	"math"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

const (
	// usableShare leaves a sixth of a run as margin.
	usableShare = 5.0 / 6
	// shortestTimeoutMs is the least that a sound target is given.
	shortestTimeoutMs = 1000
	targetsInARun     = 100
	// rounding keeps a quotient that is whole on paper from falling just short.
	rounding = 1e-6
)

// TimedProbes returns the probes that heed a timeout of their own, which a journey does not.
func (c *Check) TimedProbes() []*Node {
	return c.NodesOf(HTTPRequest, TCPConnect, TLSHandshake, DNSLookup)
}

// Timeout is how long a probe waits: the whole run, unless it gives a number.
func (c *Check) Timeout(n *Node) float64 {
	ms, isNumber := monitoring.AsNumber(n.TimeoutMs.Value)
	if isNumber && ms > 0 && n.Kind != HTTPJourney {
		return ms
	}
	return c.RunMs
}

// FitTimeouts gives each probe that has no timeout the longest that still lets the run report when every target hangs.
// The agent's own default is the whole run, and a run that takes all of its time reports nothing. A probe keeps none if
// its share would be too short for a sound target.
func (c *Check) FitTimeouts() {
	fitted := map[*Node]float64{}
	for _, n := range c.TimedProbes() {
		if !n.TimeoutMs.IsNull() {
			continue
		}
		fixed := c.longestRun(n, 0)
		waits := c.longestRun(n, 1) - fixed
		share := math.Floor((c.RunMs*usableShare-fixed)/waits + rounding)
		if share >= c.shortestTimeout(n) {
			fitted[n] = share
		}
	}
	for n, ms := range fitted {
		n.deriveTimeout(ms)
	}
}

// AssumeAgentTimeouts spells out what the agent takes a missing timeout for, so that a plan can show its change.
func (c *Check) AssumeAgentTimeouts() {
	for _, n := range c.TimedProbes() {
		if n.TimeoutMs.IsNull() {
			n.deriveTimeout(c.RunMs)
		}
	}
}

func (n *Node) deriveTimeout(ms float64) {
	n.TimeoutMs = monitoring.DerivedOpen(n.Config, ms)
	n.TimeoutIsDerived = true
}

// Overruns reports whether the run that a probe is in can pass its margin, and the deadline in seconds that it needs.
func (c *Check) Overruns(n *Node) (seconds int64, overruns bool) {
	needed := 0.0
	for _, peer := range c.Probes() {
		if peer.TimeoutMs.Value == nil {
			needed = max(needed, c.shortestTimeout(peer))
		}
	}
	seconds = int64(math.Ceil(c.longestRun(n, needed)/usableShare/1000 - rounding))
	return seconds, c.longestRun(n, c.RunMs) > c.RunMs*usableShare+rounding
}

// longestRun is how long the run that a probe is in takes when every target hangs, with leftOut for each missing timeout.
// Journeys, which nothing can bound, do not count.
func (c *Check) longestRun(n *Node, leftOut float64) float64 {
	return c.sumOverRun(n, func(peer *Node) float64 {
		switch {
		case peer.Kind == HTTPJourney:
			return 0
		case peer.TimeoutMs.Value == nil:
			return leftOut
		}
		return c.Timeout(peer)
	})
}

// sumOverRun adds up a wait over the run that a probe is in. Targets and probes go in turn, and TLS and DNS can wait twice.
func (c *Check) sumOverRun(n *Node, wait func(*Node) float64) float64 {
	sum := 0.0
	for _, peer := range c.Probes() {
		onAnotherAgent := peer.Agent.Value != n.Agent.Value && peer.Agent.IsKnown() && n.Agent.IsKnown()
		switch {
		case onAnotherAgent:
		case peer.Is(TLSHandshake, DNSLookup):
			sum += 2 * wait(peer)
		default:
			sum += wait(peer)
		}
	}
	if c.Target.Mode == ServiceTargets {
		targets := min(max(len(c.Target.TargetIDs.Items), 1), targetsInARun)
		sum *= float64(targets)
	}
	return sum
}

// shortestTimeout is the least under which a probe's latency limits can still be passed.
func (c *Check) shortestTimeout(n *Node) float64 {
	least := float64(shortestTimeoutMs)
	for _, e := range n.Out {
		for _, condition := range e.To.Conditions() {
			if e.To.readsLatencyOf(n) && strings.HasPrefix(condition.Op.Value, ">") {
				ms, _ := monitoring.AsNumber(c.fillOnServer(monitoring.AsText(condition.Operand.Value)))
				least = max(least, ms+1)
			}
		}
	}
	return least
}

// readsLatencyOf reports a threshold that compares how long a probe took.
func (t Threshold) readsLatencyOf(probe *Node) bool {
	field := t.ComparedField()
	return field == "latency_ms" || strings.HasPrefix(field, "timings.") || probe.Kind == TCPConnect && field == "value"
}
