package lint

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/declared"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
)

// IsRedirect reports a status that a probe follows.
func IsRedirect(status int64) bool { return slices.Contains([]int64{301, 302, 303, 307, 308}, status) }

func (c *check) probes() {
	named, unknown := c.agents()
	// In a graph of probes only that names one agent, every probe runs there.
	mayInherit := c.evaluator != onServer && (len(named)+unknown > 0 || !c.kindsKnown())
	for _, n := range c.nodesOf(probeKinds...) {
		if c.mode() == srqlDevices && n == c.nodesOf(probeKinds...)[0] {
			c.report(findings.ProbeOverDevices, n.config, "A probe over devices stops every probe", "Once scope_query matches a device, the server fails to prepare "+
				"any check for any agent, and all verdicts freeze. Declare one check for each device, with for_each over the rows of a serviceradar_query.")
		}
		if n.probe().AgentID().IsNull() && !mayInherit && c.mode() != srqlDevices && c.mode() != "" {
			c.report(findings.NoAgent, n.config, "Probe names no agent", "It runs on every agent, and they all overwrite one verdict, which flaps if any of them cannot reach the target. Set agent_id.")
		}
		for _, given := range []family.Text{n.probe().TimeoutMs(), n.TCPConnect().Port(), n.TLSHandshake().Port(), n.TLSHandshake().MinDaysRemaining()} {
			if _, err := strconv.ParseFloat(given.Text(), 64); given.Text() != "" && err != nil && !placeholderPattern.MatchString(given.Text()) {
				c.report(findings.IgnoredArgument, given, given.Attribute().Name+" is not a number", "The agent cannot read it, and acts as if it were not set. Write a plain number, without a unit.")
			}
		}
		for _, each := range n.requests() {
			c.expectedRedirect(n, each)
			c.request(each)
		}
		if n.is(lookup) {
			c.lookup(n)
		} else if n.is(journey) {
			c.ignoredInJourney(n)
		}
	}
}

func (c *check) request(sent sender) {
	for _, status := range sent.ExpectedStatuses().All() {
		if status.IsKnown() && !monitoring.IsHTTPStatus(status.Value()) {
			c.report(findings.NeverAnswers, status, fmt.Sprintf("No answer has the status %d", status.Value()), "Terraform subtracts in 401-403. List each status, or write range(401, 404).")
		}
	}
	for name, value := range sent.Headers().All() {
		if strings.EqualFold(name, "host") {
			c.report(findings.IgnoredArgument, value, "A Host header is ignored", "The agent sends the URL's host. Put the name in the URL.")
		}
	}
}

func (c *check) expectedRedirect(n *node, sent sender) {
	expected, follows := sent.ExpectedStatuses(), n.HTTPRequest().FollowRedirects()
	other := func(status family.Int) bool { return !IsRedirect(status.Value()) }
	if len(expected.All()) == 0 || slices.ContainsFunc(expected.All(), other) || follows.IsUnknown() || follows.Sent() == false {
		return
	}
	remedy := "Set follow_redirects = false."
	if n.is(journey) {
		remedy = "A journey always follows redirects: expect the last status, or use an http_request with follow_redirects = false."
	}
	c.report(findings.NeverAnswers.AsWarning(), expected, "Expected redirect is followed", "The probe sees the status at the end of the redirect, so it is always down. "+remedy)
}

func (c *check) lookup(n *node) {
	binding := c.TargetBinding()
	if nameserver := n.DNSLookup().Nameserver(); nameserver.IsNull() && binding.Host().IsKnown() {
		c.report(findings.NoNameserver, n.config, "DNS lookup names no nameserver", "The agent never uses its system resolver, and asks the target's host. "+
			`Set nameserver, to "{{target.host}}" if the target is the one to ask.`)
	} else if port, isSet := binding.Port().Number(); isSet && port != 53 && nameserver.IsKnown() && !strings.Contains(nameserver.Value(), ":") {
		c.report(findings.NoNameserver, nameserver, "DNS lookup takes the target's port", "It asks on target_binding.port, not on 53. Write nameserver as HOST:53.")
	}
}

func (c *check) ignoredInJourney(n *node) {
	if slot := n.HTTPJourney().CredentialSlot(); slot.IsKnown() {
		c.report(findings.IgnoredArgument, slot, "A journey's own credential_slot is ignored", "Its steps are sent without the credential. Move credential_slot to each step that needs it.")
	}
	if timeout := n.HTTPJourney().TimeoutMs(); timeout.IsKnown() {
		c.report(findings.IgnoredArgument, timeout, "A journey's timeout_ms is ignored", "The agent does not read it. Remove it, and set schedule.timeout_seconds.")
	}
	for _, step := range n.HTTPJourney().Steps().All() {
		if assertions := step.Assertions(); assertions.IsKnown() && !slices.Contains([]string{"[]", "{}"}, assertions.Value()) {
			c.report(findings.IgnoredArgument, assertions, "A step's assertions are never read", "The step passes whatever the body says. Use expected_statuses, or an http_request followed by an extract_field and a threshold_assert.")
		}
		if slices.Contains(extractedBy(step), "") {
			c.report(findings.IgnoredArgument, step.Extract(), "Extraction has no name", `The agent skips an entry without a name, and a step that uses its variable fails. Write { name = "id", from = "json_path", path = "$.id" }.`)
		}
	}
}

// extractedBy returns the variables that a step sets, with "" for an entry that names none.
func extractedBy(step views.CheckStep) []string {
	return slices.Sorted(maps.Keys(declared.Extractions(step)))
}
