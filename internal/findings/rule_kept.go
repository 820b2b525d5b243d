package findings

import (
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

// UnusedRuleArguments lists what a check gives its own alert rules, when it is sure to keep none.
func UnusedRuleArguments(check *graph.Check) []Finding {
	if len(check.AlertStatuses()) > 0 || !keptRulesAreKnown(check) {
		return nil
	}
	var found []Finding
	for _, unused := range []monitoring.Place{check.Alerting.Labels.Place, check.Alerting.Severity.Place, check.Alerting.Runbook.Place} {
		if unused.IsKnown() {
			found = append(found, Finding{
				Code: IgnoredArgument, Path: unused.At, Summary: unused.At.Name() + " has no effect",
				Detail: "It goes into the check's own alert rules, and with this alert_policy or manage_alert_rules it keeps none.",
			})
		}
	}
	return found
}

func keptRulesAreKnown(check *graph.Check) bool {
	policy := &check.Alerting
	if policy.Manage.IsUnknown() || policy.Emits.IsUnknown() || slices.ContainsFunc(policy.Numbers(), graph.Bounded.IsUnknown) {
		return false
	}
	_, statusesAreKnown := check.PolicyStatuses()
	return statusesAreKnown
}
