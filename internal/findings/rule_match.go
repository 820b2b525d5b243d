package findings

import (
	"maps"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// matchKind is what a rule's match is applied to.
type matchKind struct {
	schema string
	record string // what messages call one
	// emptyMatchesAll says that the server takes an empty match for every record, and not for none.
	emptyMatchesAll bool
}

var (
	matchOnEvents       = matchKind{schema: families.EventMatchKeys, record: "event"}
	matchOnMetrics      = matchKind{schema: families.MetricMatchKeys, record: "sample", emptyMatchesAll: true}
	matchOnLogs         = matchKind{schema: families.LogMatchKeys, record: "log"}
	matchOnPromotedLogs = matchKind{schema: families.PromotionMatchKeys, record: "log"}
)

var (
	// metricConditionKeys hold a condition on a sample's value.
	metricConditionKeys = []string{"condition", "metric_condition", "threshold_condition"}
	// metricLimitKeys give such a condition something to compare with.
	metricLimitKeys = []string{"threshold", "value", "baseline_value", "baseline", "baseline_path"}
)

// review lists how a match selects something other than what it seems to.
func (k matchKind) review(place monitoring.Place, members monitoring.Object) []Finding {
	if place.IsUnknown() {
		return nil
	}
	if len(members) == 0 {
		return []Finding{k.emptyMatch(place.At)}
	}
	match := newKeyedObject(place.At, members, k.schema, NeverMatches)
	review := keyReview{argument: place.At}
	review.checkKeys(match)
	review.checkSelectors(match, "the rule matches every "+k.record)
	if recovery, found := match.inner(paging.RecoveryKey); found {
		review.checkRecovery(recovery)
	}
	for _, name := range metricConditionKeys {
		if condition, found := match.inner(name); found {
			review.checkMetricLimit(condition)
		}
	}
	return review.findings()
}

func (k matchKind) emptyMatch(at monitoring.Path) Finding {
	code := NeverMatches
	effect := "It matches no " + k.record + ", so the rule does nothing."
	if k.emptyMatchesAll {
		code = MatchesEverything
		effect = "It matches every sample of every metric."
	}
	return Finding{
		Code: code, Path: at, Summary: "Empty match",
		Detail: effect + " Say what to match, or write jsonencode({ always = true }) for every " + k.record + ".",
	}
}

func (r *keyReview) checkRecovery(recovery keyedObject) {
	if len(recovery.members) == 0 {
		r.add(NeverResolves, recovery.at, "Empty "+recovery.at.String(), "It never resolves an alert. Say which event does, or leave it out.")
		return
	}
	r.checkSelectors(recovery, "any other event of the group resolves the alert")
}

// matchKeys sorts the keys of a match by what they do.
type matchKeys struct {
	selectors    []string      // those that narrow it
	skipped      []*keyFinding // one for each that the server goes on without
	hasCondition bool
}

func (r *keyReview) sortKeys(match keyedObject) matchKeys {
	var keys matchKeys
	for _, name := range match.names() {
		at := match.at.Member(name)
		members, isObject := match.members[name].(monitoring.Object)
		skipped := r.skipped(at)
		switch {
		case skipped != nil && skipped.key.Equal(at):
			keys.skipped = append(keys.skipped, skipped)
		case slices.Contains(metricConditionKeys, name):
			keys.hasCondition = len(members) > 0
		case name == paging.AlwaysKey, name == paging.RecoveryKey:
		case isObject && len(members) == 0 && strings.HasSuffix(name, "_equals"):
		default:
			keys.selectors = append(keys.selectors, name)
		}
	}
	return keys
}

// checkSelectors adds what follows from the keys of a match taken together. Where a skipped key is the cause, its own
// finding says so, and there is no second one. ifUnnarrowed is the clause for a match that takes everything.
func (r *keyReview) checkSelectors(match keyedObject, ifUnnarrowed string) {
	keys := r.sortKeys(match)
	for _, name := range keys.selectors {
		r.checkEmptyArrays(match, name)
	}
	place := match.at.String()
	isAlways := match.members[paging.AlwaysKey] == true && match.keys.Properties[paging.AlwaysKey] != nil
	switch {
	case isAlways && len(keys.selectors) > 0:
		r.add(MatchesEverything, match.at, place+".always overrides the other keys",
			"ServiceRadar ignores "+strings.Join(keys.selectors, ", ")+", so "+ifUnnarrowed+". Leave always out.")
	case isAlways:
	case slices.Contains(keys.selectors, paging.SeverityMinKey) && hasCrossedBounds(match.members):
		r.add(match.unsatisfiable, match.at, "Crossed severity bounds for "+place,
			"No severity lies between them, so it never matches. Keep "+paging.SeverityMinKey+" at or below "+paging.SeverityMaxKey+".")
	case len(keys.selectors) > 0:
	case len(keys.skipped) > 0:
		for _, skipped := range keys.skipped {
			skipped.Code = MatchesEverything
			skipped.Detail += " No other key narrows " + place + ", and one that has only skipped keys matches everything: " + ifUnnarrowed + "."
		}
	case !keys.hasCondition:
		r.add(MatchesEverything, match.at, "Nothing narrows "+place,
			"None of its keys selects anything, so it matches everything: "+ifUnnarrowed+". "+
				"Add a key that does. To switch the rule off, set enabled = false.")
	}
}

func hasCrossedBounds(match monitoring.Object) bool {
	low, hasLow := match[paging.SeverityMinKey].(float64)
	high, hasHigh := match[paging.SeverityMaxKey].(float64)
	return hasLow && hasHigh && low > high
}

// checkEmptyArrays looks inside a selector such as attribute_equals.
func (r *keyReview) checkEmptyArrays(match keyedObject, selector string) {
	selectorAt := match.at.Member(selector)
	members := monitoring.ObjectAt(match.members, selector)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if choices, isArray := members[name].([]monitoring.JSON); isArray && len(choices) == 0 {
			at := selectorAt.Member(name)
			r.add(match.unsatisfiable, at, "Empty array for "+at.String(),
				"An array means any of its values, so it never matches. List a value, or leave the key out.")
		}
	}
}

// checkMetricLimit adds that a condition has nothing to compare a sample with. An empty condition is the same as none.
func (r *keyReview) checkMetricLimit(condition keyedObject) {
	isLimit := func(name string) bool {
		return condition.members[name] != nil && r.skipped(condition.at.Member(name)) == nil
	}
	if len(condition.members) == 0 || slices.ContainsFunc(metricLimitKeys, isLimit) {
		return
	}
	const effect = "Without a limit the condition never holds, so the rule never fires."
	if skipped := r.skipped(condition.at); skipped != nil {
		skipped.Code = NeverMatches
		skipped.Detail += " " + effect
		return
	}
	r.add(NeverMatches, condition.at, "No limit for "+condition.at.String(), effect+" Set threshold, baseline_value or baseline_path.")
}
