// Package paging answers one question: for each alert that an estate can raise, who is told, when, and is that sure?
//
// A check's change of status is an Event. A Rule that the event opens raises an Alert. Routing takes the alert through
// routes, policies and channels to a Delivery. An Estate holds all of these, and its Outcomes follow every alert.
// A plan is a list of Edits, which turn one estate into another.
package paging

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

// Estate is the monitoring of one server, as it is or as a plan would leave it. Any part may be left empty.
type Estate struct {
	Checks     map[string]Check // by slug
	Rules      RuleSet
	EventRules []EventRule
	Routing    Routing
}

// Kind is a kind of object in an estate, as messages call it.
type Kind string

// The kinds.
const (
	CheckKind     Kind = "check"
	RuleKind      Kind = "alert rule"
	EventRuleKind Kind = "event rule"
	RouteKind     Kind = "notification route"
)

// Subject names an object of an estate: a check by its slug, and any other by its name.
type Subject struct {
	Kind Kind
	Key  string
}

// Name is what people call an object.
func (e Estate) Name(s Subject) string {
	if s.Kind == CheckKind {
		return cmp.Or(e.Checks[s.Key].Name, s.Key)
	}
	return s.Key
}

// Title is an object's kind and name.
func (e Estate) Title(s Subject) string { return fmt.Sprintf("%s %q", s.Kind, e.Name(s)) }

// Outcome is one alert, and what becomes of it.
type Outcome struct {
	// Source is the check that causes the alert or, where no check does, the rule that raises it.
	Source Subject
	// Status is the check's; "" where no check causes the alert.
	Status monitoring.Status
	// RaisedBy is the alert rule or the event rule. Rule is nil for the latter.
	RaisedBy Subject
	Rule     *Rule
	// IsServersOwn says that the rule came with the server or with a pack.
	IsServersOwn bool
	// Repeats names another rule that opens on the same event of the check, and comes first; "" for none.
	Repeats string
	Alert   Alert
	Delivery
}

// IsUntold reports an alert that is not sure to reach anyone.
func (o Outcome) IsUntold() bool { return o.WhyNone != "" }

// Case tells the alerts of one source apart: a check's by their status, and a rule's by their severity.
func (o Outcome) Case() string { return cmp.Or(string(o.Status), o.Alert.Severity()) }

// Outcomes follows every alert that the estate can raise: those of checks, then of the rules that cover no check, then
// of event rules.
func (e Estate) Outcomes() []Outcome {
	var outcomes []Outcome
	for _, slug := range slices.Sorted(maps.Keys(e.Checks)) {
		outcomes = append(outcomes, e.OutcomesOf(e.Checks[slug])...)
	}
	coversACheck := map[*Rule]bool{}
	for i := range outcomes {
		coversACheck[outcomes[i].Rule] = true
	}
	for _, rule := range e.Rules.sorted() {
		if !coversACheck[&rule.Rule] {
			outcomes = append(outcomes, e.outcomesOfRule(rule)...)
		}
	}
	for i := range e.EventRules {
		outcomes = append(outcomes, e.outcomesOfEventRule(&e.EventRules[i])...)
	}
	return outcomes
}

// OutcomesOf follows one check's alerts, the gravest status first. Becoming healthy is no outage, so it counts only for
// a check that keeps a rule for it.
func (e Estate) OutcomesOf(check Check) []Outcome {
	if !check.Enabled || !check.Emits {
		return nil
	}
	var outcomes []Outcome
	candidates := e.Rules.candidatesFor(check.Slug)
	for _, status := range graph.RuleStatuses {
		if _, isKept := check.KeptRules[status]; isKept || status != monitoring.Healthy {
			outcomes = append(outcomes, e.outcomesOfStatus(check, status, candidates)...)
		}
	}
	return outcomes
}

// outcomesOfStatus has an outcome for each rule that opens on some change to the status.
func (e Estate) outcomesOfStatus(check Check, status monitoring.Status, candidates []*Rule) []Outcome {
	var outcomes []Outcome
	missed := ""
	for _, change := range check.changesTo(status) {
		event := change.Event()
		firstToOpen := ""
		for _, rule := range candidates {
			if !rule.Opens(event) {
				continue
			}
			i := slices.IndexFunc(outcomes, func(o Outcome) bool { return o.Rule == rule })
			if i < 0 {
				i = len(outcomes)
				outcomes = append(outcomes, e.follow(check.Subject(), rule, rule.ForecastOf(change)))
				outcomes[i].Status = status
			}
			outcomes[i].Repeats = cmp.Or(outcomes[i].Repeats, firstToOpen)
			firstToOpen = cmp.Or(firstToOpen, rule.Name)
		}
		if firstToOpen == "" && missed == "" && check.wantsAlertOn(status) {
			missed = "no rule opens " + change.circumstance(check)
		}
	}
	if missed != "" || check.IsUndecided {
		for i := range outcomes {
			outcomes[i].doubt(missed)
		}
	}
	return outcomes
}

func (e Estate) follow(source Subject, rule *Rule, alert Alert) Outcome {
	return Outcome{
		Source: source, RaisedBy: rule.Subject(), Rule: rule, IsServersOwn: rule.IsServersOwn,
		Alert: alert, Delivery: e.Routing.Follow(alert),
	}
}

func (e Estate) outcomesOfRule(rule *indexedRule) []Outcome {
	var outcomes []Outcome
	source := rule.Subject()
	if slug, isNamed := CheckOfRule(rule.Name); isNamed && rule.Description == KeptRuleDescription && e.Checks[slug].Enabled {
		source = e.Checks[slug].Subject()
	}
	for _, alert := range rule.forecasts() {
		outcomes = append(outcomes, e.follow(source, &rule.Rule, alert))
	}
	return outcomes
}

// outcomesOfEventRule allows for the server applying only the first event rule that matches a log.
func (e Estate) outcomesOfEventRule(rule *EventRule) []Outcome {
	var outcomes []Outcome
	for _, alert := range rule.Forecasts() {
		outcome := Outcome{
			Source: rule.Subject(), RaisedBy: rule.Subject(), IsServersOwn: rule.IsServersOwn,
			Alert: alert, Delivery: e.Routing.Follow(alert),
		}
		for i := range e.EventRules {
			outcome.yieldTo(&e.EventRules[i], rule)
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

func (o *Outcome) yieldTo(rival, rule *EventRule) {
	switch hides := rival.hides(rule); {
	case hides == Maybe:
		o.doubt("")
	case hides == Yes && rival.Priority == rule.Priority:
		o.doubt(fmt.Sprintf("event rule %q has the same priority and matches all its logs, and only one of the two is applied", rival.Name))
	case hides == Yes:
		o.Delivery = Delivery{WhyNone: fmt.Sprintf("event rule %q comes first and matches all its logs, so it is never applied", rival.Name)}
	}
}

// declaredAlerts yields the alerts of each alert rule and each event rule. One that a user has disabled counts, since its
// route is needed again when it resumes.
func (e Estate) declaredAlerts(yield func([]Alert) bool) {
	for _, rule := range e.Rules.byName {
		if (rule.Enabled || !rule.IsServersOwn) && !yield(rule.forecastsIfEnabled()) {
			return
		}
	}
	for _, rule := range e.EventRules {
		rule.Enabled = rule.Enabled || !rule.IsServersOwn
		if !yield(rule.Forecasts()) {
			return
		}
	}
}

// HasAlertFor reports whether an expression may match any alert that the estate declares.
func (e Estate) HasAlertFor(match Expression) bool {
	for alerts := range e.declaredAlerts {
		if match.mayTakeOneOf(alerts) {
			return true
		}
	}
	return false
}

// LabelKeys returns the keys of the labels that the estate's alerts have, sorted.
func (e Estate) LabelKeys() []string {
	keys := map[string]bool{}
	for alerts := range e.declaredAlerts {
		for _, alert := range alerts {
			for key := range alert.Labels {
				keys[key] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(keys))
}

// mayTakeOneOf allows for the statuses that an alert has later.
func (e Expression) mayTakeOneOf(alerts []Alert) bool {
	return slices.ContainsFunc(alerts, func(alert Alert) bool {
		alert.isAging = true
		return e.Matches(alert) != No
	})
}
