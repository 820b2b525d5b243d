package findings

import (
	"maps"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// effectsOn lists what the plan does to one open alert.
func (p OutagePlan) effectsOn(alert paging.Alert) []Effect {
	origin := alert.Origin()
	change := p.CheckChanges[origin.Slug]
	before, after := p.Today.Rules.Rule(origin.RuleID), p.Planned.Rules.Rule(origin.RuleID)
	ruleName := origin.RuleName
	if before != nil {
		ruleName = before.Name
	}
	if slices.Contains(change.RulesThatGo, ruleName) {
		return []Effect{resolvesAlert}
	}

	found := routeEffects(p.Today.Routing.Follow(alert), p.Planned.Routing.Follow(alert))
	switch {
	case change.IsDeleted, before != nil && after == nil:
		found = append(found, leavesAlertOpen)
	case change.IsDisabled:
		found = append(found, disablesDownCheck)
	}
	if before != nil && after != nil && lacksNewLabels(alert, before, after) {
		found = append(found, keepsLabels)
	}
	return found
}

// routeEffects goes by the server's sweep, which matches an alert again only if it has a message already.
func routeEffects(today, planned paging.Delivery) []Effect {
	isGained := sendsByAnotherRoute(planned, today)
	if len(today.Messages) == 0 && isGained {
		return []Effect{staysUnrouted}
	}
	var found []Effect
	if sendsByAnotherRoute(today, planned) {
		found = append(found, stopsEscalating)
	}
	if isGained {
		found = append(found, pagesAgain)
	}
	return found
}

// sendsByAnotherRoute reports a route that is sure to send an alert in one delivery, and cannot in the other.
func sendsByAnotherRoute(one, other paging.Delivery) bool {
	return slices.ContainsFunc(one.Messages, func(message paging.Message) bool {
		sends := func(m paging.Message) bool { return m.Route.ID == message.Route.ID }
		maySend := func(m paging.RouteMatch) bool { return m.ID == message.Route.ID && m.HasUnknownPolicy() }
		return message.Sure && !slices.ContainsFunc(other.Messages, sends) && !slices.ContainsFunc(other.Matches, maySend)
	})
}

// lacksNewLabels reports an edit of a rule's labels or severity to others than its open alert has.
func lacksNewLabels(alert paging.Alert, before, after *paging.Rule) bool {
	if after.Places.Alert.IsUnknown() || after.Unknown.AllLabels {
		return false
	}
	severity := monitoring.TextAt(after.Alert, "severity")
	if !after.Unknown.Severity && severity != monitoring.TextAt(before.Alert, "severity") && severity != alert.Severity() {
		return true
	}
	was, is := monitoring.ObjectAt(before.Alert, "metadata"), monitoring.ObjectAt(after.Alert, "metadata")
	keys := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(is))
	return slices.ContainsFunc(keys, func(key string) bool {
		label := monitoring.AsText(is[key])
		return label != monitoring.AsText(was[key]) && label != alert.Label(key) && !slices.Contains(after.Unknown.Labels, key)
	})
}

// changesAnUnraisedAlert reports a check that is down, and that the plan gives a rule, labels or a route for an alert
// which is not open. A check that is created again does alert, since a first verdict counts as a change.
func (p OutagePlan) changesAnUnraisedAlert(subject paging.Subject) bool {
	if !p.Down[subject.Key] || p.CheckChanges[subject.Key].IsDeleted {
		return false
	}
	check := p.Planned.Checks[subject.Key]
	today := p.Today.OutcomesOf(check)
	return slices.ContainsFunc(p.Planned.OutcomesOf(check), func(planned paging.Outcome) bool {
		isItsAlert := func(alert paging.Alert) bool { return alert.Origin().RuleID == planned.Rule.ID }
		if planned.Status != monitoring.Down || slices.ContainsFunc(p.Alerts[subject], isItsAlert) {
			return false
		}
		i := slices.IndexFunc(today, func(o paging.Outcome) bool { return o.Status == monitoring.Down && o.Rule.ID == planned.Rule.ID })
		return i < 0 || lacksNewLabels(today[i].Alert, today[i].Rule, planned.Rule) || sendsByAnotherRoute(planned.Delivery, today[i].Delivery)
	})
}
