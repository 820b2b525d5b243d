package findings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

func (l *checkLinter) probes() {
	probes := l.Probes()
	if len(probes) > 0 && l.Target.Mode == graph.Devices {
		l.report(ProbeOverDevices, probes[0].Config, "A probe over devices stops every probe",
			"Once scope_query matches a device, the server fails to prepare any check for any agent, and all verdicts freeze. "+
				"Declare one check for each device, with for_each over the rows of a serviceradar_query.")
	}
	for _, n := range probes {
		if n.Agent.IsNull() && l.probesNeedAgents() {
			l.report(NoAgent, n.Config, "Probe names no agent",
				"It runs on every agent, and they all overwrite one verdict, which flaps if any of them cannot reach the target. Set agent_id.")
		}
		l.number(n.TimeoutMs)
		l.number(n.Port)
		l.number(n.MinDays)
		for _, request := range n.Requests.Items {
			l.expectedRedirect(n, request)
			l.request(request)
		}
		switch n.Kind {
		case graph.DNSLookup:
			l.lookup(n)
		case graph.HTTPJourney:
			l.ignoredInJourney(n)
		}
	}
}

// probesNeedAgents is false where a probe may get its agent from its target, or from the one other probe that names any.
func (l *checkLinter) probesNeedAgents() bool {
	named, unknown := l.ProbeAgents()
	mayInherit := l.Evaluator != graph.OnServer && (len(named)+unknown > 0 || !l.KindsAreKnown())
	return !mayInherit && l.Target.Mode != graph.Devices && l.Target.Mode != ""
}

func (l *checkLinter) number(given monitoring.Open) {
	text := given.Text()
	if text == "" || graph.HasPlaceholder(text) {
		return
	}
	if _, err := strconv.ParseFloat(text, 64); err != nil {
		l.report(IgnoredArgument, given.At, given.At.Name()+" is not a number",
			"The agent cannot read it, and acts as if it were not set. Write a plain number, without a unit.")
	}
}

func (l *checkLinter) request(request graph.Request) {
	for _, status := range request.Statuses.Items {
		if status.IsKnown() && !graph.IsHTTPStatus(status.Value) {
			l.report(NeverAnswers, status.At, fmt.Sprintf("No answer has the status %d", status.Value),
				"Terraform subtracts in 401-403. List each status, or write range(401, 404).")
		}
	}
	for _, header := range request.Headers.Entries {
		if strings.EqualFold(header.Key, "host") {
			l.report(IgnoredArgument, header.Value.At, "A Host header is ignored", "The agent sends the URL's host. Put the name in the URL.")
		}
	}
}

func (l *checkLinter) expectedRedirect(n *graph.Node, request graph.Request) {
	isFinal := func(status monitoring.Int) bool { return !graph.IsRedirect(status.Value) }
	expectsOnlyRedirects := len(request.Statuses.Items) > 0 && !slices.ContainsFunc(request.Statuses.Items, isFinal)
	follows := n.FollowRedirects.IsNull() || n.FollowRedirects.Value
	if !expectsOnlyRedirects || !follows {
		return
	}
	remedy := "Set follow_redirects = false."
	if n.Kind == graph.HTTPJourney {
		remedy = "A journey always follows redirects: expect the last status, or use an http_request with follow_redirects = false."
	}
	l.report(NeverAnswers.AsWarning(), request.Statuses.At, "Expected redirect is followed",
		"The probe sees the status at the end of the redirect, so it is always down. "+remedy)
}

func (l *checkLinter) lookup(n *graph.Node) {
	nameserver := n.Host
	port, hasPort := l.Target.Port.Number()
	switch {
	case nameserver.IsNull() && l.Target.Host.IsKnown():
		l.report(NoNameserver, n.Config, "DNS lookup names no nameserver", "The agent never uses its system resolver, and asks the target's host. "+
			`Set nameserver, to "{{target.host}}" if the target is the one to ask.`)
	case hasPort && port != 53 && nameserver.IsKnown() && !strings.Contains(nameserver.Value, ":"):
		l.report(NoNameserver, nameserver.At, "DNS lookup takes the target's port",
			"It asks on target_binding.port, not on 53. Write nameserver as HOST:53.")
	}
}

func (l *checkLinter) ignoredInJourney(n *graph.Node) {
	if n.JourneySlot.IsKnown() {
		l.report(IgnoredArgument, n.JourneySlot.At, "A journey's own credential_slot is ignored",
			"Its steps are sent without the credential. Move credential_slot to each step that needs it.")
	}
	if n.TimeoutMs.IsKnown() {
		l.report(IgnoredArgument, n.TimeoutMs.At, "A journey's timeout_ms is ignored",
			"The agent does not read it. Remove it, and set schedule.timeout_seconds.")
	}
	for _, step := range n.Requests.Items {
		isEmpty := slices.Contains([]string{"[]", "{}"}, monitoring.AsText(step.Assertions.Value))
		if step.Assertions.IsKnown() && !isEmpty {
			l.report(IgnoredArgument, step.Assertions.At, "A step's assertions are never read", "The step passes whatever the body says. "+
				"Use expected_statuses, or an http_request followed by an extract_field and a threshold_assert.")
		}
		if _, hasUnnamed := step.Variables()[""]; hasUnnamed {
			l.report(IgnoredArgument, step.Extract.At, "Extraction has no name", "The agent skips an entry without a name, "+
				`and a step that uses its variable fails. Write { name = "id", from = "json_path", path = "$.id" }.`)
		}
	}
}
