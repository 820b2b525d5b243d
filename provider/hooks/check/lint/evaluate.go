package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/declared"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
)

// CanEvaluate reports whether all that a check's verdict hangs on is known.
func CanEvaluate(values family.Record) bool {
	c := views.DeclarativeCheckOf(values)
	return namesIn(c.CredentialBindings(), views.CheckBinding.Slot).complete && !slices.ContainsFunc([]family.View{
		c.Nodes().View, c.Edges().View, c.Inputs().View, c.ParameterOverrides().View, c.TargetBinding().View, c.Schedule().View,
	}, func(v family.View) bool { return !v.IsFullyKnown() })
}

// evaluate finds what only running the graph shows.
func (c *check) evaluate(proven bool) {
	if !c.wired || slices.ContainsFunc(c.nodesOf(journey), func(n *node) bool { return n.requests() == nil }) || !CanEvaluate(c.Record()) || !c.AlertPolicy().IsFullyKnown() {
		return
	}
	graph := declared.Check(c.Record())
	c.aims(graph)
	c.hangs(graph)
	c.unreachableLimits(graph)
	if proven || c.mode() == srqlDevices && len(graph.Probes()) > 0 {
		return
	}
	explained := slices.ContainsFunc(c.findings, func(f findings.Finding) bool { return f.Level == findings.Error && f.Code != findings.NoVerdictOnHang })
	neverHealthy := graph.NeverHealthy()
	if isInverted := c.outages(graph, neverHealthy); neverHealthy && !isInverted && !explained {
		sound, _ := graph.Evaluate(monitoring.Situation{Conditions: monitoring.Conditions{Body: new("")}})
		c.report(findings.NeverHealthy, c.Nodes(), "No answer makes the check healthy", fmt.Sprintf(
			"With a sound target this check is %s, and no other answer makes it healthy. Try the graph with provider::serviceradar::verdict().", sound.Status))
	}
	c.unseenBody(graph)
	for _, n := range c.nodesOf(kinds.TLSHandshake()) {
		given := n.TLSHandshake().MinDaysRemaining()
		if least, isSet := given.Number(); isSet && least >= 1 && statusIn(graph, monitoring.Conditions{DaysRemaining: new(least - 0.5)}) == monitoring.Healthy {
			c.report(findings.IgnoredArgument, given, "min_days_remaining has no effect", "It sets the probe's status, which a threshold ignores. Put a crit on the field leaf_days_remaining.")
		}
	}
}

// statusIn is "" where the verdict hangs on a body.
func statusIn(graph *monitoring.Check, met monitoring.Conditions) monitoring.Status {
	verdict, _ := graph.Evaluate(monitoring.Situation{Conditions: met})
	return verdict.Status
}

func (c *check) aims(graph *monitoring.Check) {
	for _, probe := range graph.Probes() {
		for i, aim := range graph.Aims(probe) {
			n := c.node(probe.ID)
			keys := []family.Text{n.TCPConnect().Host(), n.TLSHandshake().Host(), n.DNSLookup().Nameserver()}
			if aim.InName {
				keys = []family.Text{n.DNSLookup().Hostname(), n.DNSLookup().Host()}
			} else if requests := n.requests(); i < len(requests) {
				keys = []family.Text{requests[i].URL()}
			}
			var at family.Viewer = n.config
			if given := slices.IndexFunc(keys, family.Text.IsKnown); given >= 0 {
				at = keys[given]
			}
			if aim.Flaw != "" && aim.Fate == monitoring.Dropped {
				c.report(findings.DroppedTarget, at, "The server drops this target", "It says so only in its log, and the check never gets a verdict. "+aim.Flaw)
			} else if aim.Flaw != "" {
				c.report(findings.NeverAnswers, at, "The probe can never succeed", "It is down on every run. "+aim.Flaw)
			}
		}
	}
}

const longestRunSeconds = 300

func (c *check) hangs(graph *monitoring.Check) {
	const effect = "A run that passes schedule.timeout_seconds reports nothing, so the last verdict stays. "
	for _, n := range c.nodesOf(journey) {
		c.report(findings.NoVerdictOnHang.AsWarning(), n.config, "A journey that hangs gives no verdict", effect+
			"Nothing shortens a step's wait, so watch the same host with an http check too.")
	}
	for _, probe := range graph.Probes() {
		if seconds, overruns := graph.Overruns(probe); overruns && probe.Kind != monitoring.HTTPJourney {
			remedy := fmt.Sprintf("Set schedule.timeout_seconds = %d or more", seconds)
			if seconds > longestRunSeconds {
				remedy = fmt.Sprintf("That needs timeout_seconds = %d, and the most is %d. Split the check", seconds, longestRunSeconds)
			}
			c.report(findings.NoVerdictOnHang, c.node(probe.ID).config, "A target that hangs gives no verdict", effect+"Targets and probes wait in turn, "+
				"TLS and DNS twice, and a sixth of the run is margin. "+remedy+". A timeout_ms that is left out is made to fit, if that leaves 1 s and its latency limits.")
			return
		}
	}
}

func (c *check) unreachableLimits(graph *monitoring.Check) {
	for _, n := range c.nodesOf(threshold) {
		judge := graph.Node(n.id)
		for i, written := range []views.CheckCondition{n.ThresholdAssert().Warn(), n.ThresholdAssert().Crit()} {
			if why := graph.Unreachable(judge, []*monitoring.Condition{judge.Warn, judge.Crit}[i]); why != "" {
				c.report(findings.UnreachableLimit, written, "Nothing can reach the "+written.Attribute().Name+" limit", why)
			}
		}
	}
}

// unseenBody looks for a graph that reads a body, and passes one of which it can see nothing.
func (c *check) unseenBody(graph *monitoring.Check) {
	requests, long := c.nodesOf(request), strings.Repeat("~", 2*monitoring.BodySeen)
	if len(requests) > 0 && statusIn(graph, monitoring.Conditions{}) == "" && statusIn(graph, monitoring.Conditions{Body: &long}) == monitoring.Healthy {
		c.report(findings.TruncatedBody, requests[0].config, "A long body passes unread", "A probe keeps only the first 1024 bytes of a body. Text past them is not found, "+
			"and nor is any JSON value of a longer body, and this check is then healthy. Test for text that must be there, near the start, and give an extraction no default.")
	}
}
