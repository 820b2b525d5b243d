package findings

import (
	"fmt"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

// targetOutage is one way for a target to fail.
type targetOutage struct {
	words  string
	seenBy []graph.Kind
	met    graph.Conditions
	// likeRefusal says that a probe's signal is that of a refused connection, so one finding does for both.
	likeRefusal bool
}

var refusedConnection = targetOutage{words: "refuses connections", seenBy: graph.ProbeKinds, met: graph.Conditions{Failure: graph.Refused}}

func (l *checkLinter) targetOutages() []targetOutage {
	serverError := int64(500)
	for l.expectsStatus(serverError) {
		serverError++
	}
	return []targetOutage{
		refusedConnection,
		{words: "hangs", seenBy: graph.ProbeKinds, met: graph.Conditions{Failure: graph.Timeout}, likeRefusal: true},
		{
			words:  fmt.Sprint("answers ", serverError),
			seenBy: []graph.Kind{graph.HTTPRequest, graph.HTTPJourney},
			met:    graph.Conditions{StatusCode: new(float64(serverError))},
		},
		{words: "does not exist", seenBy: []graph.Kind{graph.DNSLookup}, met: graph.Conditions{Rcode: new(3.0)}},
		{
			words:       "has an expired certificate",
			seenBy:      []graph.Kind{graph.TLSHandshake},
			met:         graph.Conditions{DaysRemaining: new(-1.0)},
			likeRefusal: true,
		},
	}
}

func (l *checkLinter) expectsStatus(status int64) bool {
	for _, n := range l.Probes() {
		if slices.ContainsFunc(n.Requests.Items, func(request graph.Request) bool { return request.Expects(status) }) {
			return true
		}
	}
	return false
}

// outages reports each that would raise no alert, and returns whether any leaves the check healthy.
func (l *checkLinter) outages(neverHealthy bool) (staysHealthy bool) {
	var whenRefused monitoring.Status
	for _, outage := range l.targetOutages() {
		hit := l.NodesOf(outage.seenBy...)
		if len(hit) == 0 {
			continue
		}
		status := l.statusDuring(outage, hit)
		if outage.met.Failure == graph.Refused {
			whenRefused = status
		}
		switch {
		case outage.likeRefusal && status == whenRefused:
		case status == monitoring.Healthy:
			staysHealthy = true
			l.reportOutage(StaysHealthy, outage, hit[0], status)
		case status == monitoring.Unknown && !neverHealthy && !l.policyNames(monitoring.Unknown):
			l.reportOutage(OutageIsUnknown, outage, hit[0], status)
		}
	}
	return staysHealthy
}

// statusTable reads a probe's own status, which a threshold and an extraction ignore.
const statusTable = `  { id = "%[1]s-is-up", decision_table = {
    inputs = [{ key = "%[1]s", source_node_id = "%[1]s", field = "status" }]
    rules = [
      { match = { "%[1]s" = "down" }, status = "down", verdict = "down" },
      { match = {}, status = "healthy", verdict = "healthy" },
    ]
  } },`

func (l *checkLinter) reportOutage(code Code, outage targetOutage, probe *graph.Node, status monitoring.Status) {
	target := l.ProbeTargets(probe)[0]
	if target.Outcome == graph.Dropped {
		return
	}
	subject := target.Host
	if outage.met.Rcode != nil {
		subject = probe.Name.Value
	}
	l.report(code, probe.Config, fmt.Sprintf("The check is %s when its target %s", status, outage.words), fmt.Sprintf(
		"When %s %s, this check is %s. That raises no alert. "+
			"Add this node, with an edge to it from %q, and one from it to an alert_output of its own:\n\n%s",
		subject, outage.words, status, probe.ID.Value, fmt.Sprintf(statusTable, probe.ID.Value)))
}

// statusDuring judges an outage of some probes. A graph may forgive those while another host answers, as one over
// replicas does, and is then judged with the others down too.
func (l *checkLinter) statusDuring(outage targetOutage, hit []*graph.Node) monitoring.Status {
	sound := graph.Conditions{}
	if l.probesOtherHosts(hit) && l.statusWhen(hit, refusedConnection.met, sound) == monitoring.Healthy {
		return l.statusWhen(hit, outage.met, refusedConnection.met)
	}
	return l.statusWhen(hit, outage.met, sound)
}

func (l *checkLinter) probesOtherHosts(hit []*graph.Node) bool {
	hosts := map[string]bool{}
	for _, n := range hit {
		hosts[l.ProbeTargets(n)[0].Host] = true
	}
	return slices.ContainsFunc(l.Probes(), func(n *graph.Node) bool { return !hosts[l.ProbeTargets(n)[0].Host] })
}

// statusWhen is the check's status when some probes meet one thing, and the rest another.
func (l *checkLinter) statusWhen(hit []*graph.Node, met, restMeet graph.Conditions) monitoring.Status {
	situation := graph.Situation{Nodes: map[string]graph.Conditions{}}
	for _, n := range l.Probes() {
		situation.Nodes[n.ID.Value] = restMeet
	}
	for _, n := range hit {
		situation.Nodes[n.ID.Value] = met
	}
	verdict, err := l.simulator.Evaluate(situation)
	if err != nil { // the verdict hangs on the body, and an error page may well have none
		situation.Body = new("")
		verdict, _ = l.simulator.Evaluate(situation)
	}
	return verdict.Status
}
