package findings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// checksWithoutARule asks for a rule on down, unless a check's policy is about degraded alone and has a rule for that.
func checksWithoutARule(estate paging.Estate, outcomes []paging.Outcome) []Placed {
	isCovered := map[paging.Subject]bool{}
	for _, outcome := range outcomes {
		isAboutDegraded := slices.Equal(estate.Checks[outcome.Source.Key].PolicyStatuses, []monitoring.Status{monitoring.Degraded})
		if outcome.Status == monitoring.Down || outcome.Status == monitoring.Degraded && isAboutDegraded {
			isCovered[outcome.Source] = true
		}
	}
	var found []Placed
	for _, slug := range slices.Sorted(maps.Keys(estate.Checks)) {
		check := estate.Checks[slug]
		if !check.Enabled || isCovered[check.Subject()] {
			continue
		}
		remedy := "Have the check keep its own rules, or add an enabled one with a threshold of 1."
		if !check.Emits {
			remedy = "With emit_ocsf_transition = false, the check writes no event for a rule to see."
		}
		found = append(found, Placed{
			Finding: Finding{Code: NoAlertRule, Summary: "No alert rule opens when the check is down", Detail: remedy},
			Subject: check.Subject(), Case: string(monitoring.Down), Involves: []paging.Subject{check.Subject()},
		})
	}
	return found
}

// OfAbsentAgent is the finding of a check whose agent runs nothing. status is "" for one that is not enrolled.
func OfAbsentAgent(uid, status string) Finding {
	summary := fmt.Sprintf("Agent %q is %s", uid, cmp.Or(status, "not enrolled"))
	return Finding{Code: AbsentAgent, Summary: summary, Detail: "The check keeps its last verdict, so an outage raises no alert."}
}

// OfStopped is the finding of a check or a rule that a state has as enabled, and that someone has disabled or deleted.
func OfStopped(how string) Finding {
	return Finding{Code: Stopped, Summary: "Someone has " + how + " it", Detail: "It raises no alert until an apply puts it back."}
}

// OfDrill is the finding of a drill's check or rule.
func OfDrill() Finding {
	return Finding{
		Code: DrillLeft, Summary: "A fire drill is under way, or was killed",
		Detail: "Its alert may be open, and page later steps. The next drill of that check clears it.",
	}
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
