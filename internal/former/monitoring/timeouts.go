package monitoring

import (
	"cmp"
	"math"
	"strings"
)

const (
	// usableShare leaves a sixth of a run as margin.
	usableShare = 5.0 / 6
	// shortestTimeoutMs is the least that a sound target is given.
	shortestTimeoutMs = 1000
	targetsInARun     = 100
)

// Timeout is how long a probe waits: the whole run, unless it gives a number. A journey ignores its own.
func (c *Check) Timeout(n *Node) float64 {
	if ms, ok := number(n.TimeoutMs); ok && ms > 0 && n.Kind != HTTPJourney {
		return ms
	}
	return c.RunMs
}

// total adds up a time over the run that a probe is in. Targets and probes go in turn, and TLS and DNS can wait twice.
func (c *Check) total(n *Node, ms func(*Node) float64) (sum float64) {
	for _, peer := range c.Probes() {
		switch {
		case peer.Agent != n.Agent && peer.Agent != "" && n.Agent != "":
		case peer.Kind == TLSHandshake || peer.Kind == DNSLookup:
			sum += 2 * ms(peer)
		default:
			sum += ms(peer)
		}
	}
	if c.Mode == ServiceTargets {
		sum *= float64(min(max(len(c.TargetIDs), 1), targetsInARun))
	}
	return sum
}

// budget adds up the run with each timeout that is left out at a value. Journeys, which nothing can bound, do not count.
func (c *Check) budget(n *Node, leftOut func(*Node) float64) float64 {
	return c.total(n, func(peer *Node) float64 {
		if peer.Kind == HTTPJourney {
			return 0
		} else if peer.TimeoutMs == nil {
			return leftOut(peer)
		}
		return c.Timeout(peer)
	})
}

func always(ms float64) func(*Node) float64 { return func(*Node) float64 { return ms } }

// Fit is the timeout that lets a probe which has none give a verdict when every target hangs. It reports false when
// that would be too short for a sound target, and for any other node.
func (c *Check) Fit(n *Node) (ms int64, ok bool) {
	if !n.Kind.IsProbe() || n.Kind == HTTPJourney || n.TimeoutMs != nil {
		return 0, false
	}
	fixed := c.budget(n, always(0))
	ms = int64((c.RunMs*usableShare-fixed)/(c.budget(n, always(1))-fixed) + 1e-6)
	return ms, float64(ms) >= c.shortest(n)
}

// shortest is the least timeout under which a probe's latency limits can still be passed.
func (c *Check) shortest(n *Node) float64 {
	least := float64(shortestTimeoutMs)
	for _, child := range c.Children(n) {
		for _, limit := range []*Condition{child.Warn, child.Crit} {
			if limit != nil && child.ReadsLatency(n) && strings.HasPrefix(limit.Op, ">") {
				ms, _ := number(c.onServer(text(limit.Value)))
				least = max(least, ms+1)
			}
		}
	}
	return least
}

// ReadsLatency reports a threshold that compares how long a probe took.
func (n *Node) ReadsLatency(probe *Node) bool {
	return n.Field == "latency_ms" || strings.HasPrefix(n.Field, "timings.") || probe.Kind == TCPConnect && cmp.Or(n.Field, "value") == "value"
}

// Overruns reports whether the run that a probe is in can pass its margin, and the deadline in seconds that it needs.
func (c *Check) Overruns(n *Node) (seconds int64, overruns bool) {
	longest := 0.0
	for _, peer := range c.Probes() {
		if peer.TimeoutMs == nil {
			longest = max(longest, c.shortest(peer))
		}
	}
	return int64(math.Ceil(c.budget(n, always(longest))/usableShare/1000 - 1e-6)), c.budget(n, always(c.RunMs)) > c.RunMs*usableShare+1e-6
}
