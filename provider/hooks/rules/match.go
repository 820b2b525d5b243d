package rules

import (
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
)

// The keys of a match that mean more than their type says.
const (
	attributesKey = "attribute_equals"
	alwaysKey     = "always"
	recoveryKey   = "recovery"
	severityMin   = "severity_number_min"
	severityMax   = "severity_number_max"
)

var (
	conditionKeys = []string{"condition", "metric_condition", "threshold_condition"}
	statuses      = []string{"healthy", "degraded", "down", "unknown"}
	limitKeys     = []string{"threshold", "value", "baseline_value", "baseline", "baseline_path"}
)

// matchFindings lists how a match selects something other than what it seems to. record is "log", "event" or "sample".
func matchFindings(argument family.Text, schema, record string) []findings.Finding {
	place := argument.Name()
	match, known := objectIn(argument)
	if !known {
		return nil
	}
	if len(match) == 0 {
		code, effect := findings.NeverMatches, "It matches no "+record+", so the rule does nothing."
		if schema == families.MetricMatchKeys {
			code, effect = findings.MatchesEverything, "It matches every sample of every metric."
		}
		return []findings.Finding{fault(code, place, "Empty match", effect+" Say what to match, or write jsonencode({ always = true }) for every "+record+".")}
	}
	keys, _ := family.CompileSchema(schema) // generating the reference has compiled each
	found := validateSelectors(place, match, keys, validateKeys(place, match, keys), "the rule matches every "+record)
	if recovery, isObject := match[recoveryKey].(jsonObject); isObject && keys.Properties[recoveryKey] != nil {
		at := place + "." + recoveryKey
		if len(recovery) == 0 {
			found = append(found, fault(findings.NeverResolves, at, "Empty "+at, "It never resolves an alert. Say which event does, or leave it out."))
		} else {
			found = validateSelectors(at, recovery, keys.Properties[recoveryKey].AllOf[0], found, "any other event of the group resolves the alert")
		}
	}
	for _, name := range conditionKeys {
		if condition, isObject := match[name].(jsonObject); isObject && keys.Properties[name] != nil {
			found = validateLimit(place+"."+name, condition, found)
		}
	}
	return found
}

// skipping finds what says that the server goes on as if a key were absent.
func skipping(found []findings.Finding, at string) int {
	return slices.IndexFunc(found, func(f findings.Finding) bool {
		return f.Code == findings.IgnoredKey && strings.HasSuffix(f.Summary, " "+at)
	})
}

// validateSelectors adds what follows from the keys of a match taken together. Where a skipped key is the cause, its own
// finding says so, and there is no second one.
func validateSelectors(place string, match jsonObject, keys *jsonschema.Schema, found []findings.Finding, unconstrained string) []findings.Finding {
	var selectors []string
	var skipped []int
	hasCondition := false
	for _, name := range slices.Sorted(maps.Keys(match)) {
		object, isObject := match[name].(jsonObject)
		switch i := skipping(found, place+"."+name); {
		case i >= 0:
			skipped = append(skipped, i)
		case slices.Contains(conditionKeys, name):
			hasCondition = len(object) > 0
		case name == alwaysKey, name == recoveryKey, isObject && len(object) == 0 && strings.HasSuffix(name, "_equals"):
		default:
			selectors = append(selectors, name)
			for _, member := range slices.Sorted(maps.Keys(object)) {
				if options, isArray := object[member].([]any); isArray && len(options) == 0 {
					found = append(found, fault(findings.NeverMatches, place, "Empty array for "+place+"."+name+"."+member,
						"An array means any of its values, so it never matches. List a value, or leave the key out."))
				}
			}
		}
	}
	low, hasLow := match[severityMin].(float64)
	high, hasHigh := match[severityMax].(float64)
	switch always := match[alwaysKey] == true && keys.Properties[alwaysKey] != nil; {
	case always && len(selectors) > 0:
		found = append(found, fault(findings.MatchesEverything, place, place+".always overrides the other keys",
			"ServiceRadar ignores "+strings.Join(selectors, ", ")+", so "+unconstrained+". Leave always out."))
	case always:
	case hasLow && hasHigh && low > high && slices.Contains(selectors, severityMin):
		found = append(found, fault(findings.NeverMatches, place, "Crossed severity bounds for "+place,
			"No severity lies between them, so it never matches. Keep "+severityMin+" at or below "+severityMax+"."))
	case len(selectors) > 0:
	case len(skipped) > 0:
		for _, i := range skipped {
			found[i].Code = findings.MatchesEverything
			found[i].Detail += " No other key narrows " + place + ", and one that has only skipped keys matches everything: " + unconstrained + "."
		}
	case !hasCondition:
		found = append(found, fault(findings.MatchesEverything, place, "Nothing narrows "+place,
			"None of its keys selects anything, so it matches everything: "+unconstrained+". Add a key that does. To switch the rule off, set enabled = false."))
	}
	return found
}

// validateLimit adds that a condition has nothing to compare a sample with. An empty condition is the same as none.
func validateLimit(place string, condition jsonObject, found []findings.Finding) []findings.Finding {
	if len(condition) == 0 || slices.ContainsFunc(limitKeys, func(name string) bool { return condition[name] != nil && skipping(found, place+"."+name) < 0 }) {
		return found
	}
	const effect = "Without a limit the condition never holds, so the rule never fires."
	if i := slices.IndexFunc(found, func(f findings.Finding) bool {
		return f.Code == findings.IgnoredKey && strings.Contains(f.Summary, " "+place+".")
	}); i >= 0 {
		found[i].Code, found[i].Detail = findings.NeverMatches, found[i].Detail+" "+effect
		return found
	}
	return append(found, fault(findings.NeverMatches, place, "No limit for "+place, effect+" Set threshold, baseline_value or baseline_path."))
}

// verdictFindings lists the faults of a rule on a check's events, which mark only changes of its verdict.
func verdictFindings(rule views.AlertRule) (found []findings.Finding) {
	match, _ := objectIn(rule.Match())
	prefix, _ := match["subject_prefix"].(string)
	attributes, _ := match[attributesKey].(jsonObject)
	if !strings.HasPrefix("declarative_check.health.state_change", prefix) ||
		!strings.HasPrefix(prefix, "declarative_check") && attributes["check_slug"] == nil && attributes["check_id"] == nil {
		return nil
	}
	if rule.Threshold().Value() > 1 {
		found = append(found, fault(findings.CountsChanges, rule.Threshold().Name(), "A threshold above 1 misses an outage",
			"A check writes an event only when its verdict changes, so a target that goes down and stays down never alerts. Write threshold = 1; the default is 5."))
	}
	recovery, _ := match[recoveryKey].(jsonObject)
	recovered, _ := recovery[attributesKey].(jsonObject)
	opening := attributes["to_status"]
	if !areAmong(opening, statuses...) || !areAmong(recovered["to_status"], statuses...) {
		found = append(found, fault(findings.UnknownStatus, "match", "to_status is not a status", "No event of a check has that value. Write one of "+strings.Join(statuses, ", ")+"."))
	}
	// A change to healthy has severity 1, and these keys can leave it out too.
	low, _ := match[severityMin].(float64)
	narrowed := low > 1 || match["severity_text"] != nil || match["body_contains"] != nil || attributes["to_verdict"] != nil || attributes["from_status"] != nil || attributes["summary"] != nil
	if opening == nil && !narrowed || slices.ContainsFunc(textsIn(opening), func(status string) bool { return areAmong(status, "healthy") }) {
		found = append(found, fault(findings.OpensOnHealthy, "match", "The rule opens on healthy",
			`A check that becomes healthy raises the alert, and cannot resolve it. Match attribute_equals.to_status = "down", with "healthy" under recovery, as the check's alert_match does.`))
	}
	return found
}

// areAmong reports whether a value, or each of an array, is one of the words in any letter case. Null is.
func areAmong(value any, words ...string) bool {
	_, isArray := value.([]any)
	texts := textsIn(value)
	return (value == nil || isArray || texts != nil) && !slices.ContainsFunc(texts, func(text string) bool { return !slices.Contains(words, strings.ToLower(text)) })
}
