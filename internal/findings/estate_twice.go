package findings

import (
	"fmt"
	"maps"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

const keepOneRule = "Each raises its own alert. Delete or disable one, or set manage_alert_rules = false on the check, " +
	"or alert_policy = { open_on_statuses = [] } to have it delete its own."

func overlap(outcome paging.Outcome) Finding {
	return Finding{
		Code:    AlertsTwice,
		Summary: fmt.Sprintf("The rules %q and %q both open on %s", outcome.Repeats, outcome.RaisedBy.Key, outcome.Status),
		Detail:  keepOneRule,
	}
}

// TwiceInPlan has one finding for each rule that alerts beside another, however many checks it covers.
func TwiceInPlan(estate paging.Estate, outcomes []paging.Outcome) []Placed {
	byRule := map[string][]paging.Outcome{}
	for _, outcome := range outcomes {
		second := outcome.RaisedBy.Key
		if _, isKept := paging.CheckOfRule(second); isKept {
			second = outcome.Repeats
		}
		if outcome.Repeats != "" {
			byRule[second] = append(byRule[second], outcome)
		}
	}
	var found []Placed
	for _, name := range slices.Sorted(maps.Keys(byRule)) {
		first := byRule[name][0]
		found = append(found, Placed{
			Subject:  paging.Subject{Kind: paging.RuleKind, Key: name},
			Involves: Behind(first),
			Finding: Finding{
				Code:    AlertsTwice,
				Summary: "One outage would alert twice",
				Detail:  fmt.Sprintf("That goes for %s. %s. %s", nameFirstFew(estate, byRule[name]), overlap(first).Summary, keepOneRule),
			},
		})
	}
	return found
}
