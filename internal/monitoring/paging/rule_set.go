package paging

import (
	"slices"
	"strings"
	"sync"
)

// RuleSet holds alert rules, indexed so that no check has to try every rule. The zero value is empty.
type RuleSet struct {
	all       []*indexedRule
	byName    map[string]*indexedRule
	bySlug    map[string][]*indexedRule
	ofAnySlug []*indexedRule
}

type indexedRule struct {
	Rule
	forecasts func() []Alert // Rule.Forecasts, worked out once
}

// NewRuleSet indexes rules, and keeps their order.
func NewRuleSet(rules []Rule) RuleSet {
	set := RuleSet{byName: map[string]*indexedRule{}, bySlug: map[string][]*indexedRule{}}
	for _, rule := range rules {
		indexed := &indexedRule{Rule: rule}
		indexed.forecasts = sync.OnceValue(indexed.Forecasts)
		set.all = append(set.all, indexed)
		set.byName[rule.Name] = indexed

		slugs := rule.Slugs()
		if len(slugs) == 0 {
			set.ofAnySlug = append(set.ofAnySlug, indexed)
		}
		for _, slug := range slugs {
			set.bySlug[slug] = append(set.bySlug[slug], indexed)
		}
	}
	return set
}

// HasEnabled reports whether an enabled rule has the name.
func (s RuleSet) HasEnabled(name string) bool {
	rule := s.byName[name]
	return rule != nil && rule.Enabled
}

// RepeatFloor returns the enabled rule with the largest renotify_seconds. The server refuses a new policy that repeats
// sooner than that. Without such a rule the result is the zero Rule.
func (s RuleSet) RepeatFloor() Rule {
	var slowest Rule
	for _, rule := range s.all {
		if rule.Enabled && rule.RenotifySeconds > slowest.RenotifySeconds {
			slowest = rule.Rule
		}
	}
	return slowest
}

// firedBy returns the enabled rules that one change is enough to fire.
func (s RuleSet) firedBy(change StatusChange) []*Rule {
	event := change.Event()
	var fired []*Rule
	for _, rule := range slices.Concat(s.bySlug[strings.ToLower(change.Slug)], s.ofAnySlug) {
		if rule.Threshold <= 1 && rule.Opens(event) {
			fired = append(fired, &rule.Rule)
		}
	}
	return fired
}
