package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
)

// OfRoutePlace says why one of an estate's routes gets no alert. A fallback that earlier routes leave nothing for is sound.
func OfRoutePlace(route *paging.Route, estate paging.Estate) []Placed {
	place := func(f Finding, others ...paging.Subject) []Placed {
		return []Placed{{Finding: f, Subject: route.Subject(), Involves: append(others, route.Subject())}}
	}
	if route.IsUndecided() || len(routeMatchFindings(*route)) > 0 {
		return nil
	}
	hasAlert := route.Match.TakesEveryAlert() || estate.HasAlertFor(route.Match)
	if !route.Match.CanMatch() {
		if hasAlert { // one whose label is a list
			return nil
		}
		return place(matchesNothing(*route))
	}
	if earlier, found := estate.Routing.FirstToCover(route); found {
		return place(Finding{
			Code: ShadowedRoute, Path: route.Places.Priority.At, Summary: fmt.Sprintf("Route %q is never reached", route.Name),
			Detail: fmt.Sprintf("Route %q is tried first, and takes every alert that this one matches. "+
				"Give that one a higher number as its priority, or continue = true.", earlier.Name),
		}, earlier.Subject())
	}
	if !hasAlert {
		return place(Finding{
			Code: IdleRoute, Path: route.Places.Match.At, Summary: "The route matches none of the alerts that checks and rules raise",
			Detail: whyIdle(route.Match, estate.LabelKeys()),
		})
	}
	return nil
}

// whyIdle looks for the slips that those who know other systems make.
func whyIdle(match paging.Expression, labelKeys []string) string {
	for _, test := range match.Tests() {
		key, isLabel := test.Label()
		switch {
		case !isLabel || !test.IsExact():
		case key == "severity":
			return "The severity is no label. Write match_severities, or test " + paging.SeverityField + "."
		case slices.Contains(test.Operands(), nil):
			return fmt.Sprintf("equals = null does not hold for a label that is missing. Write exists = false for %q.", key)
		case slices.ContainsFunc(monitoring.TextsIn(test.Operands()), func(text string) bool { return strings.Contains(text, "*") }):
			return fmt.Sprintf("A * in the label %q is no wildcard. Leave the label out, or use exists or matches in match_expression.", key)
		case !slices.Contains(labelKeys, key) && spelling.DidYouMean(key, labelKeys) != "":
			return fmt.Sprintf("No alert has the label %q.%s", key, spelling.DidYouMean(key, labelKeys))
		}
	}
	return "Compare its match with the labels and severities of your checks and rules. Letter case counts."
}
