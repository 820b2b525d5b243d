package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// Placed is a finding that hangs on the rest of an estate.
type Placed struct {
	Finding
	Subject paging.Subject
	// Case is the status or the severity of the alert that the finding is about; "" if it is about none.
	Case string
	// Involves lists every object that could mend the finding, and so can accept it. Subject is among them.
	Involves []paging.Subject
}

// OfEstate reads every finding off an estate's outcomes, and gives each once.
func OfEstate(estate paging.Estate, outcomes []paging.Outcome) []Placed {
	var found []Placed
	for _, route := range estate.Routing.Routes() {
		if route.Enabled {
			found = append(found, OfRoutePlace(route, estate)...)
		}
	}
	for _, outcome := range outcomes {
		found = append(found, OfDelivery(outcome, estate.Routing)...)
	}
	found = FirstOfEachCode(found)
	for _, outcome := range outcomes {
		if outcome.IsUntold() {
			found = append(found, about(outcome, Untold(outcome)))
		}
		if outcome.Repeats != "" {
			found = append(found, about(outcome, overlap(outcome)))
		}
	}
	return slices.Concat(found, checksWithoutARule(estate, outcomes), heartbeatsOf(estate))
}

// FirstOfEachCode keeps one finding for each object and code, since many alerts can meet one fault of a route.
func FirstOfEachCode(found []Placed) []Placed {
	type key struct {
		subject paging.Subject
		code    string
	}
	seen := map[key]bool{}
	return slices.DeleteFunc(found, func(f Placed) bool {
		isRepeat := seen[key{f.Subject, f.Name}]
		seen[key{f.Subject, f.Name}] = true
		return isRepeat
	})
}

// Behind lists the objects that an alert comes from, and the rule that it repeats.
func Behind(outcome paging.Outcome) []paging.Subject {
	subjects := []paging.Subject{outcome.Source, outcome.RaisedBy}
	if outcome.Repeats != "" {
		subjects = append(subjects, paging.Subject{Kind: paging.RuleKind, Key: outcome.Repeats})
	}
	return subjects
}

func about(outcome paging.Outcome, f Finding) Placed {
	return Placed{Finding: f, Subject: outcome.Source, Case: outcome.Case(), Involves: Behind(outcome)}
}

// maxNamed is how many objects a finding names before it counts the rest.
const maxNamed = 3

// nameFirstFew lists the distinct sources of some outcomes.
func nameFirstFew(estate paging.Estate, outcomes []paging.Outcome) string {
	var titles []string
	seen := map[paging.Subject]bool{}
	for _, outcome := range outcomes {
		if !seen[outcome.Source] {
			titles = append(titles, estate.Title(outcome.Source))
		}
		seen[outcome.Source] = true
	}
	return firstFew(titles)
}

func firstFew(titles []string) string {
	if len(titles) > maxNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(titles[:maxNamed], ", "), len(titles)-maxNamed)
	}
	return strings.Join(titles, ", ")
}
