package findings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// Untold is the finding of an alert that nobody is sure to be told of.
func Untold(outcome paging.Outcome) Finding {
	lead := "Nobody is told"
	if outcome.IsUnsure {
		lead = "Nobody is sure to be told"
	}
	return Finding{
		Code:    NobodyIsTold,
		Summary: fmt.Sprintf("%s of the %s of rule %q: %s", lead, alertWords(outcome), outcome.RaisedBy.Key, outcome.WhyNone),
		Detail:  "It has " + labelWords(outcome) + ".",
	}
}

func alertWords(outcome paging.Outcome) string {
	return strings.TrimSpace(outcome.Alert.Severity() + " alert")
}

func labelWords(outcome paging.Outcome) string {
	keys := outcome.Alert.LabelKeys()
	if outcome.Rule != nil {
		keys = append(keys, outcome.Rule.Unknown.Labels...)
	}
	switch {
	case len(keys) > 0:
		return fmt.Sprintf("the labels %q", keys)
	case outcome.Rule != nil && (outcome.Rule.Unknown.AllLabels || outcome.Rule.Places.Alert.IsUnknown()):
		return "labels that are known only after apply"
	}
	return "no labels"
}

// UntoldInPlan is the one finding for all the alerts that a plan leaves untold. today holds the server's outcomes.
func UntoldInPlan(estate paging.Estate, untold, today []paging.Outcome) Finding {
	first := untold[0]
	cause := fmt.Sprintf("The %s of %s has %s, and %s. %s",
		alertWords(first), estate.Title(first.Source), labelWords(first), first.WhyNone, estate.Routing.EmptyCauses())
	return Finding{
		Code:    NobodyIsTold,
		Summary: "Nobody would be told of an outage",
		Detail: fmt.Sprintf("After this plan, nobody is sure to hear of %s. %s\n\n%s",
			nameFirstFew(estate, untold), whoHearsToday(untold, today), strings.TrimSpace(cause)),
	}
}

func whoHearsToday(untold, today []paging.Outcome) string {
	type alert struct {
		source paging.Subject
		status monitoring.Status
	}
	isUntold := map[alert]bool{}
	for _, outcome := range untold {
		isUntold[alert{outcome.Source, outcome.Status}] = true
	}
	var channels []string
	for _, outcome := range today {
		for _, message := range outcome.Messages {
			name := "a channel that the server hides"
			if message.Channel.Name != "" {
				name = strconv.Quote(message.Channel.Name)
			}
			if isUntold[alert{outcome.Source, outcome.Status}] && !slices.Contains(channels, name) {
				channels = append(channels, name)
			}
		}
	}
	if len(channels) == 0 {
		return "Nobody does today."
	}
	return "Told today: " + strings.Join(channels, ", ") + "."
}
