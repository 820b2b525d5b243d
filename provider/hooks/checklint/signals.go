package checklint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const everyProbe = "value latency_ms probe_failed failure_reason truncated "

// signals lists the fields that a kind of node, or a posture evaluator, yields. A final dot allows any path below.
var signals = map[string]string{
	request.Name(): everyProbe + "status_code assertions_passed body headers. " +
		"timings.total_ms timings.dns_ms timings.tcp_ms timings.tls_ms timings.ttfb_ms timings.transfer_ms timings",
	journey.Name():              everyProbe + "steps_total steps_completed failed_step steps.",
	kinds.TcpConnect.Name():     everyProbe + "connected host port",
	kinds.TlsHandshake.Name():   everyProbe + "leaf_days_remaining not_after tls_version cipher_suite subject_cn issuer_cn",
	kinds.DnsLookup.Name():      everyProbe + "query_name record_type rcode answers.",
	kinds.SrqlQuery.Name():      "value. query row_count count rows. first_row.",
	kinds.VantagePoint.Name():   "value stale agent_id reason",
	kinds.DeviceMetadata.Name(): "value path stale reason",

	"storage.entitlement_utilization": "value evaluator utilization_percent hard_cap_active billable_bytes plan_bytes hard_limit_bytes hosted applied mode",
	"storage.hold_pin_pressure":       "value evaluator held_share_percent held_bytes budget_bytes active_hold_count projected_cutoff_days retention_starved",
	"storage.archive_credential_and_usage_health": "value evaluator report_age_hours report_stale credential_failure unhealthy_roles. " +
		"unhealthy_role_count archive_required report_expected max_report_age_hours",
	"camera.continuous_recording_silence": "value evaluator silent_policy_count silent_policy_refs. active_continuous_policy_count suspended silence_window_minutes",
}

// signal is empty for a node whose fields are not known.
func (n *node) signal() []string {
	switch {
	case n == nil || n.config.get(extract.OutputKey).unknown():
		return nil
	case n.is(extract):
		return slices.Compact([]string{cmp.Or(n.config.get(extract.OutputKey).text(), "value") + ".", "value."})
	case n.is(kinds.PlatformPosture):
		return strings.Fields(signals[n.config.get(kinds.PlatformPosture.Evaluator).text()])
	}
	return strings.Fields(signals[n.kind])
}

func (c *check) signalFields() {
	if !c.wired {
		return
	}
	for _, n := range c.nodesOf(threshold) {
		if field := n.config.get(threshold.Field); field.text() == "status" && c.evaluator == onAgent && n.parent().is(probeKinds...) {
			c.warn(field, "A threshold cannot read a probe's status", `The agent evaluates this graph, and there the node is always unknown. Use a decision_table with an input whose field is "status".`)
		} else {
			c.signalField(field, n.parent(), "On the agent the node is then unknown, and the server compares the node's value instead.")
		}
		c.signalField(n.config.get(threshold.FailClosedField), n.parent(), "It is never true, so it never makes the node down.")
	}
	for _, n := range c.nodesOf(extract) {
		sourceType, selector := n.config.get(extract.SourceType), n.selector()
		byField := sourceType.null() || sourceType.text() == "field" || sourceType.text() == "srql_field"
		if byField && holds(selector, extract.Field, extract.Expression) && !strings.HasPrefix(selector.text(), "$") && n.parent().is(probeKinds...) {
			c.signalField(selector, n.parent(), "Nothing is extracted, so the node gives its default, or is unknown.")
		}
	}
	for _, n := range c.nodesOf(table) {
		for _, input := range n.config.get(table.Inputs).items() {
			source := cmp.Or(n.boundTo(input), c.node(input.get(table.Inputs.SourceNodeId).text()))
			c.signalField(input.get(table.Inputs.Field), source, `The input is "unknown" on every run.`)
		}
	}
}

func (c *check) signalField(field value, source *node, consequence string) {
	name := field.text()
	if name == "" || name == "status" || placeholderPattern.MatchString(name) {
		return
	}
	var has []string
	for _, each := range source.signal() {
		bare, open := strings.CutSuffix(each, ".")
		if name == bare || open && (strings.HasPrefix(name, each) || strings.HasPrefix(name, bare+"[")) {
			return
		}
		has = append(has, bare)
	}
	if len(has) > 0 {
		c.warn(field, fmt.Sprintf("%s has no field %q", source.kind, name),
			fmt.Sprintf("%s%s Node %q has: %s.", consequence, suggest(name, has), source.id, strings.Join(has, ", ")))
	}
}
