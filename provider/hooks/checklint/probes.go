package checklint

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

var (
	recordTypes      = []string{"A", "AAAA", "CNAME", "MX", "NS", "PTR", "TXT"}
	redirectStatuses = []float64{301, 302, 303, 307, 308}
)

func (c *check) probes() {
	named, unknown := c.agents()
	// In a graph of probes only that names one agent, every probe runs there.
	mayInherit := c.evaluator != onServer && (len(named)+unknown > 0 || !c.kindsKnown())
	for _, n := range c.nodesOf(probeKinds...) {
		if n.config.get(request.AgentId).null() && !mayInherit && c.mode() != srqlDevices && c.mode() != "" {
			c.warn(n.config, "Probe names no agent", "It runs on every agent, and they all overwrite one verdict, which flaps if any of them cannot reach the target. Set agent_id.")
		}
		for _, key := range []handle{request.TimeoutMs, kinds.TcpConnect.Port, kinds.TlsHandshake.MinDaysRemaining} {
			given := n.config.get(key)
			if _, err := strconv.ParseFloat(given.text(), 64); given.text() != "" && err != nil && !placeholderPattern.MatchString(given.text()) {
				c.warn(given, key.Name()+" is not a number", "The agent cannot read it, and acts as if it were not set. Write a plain number, without a unit.")
			}
		}
		for _, each := range n.requests() {
			c.expectedRedirect(n, each)
		}
		if n.is(kinds.DnsLookup) {
			c.lookup(n)
		} else if n.is(journey) {
			c.ignoredInJourney(n)
		}
	}
}

func (c *check) expectedRedirect(n *node, sent value) {
	expected, follows := sent.get(request.ExpectedStatuses), sent.get(request.FollowRedirects)
	other := func(status value) bool {
		code, _ := status.number()
		return !slices.Contains(redirectStatuses, code)
	}
	if len(expected.items()) == 0 || slices.ContainsFunc(expected.items(), other) || follows.unknown() || follows.sent() == false {
		return
	}
	remedy := "Set follow_redirects = false."
	if n.is(journey) {
		remedy = "A journey always follows redirects: expect the last status, or use an http_request with follow_redirects = false."
	}
	c.warn(expected, "Expected redirect is followed", "The probe sees the status at the end of the redirect, so it is always down. "+remedy)
}

func (c *check) lookup(n *node) {
	if n.config.get(kinds.DnsLookup.Nameserver).null() {
		c.warn(n.config, "DNS lookup names no nameserver", "The agent never uses its system resolver. It asks the target's host, and is down if there is none. "+
			`Set nameserver, to "{{target.ip}}" if the target is the one to ask.`)
	}
	given := n.config.get(kinds.DnsLookup.RecordType)
	if given.known() && !slices.Contains(recordTypes, strings.ToUpper(given.text())) && !placeholderPattern.MatchString(given.text()) {
		c.warn(given, "Unsupported record type", "The probe fails on every run, so the check is always down. Use one of "+strings.Join(recordTypes, ", ")+".")
	}
}

func (c *check) ignoredInJourney(n *node) {
	if slot := n.config.get(journey.CredentialSlot); slot.known() {
		c.warn(slot, "A journey's own credential_slot is ignored", "Its steps are sent without the credential. Move credential_slot to each step that needs it.")
	}
	if timeout := n.config.get(journey.TimeoutMs); timeout.known() {
		c.warn(timeout, "A journey's timeout_ms is ignored", "The agent does not read it. Remove it, and set schedule.timeout_seconds.")
	}
	for _, step := range n.requests() {
		if assertions := step.get(journey.Steps.Assertions); assertions.known() && !slices.Contains([]string{"[]", "{}"}, assertions.written()) {
			c.warn(assertions, "A step's assertions are never read", "The step passes whatever the body says. Use expected_statuses, or an http_request followed by an extract_field and a threshold_assert.")
		}
		if slices.Contains(extractedBy(step), "") {
			c.warn(step.get(journey.Steps.Extract), "Extraction has no name", `The agent skips an entry without a name, and a step that uses its variable fails. Write { name = "id", from = "json_path", path = "$.id" }.`)
		}
	}
}

// extractedBy returns the variables that a step sets, with "" for an entry that names none.
func extractedBy(step value) []string {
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
	switch entries := step.get(journey.Steps.Extract).sent().(type) {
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
