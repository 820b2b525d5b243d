package paging

import (
	"maps"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

// Edit is what a plan does to one object of an estate.
type Edit interface {
	// Subjects names the object before and after. One is the zero Subject for a create, and the other for a destroy.
	Subjects() (before, after Subject)

	apply(*Estate)
	// outcomes follows the alerts that the edit bears on, in an estate that it has been applied to.
	outcomes(Estate) []Outcome
}

// The edits. Before is nil for a create, and After for a destroy.
type (
	// CheckEdit is an edit of a check, and of the rules that it keeps.
	CheckEdit struct{ Before, After *Check }
	// RuleEdit is an edit of an alert rule.
	RuleEdit struct{ Before, After *Rule }
	// EventRuleEdit is an edit of an event rule.
	EventRuleEdit struct{ Before, After *EventRule }
	// RouteEdit is an edit of a route.
	RouteEdit struct{ Before, After *Route }
)

// With returns a copy of the estate that the edits have been applied to.
func (e Estate) With(edits ...Edit) Estate {
	copied := Estate{Checks: map[string]Check{}, Rules: e.Rules.clone(), EventRules: slices.Clone(e.EventRules), Routing: e.Routing}
	maps.Copy(copied.Checks, e.Checks)
	for _, edit := range edits {
		copied.Apply(edit)
	}
	return copied
}

// Apply changes an estate that With has returned. The order of a plan's edits does not matter.
func (e *Estate) Apply(edit Edit) { edit.apply(e) }

// OutcomesAround follows the alerts that an applied edit bears on, at less cost than Outcomes.
func (e Estate) OutcomesAround(edit Edit) []Outcome { return edit.outcomes(e) }

func subjects[T any, P interface {
	*T
	Subject() Subject
}](before, after P) (Subject, Subject) {
	var was, is Subject
	if before != nil {
		was = before.Subject()
	}
	if after != nil {
		is = after.Subject()
	}
	return was, is
}

// Subjects implements Edit.
func (d CheckEdit) Subjects() (before, after Subject) { return subjects(d.Before, d.After) }

// Subjects implements Edit.
func (d RuleEdit) Subjects() (before, after Subject) { return subjects(d.Before, d.After) }

// Subjects implements Edit.
func (d EventRuleEdit) Subjects() (before, after Subject) { return subjects(d.Before, d.After) }

// Subjects implements Edit.
func (d RouteEdit) Subjects() (before, after Subject) { return subjects(d.Before, d.After) }

func (d CheckEdit) apply(e *Estate) {
	if d.Before != nil {
		// Another block of the plan may have taken the slug already.
		if held := e.Checks[d.Before.Slug]; held.KeptRules == nil || held.ID == d.Before.ID {
			delete(e.Checks, d.Before.Slug)
			if d.After == nil || d.After.Slug != d.Before.Slug {
				e.removeKeptRules(d.Before)
			}
		}
	}
	if d.After == nil {
		return
	}
	e.Checks[d.After.Slug] = *d.After
	ids := e.removeKeptRules(d.After)
	for _, status := range graph.RuleStatuses {
		if rule, isKept := d.After.KeptRules[status]; isKept {
			rule.ID = ids[rule.Name]
			e.Rules.put(rule)
		}
	}
}

// removeKeptRules returns the IDs of the rules that it removes, by name.
func (e *Estate) removeKeptRules(check *Check) map[string]string {
	ids := map[string]string{}
	for _, name := range KeptRuleNames(check.Slug) {
		rule := e.Rules.byName[name]
		if rule != nil && check.ManagesRules && (len(check.KeptRules) > 0 || rule.Description == KeptRuleDescription) {
			ids[name] = rule.ID
			e.Rules.remove(rule)
		}
	}
	return ids
}

func (d CheckEdit) outcomes(e Estate) []Outcome {
	if d.After == nil {
		return nil
	}
	return e.OutcomesOf(*d.After)
}

func (d RuleEdit) apply(e *Estate) {
	if d.Before != nil {
		e.Rules.remove(e.Rules.byID[d.Before.ID])
	}
	if d.After != nil {
		e.Rules.put(*d.After)
	}
}

func (d RuleEdit) outcomes(e Estate) []Outcome {
	if d.After == nil {
		return nil
	}
	slugs := d.After.Slugs()
	if len(slugs) == 0 && d.After.Threshold <= 1 && slices.ContainsFunc(monitoring.Outages, d.After.OpensOn) {
		slugs = slices.Collect(maps.Keys(e.Checks))
	}
	var outcomes []Outcome
	for _, slug := range slugs {
		outcomes = append(outcomes, e.OutcomesOf(e.Checks[slug])...)
	}
	if slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.RaisedBy == d.After.Subject() }) {
		return outcomes
	}
	return e.outcomesOfRule(e.Rules.byName[d.After.Name])
}

func (d EventRuleEdit) apply(e *Estate) {
	e.EventRules = slices.DeleteFunc(e.EventRules, func(held EventRule) bool {
		return d.Before != nil && held.ID == d.Before.ID || d.After != nil && held.Name == d.After.Name
	})
	if d.After != nil {
		e.EventRules = append(e.EventRules, *d.After)
	}
}

func (d EventRuleEdit) outcomes(e Estate) []Outcome {
	if d.After == nil {
		return nil
	}
	outcomes := e.outcomesOfEventRule(d.After)
	for i := range e.EventRules {
		if d.After.hides(&e.EventRules[i]) == Yes {
			outcomes = append(outcomes, e.outcomesOfEventRule(&e.EventRules[i])...)
		}
	}
	return outcomes
}

func (d RouteEdit) apply(e *Estate) {
	if d.After != nil {
		e.Routing = e.Routing.WithRoute(*d.After)
	}
	if d.Before != nil && (d.After == nil || d.After.ID != d.Before.ID) {
		e.Routing = e.Routing.WithoutRoute(d.Before.ID)
	}
}

// outcomes goes by rules, since each alert of a check is one that a rule forecasts.
func (d RouteEdit) outcomes(e Estate) []Outcome {
	mayTake := func(alerts []Alert) bool {
		return d.Before != nil && d.Before.Match.mayTakeOneOf(alerts) || d.After != nil && d.After.Match.mayTakeOneOf(alerts)
	}
	var outcomes []Outcome
	for _, rule := range e.Rules.byName {
		if mayTake(rule.forecasts()) {
			outcomes = append(outcomes, e.outcomesOfRule(rule)...)
		}
	}
	for i := range e.EventRules {
		if mayTake(e.EventRules[i].Forecasts()) {
			outcomes = append(outcomes, e.outcomesOfEventRule(&e.EventRules[i])...)
		}
	}
	return outcomes
}
