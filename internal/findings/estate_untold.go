package findings

import (
	"fmt"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// OfOutcomes has a finding for each alert that nobody is sure to be told of.
func OfOutcomes(outcomes []paging.Outcome) []Finding {
	var found []Finding
	for _, outcome := range outcomes {
		if !outcome.IsUntold() {
			continue
		}
		detail := "It has no labels for a route to match."
		if keys := outcome.Alert.LabelKeys(); len(keys) > 0 {
			detail = fmt.Sprintf("Its labels are %q.", keys)
		}
		found = append(found, Finding{
			Code:    NobodyIsTold,
			Summary: fmt.Sprintf("Nobody is told of the %s alert of rule %q: %s", outcome.Alert.Severity(), outcome.RuleName, outcome.WhyNone),
			Detail:  detail,
		})
	}
	return found
}

// UntoldInPlan words an untold outcome for a plan, which warns of one check and not of all.
func UntoldInPlan(outcome paging.Outcome, routing paging.Routing) Finding {
	labels := "no labels"
	if keys := outcome.Alert.LabelKeys(); len(keys) > 0 {
		labels = fmt.Sprintf("the labels %q", keys)
	}
	cause := fmt.Sprintf("Its %s alert has %s, and %s. %s", outcome.Alert.Severity(), labels, outcome.WhyNone, routing.EmptyCauses())
	return Finding{
		Code:    NobodyIsTold,
		Summary: "Nobody would be told of an outage",
		Detail:  strings.TrimSpace(cause) + " Others may be in the same position: `terraform-provider-serviceradar audit` lists them.",
	}
}
