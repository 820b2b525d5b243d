package lint

import (
	"fmt"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
)

// outage is one way for a target to fail.
type outage struct {
	words string
	kinds []monitoring.Kind // the probes that notice it; nil for all
	met   monitoring.Conditions
	// likeRefusal says that a probe's signal is that of a refused connection, so one finding does for both.
	likeRefusal bool
}

var refusal = monitoring.Conditions{Failure: monitoring.Refused}

func outagesOf(graph *monitoring.Check) []outage {
	serverError := 500
	for slices.ContainsFunc(graph.Probes(), func(n *monitoring.Node) bool {
		return slices.ContainsFunc(n.Requests, func(q monitoring.Request) bool { return q.Expects(int64(serverError)) })
	}) {
		serverError++
	}
	return []outage{
		{"refuses connections", nil, refusal, false},
		{"hangs", nil, monitoring.Conditions{Failure: monitoring.Timeout}, true},
		{fmt.Sprint("answers ", serverError), []monitoring.Kind{monitoring.HTTPRequest, monitoring.HTTPJourney}, monitoring.Conditions{StatusCode: new(float64(serverError))}, false},
		{"does not exist", []monitoring.Kind{monitoring.DNSLookup}, monitoring.Conditions{Rcode: new(3.0)}, false},
		{"has an expired certificate", []monitoring.Kind{monitoring.TLSHandshake}, monitoring.Conditions{DaysRemaining: new(-1.0)}, true},
	}
}

// outages reports each that would raise no alert, and returns whether any leaves the check healthy.
func (c *check) outages(graph *monitoring.Check, neverHealthy bool) (staysHealthy bool) {
	var whenRefused monitoring.Status
	for i, o := range outagesOf(graph) {
		status, hit := o.statusOf(graph)
		if i == 0 {
			whenRefused = status
		}
		code := findings.StaysHealthy
		switch {
		case len(hit) == 0, o.likeRefusal && status == whenRefused:
			continue
		case status == monitoring.Healthy:
			staysHealthy = true
		case status == monitoring.Unknown && !neverHealthy && !slices.Contains(family.Values(c.AlertPolicy().OpenOnStatuses()), string(status)):
			code = findings.OutageIsUnknown
		default:
			continue
		}
		if aim := graph.Aims(hit[0])[0]; aim.Fate != monitoring.Dropped {
			c.report(code, c.node(hit[0].ID).config, fmt.Sprintf("The check is %s when its target %s", status, o.words), fmt.Sprintf(
				"When %s %s, this check is %s. That raises no alert. Add this node, with an edge to it from %q, and one from it to an alert_output of its own:\n\n%s",
				subject(hit[0], aim, o), o.words, status, hit[0].ID, fmt.Sprintf(statusTable, hit[0].ID)))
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

func subject(n *monitoring.Node, aim monitoring.Aim, o outage) string {
	if o.met.Rcode != nil {
		return n.Name
	}
	return aim.Host
}

// statusOf also returns the probes that the outage hits. A graph may forgive those while another host answers, as one
// over replicas does, and is then judged with the others down too.
func (o outage) statusOf(graph *monitoring.Check) (_ monitoring.Status, hit []*monitoring.Node) {
	hit = slices.DeleteFunc(graph.Probes(), func(n *monitoring.Node) bool { return o.kinds != nil && !slices.Contains(o.kinds, n.Kind) })
	status := func(met, others monitoring.Conditions) monitoring.Status {
		s := monitoring.Situation{Nodes: map[string]monitoring.Conditions{}}
		for _, n := range graph.Probes() {
			if s.Nodes[n.ID] = others; slices.Contains(hit, n) {
				s.Nodes[n.ID] = met
			}
		}
		verdict, err := graph.Evaluate(s)
		if err != nil { // the verdict hangs on the body, and an error page may well have none
			s.Body = new("")
			verdict, _ = graph.Evaluate(s)
		}
		return verdict.Status
	}
	if len(hit) == 0 {
		return "", nil
	}
	elsewhere := func(n *monitoring.Node) bool {
		return !slices.ContainsFunc(hit, func(failed *monitoring.Node) bool { return graph.Aims(failed)[0].Host == graph.Aims(n)[0].Host })
	}
	if slices.ContainsFunc(graph.Probes(), elsewhere) && status(refusal, monitoring.Conditions{}) == monitoring.Healthy {
		return status(o.met, refusal), hit
	}
	return status(o.met, monitoring.Conditions{}), hit
}
