package findings

import (
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// ruleOnChecksFindings lists the faults of a rule on a check's events, which mark only changes of its verdict.
func ruleOnChecksFindings(rule paging.Rule) []Finding {
	if !rule.IsAboutChecks() {
		return nil
	}
	var found []Finding
	if rule.Threshold > 1 {
		found = append(found, Finding{
			Code: CountsChanges, Path: rule.Places.Threshold.At, Summary: "A threshold above 1 misses an outage",
			Detail: "A check writes an event only when its verdict changes, so a target that goes down and stays down never alerts. " +
				"Write threshold = 1; the default is 5.",
		})
	}
	opening := wantedStatus(rule.Match)
	resolving := wantedStatus(monitoring.ObjectAt(rule.Match, paging.RecoveryKey))
	if !namesOnlyStatuses(opening) || !namesOnlyStatuses(resolving) {
		var words []string
		for _, status := range monitoring.Statuses {
			words = append(words, string(status))
		}
		found = append(found, Finding{
			Code: UnknownStatus, Path: rule.Places.Match.At, Summary: "to_status is not a status",
			Detail: "No event of a check has that value. Write one of " + strings.Join(words, ", ") + ".",
		})
	}
	if slices.Contains(statusesIn(opening), monitoring.Healthy) || rule.OpensOn(monitoring.Healthy) {
		found = append(found, Finding{
			Code: OpensOnHealthy, Path: rule.Places.Match.At, Summary: "The rule opens on healthy",
			Detail: `A check that becomes healthy raises the alert, and cannot resolve it. ` +
				`Match attribute_equals.to_status = "down", with "healthy" under recovery, as the check's alert_match does.`,
		})
	}
	return found
}

// wantedStatus is what a match asks of to_status; nil if nothing.
func wantedStatus(match monitoring.Object) monitoring.JSON {
	return monitoring.ObjectAt(match, paging.AttributesKey)[paging.ToStatusAttribute]
}

// statusesIn reads a string, or the strings of an array, in any letter case.
func statusesIn(wanted monitoring.JSON) []monitoring.Status {
	var statuses []monitoring.Status
	for _, text := range monitoring.TextsIn(wanted) {
		statuses = append(statuses, monitoring.Status(strings.ToLower(text)))
	}
	return statuses
}

func namesOnlyStatuses(wanted monitoring.JSON) bool {
	switch wanted.(type) {
	case bool, float64, monitoring.Object:
		return false
	}
	for _, status := range statusesIn(wanted) {
		if !slices.Contains(monitoring.Statuses, status) {
			return false
		}
	}
	return true
}
