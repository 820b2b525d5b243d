package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

const longestRunSeconds = 300

// evaluate finds what only running the graph shows.
func (l *checkLinter) evaluate() {
	hasNoSteps := func(n *graph.Node) bool { return len(n.Requests.Items) == 0 }
	if !l.IsWired || !l.IsComplete || !monitoring.IsFullyKnown(l.Alerting.OpenOn) || slices.ContainsFunc(l.NodesOf(graph.HTTPJourney), hasNoSteps) {
		return
	}
	l.probeTargets()
	l.hangs()
	l.unreachableLimits()

	// A shorthand's graph is tested against every outage, and a probe over devices never runs.
	if l.Shorthand != nil || l.Target.Mode == graph.Devices && len(l.Probes()) > 0 {
		return
	}
	isExplained := slices.ContainsFunc(l.found, func(f Finding) bool { return f.Level == Error && f.Code != NoVerdictOnHang })
	l.simulator = l.Simulator()
	neverHealthy := l.simulator.NeverHealthy
	isInverted := l.outages(neverHealthy)
	if neverHealthy && !isInverted && !isExplained {
		l.report(NeverHealthy, l.Nodes.At, "No answer makes the check healthy", fmt.Sprintf("With a sound target this check is %s, "+
			"and no other answer makes it healthy. Try the graph with provider::serviceradar::verdict().", l.statusIn(graph.Conditions{Body: new("")})))
	}
	l.unseenBody()
	l.ignoredMinDays()
}

// statusIn is "" where the verdict hangs on a body.
func (l *checkLinter) statusIn(met graph.Conditions) monitoring.Status {
	verdict, _ := l.simulator.Evaluate(graph.Situation{Conditions: met})
	return verdict.Status
}

func (l *checkLinter) probeTargets() {
	for _, n := range l.Probes() {
		for _, target := range l.ProbeTargets(n) {
			switch {
			case target.Problem == "":
			case target.Outcome == graph.Dropped:
				l.report(DroppedTarget, target.ProblemAt, "The server drops this target",
					"It says so only in its log, and the check never gets a verdict. "+target.Problem)
			default:
				l.report(NeverAnswers, target.ProblemAt, "The probe can never succeed", "It is down on every run. "+target.Problem)
			}
		}
	}
}

func (l *checkLinter) hangs() {
	const effect = "A run that passes schedule.timeout_seconds reports nothing, so the last verdict stays. "
	for _, n := range l.NodesOf(graph.HTTPJourney) {
		l.report(NoVerdictOnHang.AsWarning(), n.Config, "A journey that hangs gives no verdict",
			effect+"Nothing shortens a step's wait, so watch the same host with an http check too.")
	}
	for _, n := range l.TimedProbes() {
		seconds, overruns := l.Overruns(n)
		if !overruns {
			continue
		}
		remedy := fmt.Sprintf("Set schedule.timeout_seconds = %d or more", seconds)
		if seconds > longestRunSeconds {
			remedy = fmt.Sprintf("That needs timeout_seconds = %d, and the most is %d. Split the check", seconds, longestRunSeconds)
		}
		l.report(NoVerdictOnHang, n.Config, "A target that hangs gives no verdict",
			effect+"Targets and probes wait in turn, TLS and DNS twice, and a sixth of the run is margin. "+remedy+
				". A timeout_ms that is left out is made to fit, if that leaves 1 s and its latency limits.")
		return
	}
}

func (l *checkLinter) unreachableLimits() {
	for _, n := range l.NodesOf(graph.ThresholdAssert) {
		l.unreachableLimit(n, "warn", n.Warn)
		l.unreachableLimit(n, "crit", n.Crit)
	}
}

func (l *checkLinter) unreachableLimit(n *graph.Node, name string, condition graph.Condition) {
	why := l.WhyUnreachable(n, condition)
	if why == "" {
		return
	}
	code := UnreachableLimit.AsWarning()
	if l.IsOnlyWayDown(n, condition) {
		code = UnreachableLimit
		why += " Nothing else makes this check down, so it never is."
	}
	l.report(code, condition.At, "Nothing can reach the "+name+" limit", why)
}

// unseenBody looks for a graph that reads a body, and passes one of which it can see nothing.
func (l *checkLinter) unseenBody() {
	requests := l.NodesOf(graph.HTTPRequest)
	if len(requests) == 0 || l.statusIn(graph.Conditions{}) != "" {
		return
	}
	long := strings.Repeat("~", 2*graph.BodySeen)
	if l.statusIn(graph.Conditions{Body: &long}) == monitoring.Healthy {
		l.report(TruncatedBody, requests[0].Config, "A long body passes unread", "A probe keeps only the first 1024 bytes of a body. "+
			"Text past them is not found, and nor is any JSON value of a longer body, and this check is then healthy. "+
			"Test for text that must be there, near the start, and give an extraction no default.")
	}
}

func (l *checkLinter) ignoredMinDays() {
	for _, n := range l.NodesOf(graph.TLSHandshake) {
		least, _ := n.MinDays.Number()
		if least >= 1 && l.statusIn(graph.Conditions{DaysRemaining: new(least - 0.5)}) == monitoring.Healthy {
			l.report(IgnoredArgument, n.MinDays.At, "min_days_remaining has no effect",
				"It sets the probe's status, which a threshold ignores. Put a crit on the field leaf_days_remaining.")
		}
	}
}
