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
	var found []Finding
	for _, test := range route.Match.Tests() {
		found = append(found, routeTestFindings(test, route.Places.Match.At)...)
	}
	if route.Places.Steps.IsKnown() && route.OwnPolicyIsKnown {
		found = append(found, policyFindings(route.OwnPolicy, true, route.Places.Steps.At)...)
	}
	return found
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
