package findings

import (
	"fmt"
	"slices"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// OfCheckOutcomes lists what keeps an outage of a check from reaching a person just once.
func OfCheckOutcomes(check paging.Check, outcomes []paging.Outcome) []Finding {
	overlaps := paging.Overlaps(outcomes)
	var found []Finding
	for _, status := range monitoring.Outages {
		onStatus := slices.DeleteFunc(slices.Clone(outcomes), func(o paging.Outcome) bool { return o.Status != status })
		found = append(found, OfOutcomes(onStatus)...)
		for _, overlap := range overlaps {
			if overlap.Status == status {
				found = append(found, overlapInAudit(overlap))
			}
		}
	}
	if !alertsOnOutage(check, outcomes) {
		remedy := "Have the check keep its own rules, or add an enabled one with a threshold of 1."
		if !check.Emits {
			remedy = "With emit_ocsf_transition = false, the check writes no event for a rule to see."
		}
		found = append(found, Finding{Code: NoAlertRule, Summary: "No alert rule opens when the check is down", Detail: remedy})
	}
	return found
}

// alertsOnOutage asks for a rule on down, unless the check's policy is about degraded alone and has a rule for that.
func alertsOnOutage(check paging.Check, outcomes []paging.Outcome) bool {
	if len(paging.RulesOpenOn(monitoring.Down, outcomes)) > 0 {
		return true
	}
	isAboutDegraded := slices.Equal(check.PolicyStatuses, []monitoring.Status{monitoring.Degraded})
	return isAboutDegraded && len(paging.RulesOpenOn(monitoring.Degraded, outcomes)) > 0
}

// OfOrphanedRule is the finding of a rule that is named after a check which the estate lacks.
func OfOrphanedRule() Finding {
	return Finding{
		Code:    OrphanedRule,
		Summary: "The rule has outlived its check",
		Detail:  "It would alert for the next check that takes the slug. Delete it in ServiceRadar.",
	}
}

// Silence is how long a check has given no verdict, and how long its schedule allows.
type Silence struct {
	Age, Limit time.Duration
	// HasVerdict is false for a check that has never given one. Age then counts from its last edit.
	HasVerdict bool
}

// OfSilence has a finding for a check that has been silent for too long.
func OfSilence(silence Silence) []Finding {
	if silence.Age <= silence.Limit {
		return nil
	}
	age := silence.Age.Round(time.Second)
	summary := fmt.Sprintf("The last verdict is %s old", age)
	if !silence.HasVerdict {
		summary = fmt.Sprintf("The check has given no verdict in %s", age)
	}
	return []Finding{{
		Code: StaleVerdict, Summary: summary,
		Detail: fmt.Sprintf("Its schedule allows %s, and silence raises no alert. "+
			"See that its agent is alive, and that it has targets, its credential and an approved runner.", silence.Limit),
	}}
}
