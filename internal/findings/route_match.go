package findings

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// OfRoute lists what ServiceRadar accepts in a route, and then tells nobody by.
func OfRoute(route paging.Route) []Finding {
	found := slices.Concat(routeMatchFindings(route), throttleFindings(route))
	if route.Places.Steps.IsKnown() && route.OwnPolicyIsKnown {
		found = append(found, policyFindings(route, route.OwnPolicy, true, route.Places.Steps.At)...)
		found = append(found, idleRepeatInterval(route)...)
	}
	return found
}

// routeMatchFindings leaves a contradiction among labels to OfRoutePlace, since a rule's label can be a list.
func routeMatchFindings(route paging.Route) []Finding {
	var found []Finding
	testsALabel := false
	for _, test := range route.Match.Tests() {
		found = append(found, routeTestFindings(test, route.Places.Match.At)...)
		_, isLabel := test.Label()
		testsALabel = testsALabel || isLabel
	}
	if len(found) == 0 && !testsALabel && !route.Match.CanMatch() {
		found = append(found, matchesNothing(route))
	}
	return found
}

func matchesNothing(route paging.Route) Finding {
	return Finding{
		Code: NeverMatches, Path: route.Places.Match.At, Summary: "The route can match no alert",
		Detail: "Its tests cannot all hold at once. To take any of several values of one field, write in, or any in place of all.",
	}
}

func routeTestFindings(test *paging.Test, at monitoring.Path) []Finding {
	field := paging.FieldNamed(test.Field)
	if field.IsUnset {
		return []Finding{{
			Code: UnsetField, Path: at, Summary: "No alert from a rule has " + test.Field,
			Detail: "Only an alert that is posted to the API can. Give the check or the rule a label, and match that with match_labels.",
		}}
	}
	if field.Words == nil || !test.IsExact() {
		return nil
	}
	var found []Finding
	for _, operand := range test.Operands() {
		if word, _ := operand.(string); slices.Contains(field.Words, word) {
			continue
		}
		written, _ := json.Marshal(operand) // it was decoded from JSON
		found = append(found, Finding{
			Code: NeverMatches, Path: at, Summary: fmt.Sprintf("%s is never %s", test.Field, written),
			Detail: "Letter case counts. Write one of " + strings.Join(field.Words, ", ") + ".",
		})
	}
	return found
}
