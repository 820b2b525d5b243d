package paging

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

// RuleSet holds alert rules, indexed so that no check has to try every rule. The zero value is empty.
type RuleSet struct {
	byName, byID map[string]*indexedRule
	// bySlug holds the rules that are narrowed to each check, and under anySlug those that are not.
	bySlug map[string][]*indexedRule
}

const anySlug = ""

type indexedRule struct {
	Rule
	slugs              []string
	forecastsIfEnabled func() []Alert // Rule.ForecastsIfEnabled, worked out once
}

// forecasts is empty for a rule that is disabled.
func (r *indexedRule) forecasts() []Alert {
	if !r.Enabled {
		return nil
	}
	return r.forecastsIfEnabled()
}

// NewRuleSet indexes rules.
func NewRuleSet(rules []Rule) RuleSet {
	var set RuleSet
	for _, rule := range rules {
		set.put(rule)
	}
	return set
}

// clone returns a set that can be changed by itself.
func (s RuleSet) clone() RuleSet {
	var copied RuleSet
	for _, rule := range s.sorted() {
		copied.add(rule)
	}
	return copied
}

// put adds a rule in place of any that has its ID or its name.
func (s *RuleSet) put(rule Rule) {
	s.remove(s.byID[rule.ID])
	s.remove(s.byName[rule.Name])
	indexed := &indexedRule{Rule: rule, slugs: rule.Slugs()}
	if len(indexed.slugs) == 0 {
		indexed.slugs = []string{anySlug}
	}
	indexed.forecastsIfEnabled = sync.OnceValue(indexed.ForecastsIfEnabled)
	s.add(indexed)
}

func (s *RuleSet) add(rule *indexedRule) {
	if s.byName == nil {
		*s = RuleSet{byName: map[string]*indexedRule{}, byID: map[string]*indexedRule{}, bySlug: map[string][]*indexedRule{}}
	}
	s.byName[rule.Name] = rule
	if rule.ID != "" {
		s.byID[rule.ID] = rule
	}
	for _, slug := range rule.slugs {
		s.bySlug[slug] = append(s.bySlug[slug], rule)
	}
}

// remove does nothing for nil.
func (s *RuleSet) remove(rule *indexedRule) {
	if rule == nil {
		return
	}
	delete(s.byName, rule.Name)
	delete(s.byID, rule.ID)
	for _, slug := range rule.slugs {
		s.bySlug[slug] = slices.DeleteFunc(s.bySlug[slug], func(other *indexedRule) bool { return other == rule })
	}
}

// Rule finds a rule by its ID; nil if there is none.
func (s RuleSet) Rule(id string) *Rule {
	if rule := s.byID[id]; rule != nil {
		return &rule.Rule
	}
	return nil
}

func (s RuleSet) sorted() []*indexedRule {
	return slices.SortedFunc(maps.Values(s.byName), func(x, y *indexedRule) int { return cmp.Compare(x.Name, y.Name) })
}

// KeptChecks stands a check for each that the provider keeps an enabled rule for, by slug. It serves where the checks
// themselves are not read.
func (s RuleSet) KeptChecks() map[string]Check {
	checks := map[string]Check{}
	for _, rule := range s.byName {
		if slug, isNamed := CheckOfRule(rule.Name); isNamed && rule.Enabled && rule.Description == KeptRuleDescription {
			checks[slug] = Check{Slug: slug, Name: slug, Enabled: true, Emits: true, TargetKeys: []string{graph.Singleton}}
		}
	}
	return checks
}

// RepeatFloor returns the enabled rule with the largest renotify_seconds. The server refuses a new policy that repeats
// sooner than that. Without such a rule the result is the zero Rule.
func (s RuleSet) RepeatFloor() Rule {
	slowest := &indexedRule{}
	for _, rule := range s.byName {
		order := cmp.Or(cmp.Compare(rule.RenotifySeconds, slowest.RenotifySeconds), cmp.Compare(slowest.Name, rule.Name))
		if rule.Enabled && order > 0 {
			slowest = rule
		}
	}
	return slowest.Rule
}

// candidatesFor returns the rules that one event of a check could be enough to fire.
func (s RuleSet) candidatesFor(slug string) []*Rule {
	var candidates []*Rule
	for _, rule := range slices.Concat(s.bySlug[strings.ToLower(slug)], s.bySlug[anySlug]) {
		if rule.Enabled && rule.Signal == EventSignal && rule.Threshold <= 1 && !rule.DisablesAlert() {
			candidates = append(candidates, &rule.Rule)
		}
	}
	return candidates
}
