package monitoring

import (
	"slices"
	"strings"
)

// Outages are the statuses that a rule may have to cover, the gravest first.
var Outages = []Status{Down, Degraded, Unknown}

// Coverage finds the rules that alert on a check, without trying every rule on every check.
type Coverage struct {
	bySlug map[string][]Rule // under "" are those that name no check
}

// NewCoverage indexes rules.
func NewCoverage(rules []Rule) Coverage {
	c := Coverage{map[string][]Rule{}}
	for _, rule := range rules {
		slugs := rule.Slugs()
		if len(slugs) == 0 {
			slugs = []string{""}
		}
		for _, slug := range slugs {
			c.bySlug[slug] = append(c.bySlug[slug], rule)
		}
	}
	return c
}

// Slugs returns the checks that a rule is narrowed to; none for a rule that is not.
func (r Rule) Slugs() (slugs []string) {
	if attributes, _ := r.Match["attribute_equals"].(map[string]Value); attributes["check_slug"] != nil && r.Match["always"] != true {
		for _, slug := range alternatives(attributes["check_slug"]) {
			slugs = append(slugs, strings.ToLower(text(slug)))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(slugs)))
}

// Of returns the enabled rules that one change is enough to fire.
func (c Coverage) Of(change StatusChange) []Rule {
	event := change.Event()
	return slices.DeleteFunc(slices.Concat(c.bySlug[strings.ToLower(change.Slug)], c.bySlug[""]), func(r Rule) bool { return r.Threshold > 1 || !r.Opens(event) })
}
