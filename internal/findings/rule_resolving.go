package findings

import (
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// Recovers reports a rule whose recovery can resolve its alert.
func Recovers(rule paging.Rule) bool {
	if !rule.HasRecovery() {
		return false
	}
	found := matchOnEvents.review(rule.Places.Match, rule.Match)
	return !slices.ContainsFunc(found, func(f Finding) bool { return f.Name == NeverResolves.Name })
}

// pagesOnce finds a rule that has none of the three ways to end an alert: a recovery, a count under the threshold, and a
// gap longer than the cooldown.
func pagesOnce(rule paging.Rule) []Finding {
	isKnown := rule.Places.Cooldown.IsKnown() && rule.Places.Match.IsKnown()
	if !isKnown || rule.Signal != paging.EventSignal || rule.Threshold != 1 || rule.CooldownSeconds != 0 || Recovers(rule) {
		return nil
	}
	return []Finding{{
		Code: PagesOnce, Path: rule.Places.Cooldown.At, Summary: "The rule pages only once",
		Detail: "With threshold = 1, cooldown_seconds = 0 and no recovery that works, nothing resolves its alert, " +
			"and no other opens for that group meanwhile. Add a recovery to match, or leave cooldown_seconds out: " +
			"an event after a quiet cooldown then raises a new alert.",
	}}
}
