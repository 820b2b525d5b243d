package findings

import (
	"fmt"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// OfRouteInEstate lists the findings of a route that hang on the rest of an estate. The route takes the place of the
// estate's own of that ID or name, and counts as enabled.
func OfRouteInEstate(route paging.Route, estate paging.Estate) []Finding {
	found := routeAudienceFindings(route, estate.Routing)
	if route.Places.Match.IsUnknown() || route.Places.Priority.IsUnknown() || route.Places.Continue.IsUnknown() {
		return found
	}
	route.Enabled = true
	estate.Routing = estate.Routing.WithRoute(route)
	return slices.Concat(found, routeOrderFindings(route, estate.Routing), swallowedMessages(route, estate))
}

// routeOrderFindings compares one of a routing's routes with each of the others.
func routeOrderFindings(route paging.Route, routing paging.Routing) []Finding {
	var found []Finding
	add := func(summary, detail string) {
		found = append(found, Finding{Code: ShadowedRoute, Path: route.Places.Priority.At, Summary: summary, Detail: detail})
	}
	isPassed := false
	for _, other := range routing.Routes() {
		if other.Name == route.Name {
			isPassed = true
			continue
		}
		if !other.Enabled {
			continue
		}
		first, second := &other, &route
		if isPassed {
			first, second = second, first
		}
		oneEndsTheSearch := !first.Continue || !second.Continue
		switch {
		case !first.Continue && first.Match.TakesEveryAlert():
			add(fmt.Sprintf("Route %q is never reached", second.Name), fmt.Sprintf(
				"Route %q is tried first, and takes every alert. Give that one a higher number as its priority, or continue = true.", first.Name))
		case other.Priority == route.Priority && oneEndsTheSearch && route.Match.CanOverlap(other.Match):
			add(fmt.Sprintf("Route %q has the same priority", other.Name),
				"One alert can match both, and then goes to whichever was made first. Give them different priorities.")
		}
	}
	return found
}

// swallowedMessages names one rule with a cooldown whose alerts the route takes. Nobody can mend the server's own.
func swallowedMessages(route paging.Route, estate paging.Estate) []Finding {
	rule, found := estate.FirstRuleTakenBy(route, func(rule *paging.Rule) bool { return rule.CooldownSeconds > 0 && !rule.Managed })
	if !found {
		return nil
	}
	return []Finding{{
		Code: SwallowedMessage, Path: route.Places.Name.At, Summary: fmt.Sprintf("The cooldown of rule %q can swallow a message", rule.Name),
		Detail: fmt.Sprintf("Within %d s of a message, ServiceRadar drops the all-clear and the page for a second outage. "+
			"Set cooldown_seconds = 0 on the rules that this route takes.", rule.CooldownSeconds),
	}}
}
