package findings

import (
	"fmt"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// OfDelivery lists how the routes that take an alert lose or delay its messages. Nobody can mend the server's own rules.
func OfDelivery(outcome paging.Outcome, routing paging.Routing) []Placed {
	var found []Placed
	add := func(route *paging.Route, f Finding, others ...paging.Subject) {
		involves := append(others, route.Subject(), outcome.Source, outcome.RaisedBy)
		found = append(found, Placed{Finding: f, Subject: route.Subject(), Involves: involves})
	}
	for _, route := range outcome.Tied {
		winner := outcome.Matches[len(outcome.Matches)-1]
		add(route, tie(route, winner.Route, outcome), winner.Subject())
	}
	if outcome.IsServersOwn {
		return found
	}
	for _, message := range outcome.Messages {
		if message.LostAs != "" {
			add(message.Route, lostStep(message))
		}
	}
	if outcome.Rule == nil {
		return found
	}
	for _, match := range outcome.Matches {
		policy, _ := routing.PolicyOf(match.Route)
		for _, f := range slices.Concat(cooldownFindings(match.Route, policy, outcome.Rule), repeatFindings(match.Route, policy, outcome.Rule)) {
			add(match.Route, f)
		}
	}
	return found
}

// tie is no gap, since the alert does go to someone.
func tie(loser, winner *paging.Route, outcome paging.Outcome) Finding {
	code := ShadowedRoute
	code.IsGap = false
	return Finding{
		Code: code, Path: loser.Places.Priority.At, Summary: fmt.Sprintf("Route %q has the same priority", winner.Name),
		Detail: fmt.Sprintf("The alerts of rule %q match both, and go to whichever was made first. Give them different priorities.",
			outcome.RaisedBy.Key),
	}
}

func lostStep(message paging.Message) Finding {
	return Finding{
		Code: UnreachedStep, Path: message.Route.Places.Match.At,
		Summary: fmt.Sprintf("The step after %d s is not sent once the alert is %s", message.AfterSeconds, message.LostAs),
		Detail: "ServiceRadar matches an alert again for each step, and by then it no longer goes to this route. " +
			"A critical alert becomes escalated after 30 minutes. Take the test of alert.status or alert.escalation_level out.",
	}
}

// cooldownFindings never advises a rule that cannot resolve to give up its cooldown, since it would then page only once.
func cooldownFindings(route *paging.Route, policy paging.Policy, rule *paging.Rule) []Finding {
	if rule.CooldownSeconds == 0 || route.Places.DedupeKey.IsUnknown() {
		return nil
	}
	swallows := func(lost, remedy string) []Finding {
		return []Finding{{
			Code: SwallowedMessage, Path: route.Places.Name.At, Summary: fmt.Sprintf("The cooldown of rule %q can swallow a message", rule.Name),
			Detail: fmt.Sprintf("Within %d s of a message, ServiceRadar drops %s. %s", rule.CooldownSeconds, lost, remedy),
		}}
	}
	const noCooldown = "Set cooldown_seconds = 0 on the rules that this route takes."
	switch {
	case !route.KeysEachAlert() && rule.HasRecovery():
		return swallows("the all-clear and the page for a second outage", noCooldown)
	case !route.KeysEachAlert():
		return swallows("the page for the next alert", fmt.Sprintf("Give the route dedupe_key_template = %q.", paging.AlertKey))
	case !rule.HasRecovery():
		return nil
	case route.GroupWaitSeconds == 0:
		return []Finding{{
			Code: IdleCooldown, Path: route.Places.Name.At, Summary: fmt.Sprintf("The cooldown of rule %q holds no flap back", rule.Name),
			Detail: "Each alert has a dedupe key of its own here, so every new outage pages, and the cooldown can only swallow an all-clear. " +
				`To page only for what stays down, set group_wait_seconds on the route and cooldown_seconds = 0. ` +
				`To have the cooldown drop pages, set dedupe_key_template = "".`,
		}}
	case policy.ResolveNotifies:
		return swallows("the all-clear", noCooldown)
	}
	return nil
}

func repeatFindings(route *paging.Route, policy paging.Policy, rule *paging.Rule) []Finding {
	if policy.RepeatCount == 0 || rule.RenotifySeconds <= policy.RepeatIntervalSeconds || route.HasUnknownPolicy() {
		return nil
	}
	return []Finding{{
		Code: StretchedRepeat, Path: route.Places.RepeatInterval.At, Summary: fmt.Sprintf("Rule %q stretches the route's repeats", rule.Name),
		Detail: fmt.Sprintf("Its alerts repeat after its renotify_seconds, %d, and not after %d. Set renotify_seconds = 0, which sends no less.",
			rule.RenotifySeconds, policy.RepeatIntervalSeconds),
	}}
}
