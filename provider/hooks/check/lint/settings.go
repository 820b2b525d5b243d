package lint

import (
	"fmt"
	"math"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
)

const (
	alertBucketSeconds = 60
	daySeconds         = 86400
)

func (c *check) settings() {
	if state := c.State(); state.Text() == "draft" {
		c.report(findings.Draft, state, "Check is a draft", `ServiceRadar never runs a draft. Leave state out to run it, or write "disabled" to say that it is off on purpose.`)
	}
	binding := c.TargetBinding()
	if query := binding.SelectorQuery(); c.mode() == serviceTargets && query.IsKnown() && c.lacksTargetIDs() {
		c.report(findings.NoTargets, query, "selector_query gives no targets", "ServiceRadar never reads it, so the check watches nothing. List target_ids.")
	}
	if port := binding.Port(); port.Text() != "" && len(c.nodesOf(probeKinds...)) > 0 {
		c.report(findings.NoTargets, port, "Target port is not a number", "The agent rejects its whole configuration when this port is text, and reports no result. Write a number, such as 443.")
	}
	if c.mode() == singleton || c.mode() == serviceTargets {
		for _, n := range c.nodesOf(kinds.VantagePoint(), kinds.DeviceMetadata()) {
			c.report(findings.UnknownField, n.config, n.kind+" has no device", "This node reads the target device, and these targets are not devices, so it stays unknown. Use the mode srql_devices in target_binding.")
		}
	}
	c.alertPolicy()
}

func (c *check) alertPolicy() {
	policy := c.AlertPolicy()
	for _, limit := range []struct {
		key       family.Int
		low, high float64
	}{
		{policy.Priority(), 1, 100}, {policy.Threshold(), 1, 1000}, {policy.WindowSeconds(), alertBucketSeconds, daySeconds},
		{policy.CooldownSeconds(), 0, daySeconds}, {policy.RenotifySeconds(), 0, 7 * daySeconds},
	} {
		given := limit.key
		if number, ok := given.Number(); ok && (number < limit.low || number > limit.high) {
			c.report(findings.IgnoredArgument, given, given.Attribute().Name+" is out of range", fmt.Sprintf("ServiceRadar stores it, but the alert rule uses %.0f. Write a number from %.0f to %.0f.",
				min(max(number, limit.low), limit.high), limit.low, limit.high))
		}
	}
	window := c.AlertPolicy().WindowSeconds()
	if seconds, _ := window.Number(); seconds > alertBucketSeconds && seconds < daySeconds && math.Mod(seconds, alertBucketSeconds) != 0 {
		c.report(findings.BadAlertPolicy, window, "window_seconds is not a multiple of 60", fmt.Sprintf("ServiceRadar makes no alert rule for such a window, and reports no error. Write %.0f.",
			math.Round(seconds/alertBucketSeconds)*alertBucketSeconds))
	}
	if statuses := policy.OpenOnStatuses(); slices.Contains(family.Values(statuses), string(monitoring.Healthy)) {
		c.report(findings.OpensOnHealthy, statuses, "The policy opens an alert on healthy", "That alert never resolves. Leave healthy out.")
	}
	changes := c.AlertPolicy().Threshold()
	if count, _ := changes.Number(); count > 1 {
		c.report(findings.BadAlertPolicy, changes, "A threshold above 1 misses an outage", "It counts changes of status, not failed runs, so a target that goes down and stays down never alerts. Write 1.")
	}
}
