package findings

import (
	"fmt"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

func (l *checkLinter) settings() {
	if l.State.Value == "draft" {
		l.report(Draft, l.State.At, "Check is a draft",
			`ServiceRadar never runs a draft. Leave state out to run it, or write "disabled" to say that it is off on purpose.`)
	}
	l.targets()
	l.alertPolicy()
}

func (l *checkLinter) targets() {
	binding := l.Target
	if binding.Mode == graph.ServiceTargets && binding.SelectorQuery.IsKnown() && l.lacksTargetIDs() {
		l.report(NoTargets, binding.SelectorQuery.At, "selector_query gives no targets",
			"ServiceRadar never reads it, so the check watches nothing. List target_ids.")
	}
	if binding.Port.Text() != "" && len(l.Probes()) > 0 {
		l.report(NoTargets, binding.Port.At, "Target port is not a number",
			"The agent rejects its whole configuration when this port is text, and reports no result. Write a number, such as 443.")
	}
	if binding.Mode != graph.Singleton && binding.Mode != graph.ServiceTargets {
		return
	}
	for _, n := range l.NodesOf(graph.VantagePoint, graph.DeviceMetadata) {
		l.report(UnknownField, n.Config, string(n.Kind)+" has no device", "This node reads the target device, and these targets "+
			"are not devices, so it stays unknown. Use the mode srql_devices in target_binding.")
	}
}

func (l *checkLinter) alertPolicy() {
	policy := &l.Alerting
	for _, number := range policy.Numbers() {
		if number.IsKnown() && number.Clamped() != number.Value {
			l.report(IgnoredArgument, number.At, number.At.Name()+" is out of range", fmt.Sprintf(
				"ServiceRadar stores it, but the alert rule uses %d. Write a number from %d to %d.", number.Clamped(), number.Least, number.Most))
		}
	}
	if window := policy.WindowSeconds; window.Clamped()%graph.BucketSeconds != 0 {
		nearest := (window.Value + graph.BucketSeconds/2) / graph.BucketSeconds * graph.BucketSeconds
		l.report(BadAlertPolicy, window.At, "window_seconds is not a multiple of 60",
			fmt.Sprintf("ServiceRadar makes no alert rule for such a window, and reports no error. Write %d.", nearest))
	}
	if l.policyNames(monitoring.Healthy) {
		l.report(OpensOnHealthy, policy.OpenOn.At, "The policy opens an alert on healthy", "That alert never resolves. Leave healthy out.")
	}
	if policy.Threshold.Value > 1 {
		l.report(BadAlertPolicy, policy.Threshold.At, "A threshold above 1 misses an outage",
			"It counts changes of status, not failed runs, so a target that goes down and stays down never alerts. Write 1.")
	}
}

// policyNames reports a status that is written in open_on_statuses.
func (l *checkLinter) policyNames(status monitoring.Status) bool {
	return slices.Contains(monitoring.KnownItems(l.Alerting.OpenOn), string(status))
}
