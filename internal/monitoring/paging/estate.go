// Package paging answers one question: for each alert that an estate can raise, who is told, when, and is that sure?
//
// A check's change of status is an Event. A Rule that the event opens raises an Alert. Routing takes the alert through
// routes, policies and channels to a Delivery. An Estate holds all of these, and its Answer follows every alert.
package paging

import (
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

// Estate is the monitoring of one server, as it is or as a plan would leave it. Any part may be left empty.
//
// Rules and Routing are indexed when they are made and never change, so several estates can share them.
type Estate struct {
	Checks     []Check
	Rules      RuleSet
	EventRules []EventRule
	Routing    Routing
}

// Outcome is one alert, and what becomes of it.
type Outcome struct {
	// Status is that of the check which causes the alert; "" where no check does.
	Status           monitoring.Status
	RuleID, RuleName string
	Alert            Alert
	Delivery
}

// IsUntold reports an alert that is not sure to reach anyone.
func (o Outcome) IsUntold() bool { return o.WhyNone != "" }

// Answer holds the outcomes of every enabled object of an estate.
type Answer struct {
	OfCheck map[string][]Outcome // by slug
	// OfRule is by ID. A rule that covers checks has the outcome for one of them: one that is untold, if any is.
	OfRule      map[string][]Outcome
	OfEventRule map[string][]Outcome // by ID
}

// Answer follows every alert that the estate can raise.
func (e Estate) Answer() Answer {
	answer := Answer{OfCheck: map[string][]Outcome{}, OfRule: map[string][]Outcome{}, OfEventRule: map[string][]Outcome{}}
	for _, check := range e.Checks {
		if !check.Enabled {
			continue
		}
		outcomes := e.OutcomesOf(check)
		answer.OfCheck[check.Slug] = outcomes
		for _, outcome := range outcomes {
			if answer.OfRule[outcome.RuleID] == nil || outcome.IsUntold() {
				outcome.Status = ""
				answer.OfRule[outcome.RuleID] = []Outcome{outcome}
			}
		}
	}
	for _, rule := range e.Rules.all {
		if rule.Enabled && answer.OfRule[rule.ID] == nil {
			answer.OfRule[rule.ID] = e.follow(rule.ID, rule.Name, rule.forecasts())
		}
	}
	for _, rule := range e.EventRules {
		if rule.Enabled {
			answer.OfEventRule[rule.ID] = e.follow(rule.ID, rule.Name, rule.Forecasts())
		}
	}
	return answer
}

func (e Estate) follow(ruleID, ruleName string, alerts []Alert) []Outcome {
	var outcomes []Outcome
	for _, alert := range alerts {
		outcomes = append(outcomes, Outcome{RuleID: ruleID, RuleName: ruleName, Alert: alert, Delivery: e.Routing.Follow(alert)})
	}
	return outcomes
}

// OutcomesOf is the part of the Answer that is about one check, which need not be among the estate's own. The gravest
// status comes first, and within a status the rule that the check keeps.
func (e Estate) OutcomesOf(check Check) []Outcome {
	if !check.Emits {
		return nil
	}
	var outcomes []Outcome
	for _, status := range graph.RuleStatuses {
		change := check.ChangeTo(status)
		for _, rule := range e.rulesOpenedBy(check, change) {
			alert := rule.ForecastOf(change)
			outcomes = append(outcomes, Outcome{
				Status: status, RuleID: rule.ID, RuleName: rule.Name, Alert: alert, Delivery: e.Routing.Follow(alert),
			})
		}
	}
	return outcomes
}

// rulesOpenedBy lays the rules that a check keeps over the estate's. Becoming healthy is no outage, so it counts only
// for a check that asks for an alert on it.
func (e Estate) rulesOpenedBy(check Check, change StatusChange) []*Rule {
	kept, isKept := check.KeptRules[change.To]
	if !isKept && !slices.Contains(monitoring.Outages, change.To) {
		return nil
	}
	var rules []*Rule
	if isKept {
		rules = append(rules, &kept)
	}
	for _, rule := range e.Rules.firedBy(change) {
		if !check.overwrites(rule.Name) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// Overlap is a status of a check on which several rules open.
type Overlap struct {
	Status    monitoring.Status
	RuleNames []string
}

// Overlaps finds the statuses that alert more than once among the outcomes of a check.
func Overlaps(outcomes []Outcome) []Overlap {
	var overlaps []Overlap
	for _, status := range graph.RuleStatuses {
		if names := RulesOpenOn(status, outcomes); len(names) > 1 {
			overlaps = append(overlaps, Overlap{Status: status, RuleNames: names})
		}
	}
	return overlaps
}

// RulesOpenOn names the rules that open on a status, among the outcomes of a check.
func RulesOpenOn(status monitoring.Status, outcomes []Outcome) []string {
	var names []string
	for _, outcome := range outcomes {
		if outcome.Status == status {
			names = append(names, outcome.RuleName)
		}
	}
	return names
}

// FirstRuleTakenBy finds the first of the wanted rules that has an alert which one of the estate's routes may take.
func (e Estate) FirstRuleTakenBy(route Route, isWanted func(*Rule) bool) (rule *Rule, found bool) {
	for _, rule := range e.Rules.all {
		if !rule.Enabled || !isWanted(&rule.Rule) {
			continue
		}
		for _, alert := range rule.forecasts() {
			if e.Routing.mayTake(&route, alert) {
				return &rule.Rule, true
			}
		}
	}
	return nil, false
}
