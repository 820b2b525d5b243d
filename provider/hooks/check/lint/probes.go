package lint

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

var recordTypes = []string{"A", "AAAA", "CNAME", "MX", "NS", "PTR", "TXT"}

// IsRedirect reports a status that a probe follows.
func IsRedirect(status int64) bool { return slices.Contains([]int64{301, 302, 303, 307, 308}, status) }

func (c *check) probes() {
	named, unknown := c.agents()
	// In a graph of probes only that names one agent, every probe runs there.
	mayInherit := c.evaluator != onServer && (len(named)+unknown > 0 || !c.kindsKnown())
	for _, n := range c.nodesOf(probeKinds...) {
		if n.probe().AgentID().IsNull() && !mayInherit && c.mode() != srqlDevices && c.mode() != "" {
			c.warn(n.config, "Probe names no agent", "It runs on every agent, and they all overwrite one verdict, which flaps if any of them cannot reach the target. Set agent_id.")
		}
		for _, given := range []family.Text{n.probe().TimeoutMs(), n.TCPConnect().Port(), n.TLSHandshake().Port(), n.TLSHandshake().MinDaysRemaining()} {
			if _, err := strconv.ParseFloat(given.Text(), 64); given.Text() != "" && err != nil && !placeholderPattern.MatchString(given.Text()) {
				c.warn(given, given.Attribute().Name+" is not a number", "The agent cannot read it, and acts as if it were not set. Write a plain number, without a unit.")
			}
		}
		for _, each := range n.requests() {
			c.expectedRedirect(n, each)
		}
		if n.is(lookup) {
			c.lookup(n)
		} else if n.is(journey) {
			c.ignoredInJourney(n)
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
	c.warn(expected, "Expected redirect is followed", "The probe sees the status at the end of the redirect, so it is always down. "+remedy)
}

func (c *check) lookup(n *node) {
	if n.DNSLookup().Nameserver().IsNull() {
		c.warn(n.config, "DNS lookup names no nameserver", "The agent never uses its system resolver. It asks the target's host, and is down if there is none. "+
			`Set nameserver, to "{{target.ip}}" if the target is the one to ask.`)
	}
	given := n.DNSLookup().RecordType()
	if given.IsKnown() && !slices.Contains(recordTypes, strings.ToUpper(given.Text())) && !placeholderPattern.MatchString(given.Text()) {
		c.warn(given, "Unsupported record type", "The probe fails on every run, so the check is always down. Use one of "+strings.Join(recordTypes, ", ")+".")
	}
}

func (c *check) ignoredInJourney(n *node) {
	if slot := n.HTTPJourney().CredentialSlot(); slot.IsKnown() {
		c.warn(slot, "A journey's own credential_slot is ignored", "Its steps are sent without the credential. Move credential_slot to each step that needs it.")
	}
	if timeout := n.HTTPJourney().TimeoutMs(); timeout.IsKnown() {
		c.warn(timeout, "A journey's timeout_ms is ignored", "The agent does not read it. Remove it, and set schedule.timeout_seconds.")
	}
	for _, step := range n.HTTPJourney().Steps().All() {
		if assertions := step.Assertions(); assertions.IsKnown() && !slices.Contains([]string{"[]", "{}"}, assertions.Value()) {
			c.warn(assertions, "A step's assertions are never read", "The step passes whatever the body says. Use expected_statuses, or an http_request followed by an extract_field and a threshold_assert.")
		}
		if slices.Contains(extractedBy(step), "") {
			c.warn(step.Extract(), "Extraction has no name", `The agent skips an entry without a name, and a step that uses its variable fails. Write { name = "id", from = "json_path", path = "$.id" }.`)
		}
	}
}

// extractedBy returns the variables that a step sets, with "" for an entry that names none.
func extractedBy(step views.CheckStep) []string {
	nameOf := func(entry any, otherwise string) string {
		members, _ := entry.(map[string]any)
		for _, key := range []string{"name", "var", "as"} {
			if name, _ := members[key].(string); name != "" {
				return name
			}
		}
		return otherwise
	}
	var variables []string
	switch entries := step.Extract().Sent().(type) {
	case []any:
		for _, entry := range entries {
			variables = append(variables, nameOf(entry, ""))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			variables = append(variables, key, nameOf(entries[key], key))
		}
	}
	return variables
}
