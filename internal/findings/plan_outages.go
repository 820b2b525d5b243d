package findings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// Effect is something that a plan does to an outage which is under way. It passes with the outage, so it has no code.
type Effect struct {
	Summary string
	detail  string // has a %s for the names
}

// The effects, in the order in which a plan reports them.
var (
	resolvesAlert = Effect{"This plan resolves an open alert",
		"The apply resolves the open alerts of %s, because the rules that raised them go. That stops later steps and repeats. " +
			"No all-clear is sent, so tell those who were paged, and close any incident that the page opened elsewhere."}
	leavesAlertOpen = Effect{"This plan leaves an alert open",
		"An open alert of %s loses its check or its rule. Terraform resolves only the alerts of a check's own rules, " +
			"so this one stays open, and its later steps and repeats still page. " +
			"Resolve it in ServiceRadar, unless its rule stays and a new check takes the slug."}
	disablesDownCheck = Effect{"This plan disables a check that has an open alert",
		"The alerts of %s stay open while the check does not run, and their later steps and repeats still page. " +
			"Acknowledge them in ServiceRadar, and do not resolve them: a check that resumes while it is down raises no other."}
	raisesNoAlert = Effect{"An outage that is under way will not be told",
		"This plan changes the rules, labels or routes of what is down now: %s. A rule fires only when a status changes, " +
			"so the change raises no alert for this outage. Tell those who should know."}
	keepsLabels = Effect{"An open alert keeps its old labels and severity",
		"This plan changes the labels or the severity of %s. An alert keeps those that it was raised with, " +
			"so a route for the new ones is not told of this outage. Tell those who should know."}
	staysUnrouted = Effect{"An open alert will not reach its new route",
		"No route sends the open alert of %s today. ServiceRadar does not look again at an alert that no route took, " +
			"so unless an earlier route did, this outage will not be told. Tell those who should know."}
	stopsEscalating = Effect{"An open alert will stop escalating",
		"After this plan, a route that has the open alert of %s no longer sends it, so that route's later steps and repeats are dropped. " +
			"An alert keeps the labels that it was raised with. Apply once it is resolved, or keep a route for those labels until then."}
	pagesAgain = Effect{"An open alert goes to another route",
		"After this plan, another route takes the open alert of %s, and sends all its overdue steps at once."}

	effects = []Effect{resolvesAlert, leavesAlertOpen, disablesDownCheck, raisesNoAlert, keepsLabels, staysUnrouted, stopsEscalating, pagesAgain}
)

// Impact is an effect on the outage of one check, or on the alerts of one rule that is about no check.
type Impact struct {
	Effect
	Subject paging.Subject
}

// CheckChange is what a plan does to a check that exists, beyond what an estate shows.
type CheckChange struct {
	Name string
	// IsDeleted holds for a replacement too.
	IsDeleted, IsDisabled bool
	// RulesThatGo names the rules whose open alerts the apply resolves.
	RulesThatGo []string
}

// OutagePlan holds a plan against what is happening on the server.
type OutagePlan struct {
	Today, Planned paging.Estate
	// Alerts holds the open alerts, by their AlertSubject.
	Alerts map[paging.Subject][]paging.Alert
	// Down and CheckChanges go by slug.
	Down         map[string]bool
	CheckChanges map[string]CheckChange
}

// AlertSubject is the check that an open alert is about, or else its rule, or else the alert itself.
func AlertSubject(alert paging.Alert) paging.Subject {
	switch origin := alert.Origin(); {
	case origin.Slug != "":
		return paging.Subject{Kind: paging.CheckKind, Key: origin.Slug}
	case origin.RuleName != "":
		return paging.Subject{Kind: paging.RuleKind, Key: origin.RuleName}
	}
	return paging.Subject{Kind: "alert", Key: monitoring.TextAt(alert.Fields, "title")}
}

// Subjects lists all that is down or has an open alert.
func (p OutagePlan) Subjects() []paging.Subject {
	subjects := slices.Collect(maps.Keys(p.Alerts))
	for slug := range p.Down {
		if subject := (paging.Subject{Kind: paging.CheckKind, Key: slug}); p.Alerts[subject] == nil {
			subjects = append(subjects, subject)
		}
	}
	slices.SortFunc(subjects, func(x, y paging.Subject) int { return cmp.Or(cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.Key, y.Key)) })
	return subjects
}

// Impacts lists what the plan does to the outages of some subjects, each once.
func (p OutagePlan) Impacts(subjects ...paging.Subject) []Impact {
	var impacts []Impact
	for _, subject := range subjects {
		var found []Effect
		for _, alert := range p.Alerts[subject] {
			found = append(found, p.effectsOn(alert)...)
		}
		if subject.Kind == paging.CheckKind && p.changesAnUnraisedAlert(subject) {
			found = append(found, raisesNoAlert)
		}
		for _, effect := range effects {
			if slices.Contains(found, effect) {
				impacts = append(impacts, Impact{effect, subject})
			}
		}
	}
	return impacts
}

// Warnings has one finding for each effect, which names the first few subjects.
func (p OutagePlan) Warnings(impacts []Impact) []Finding {
	var found []Finding
	for _, effect := range effects {
		var titles []string
		for _, impact := range impacts {
			if impact.Effect == effect {
				titles = append(titles, p.title(impact.Subject))
			}
		}
		if len(titles) > 0 {
			found = append(found, Finding{Summary: effect.Summary, Detail: fmt.Sprintf(effect.detail, firstFew(titles))})
		}
	}
	return found
}

func (p OutagePlan) title(subject paging.Subject) string {
	if name := p.CheckChanges[subject.Key].Name; subject.Kind == paging.CheckKind && name != "" {
		return fmt.Sprintf("%s %q", subject.Kind, name)
	}
	return p.Planned.Title(subject)
}
