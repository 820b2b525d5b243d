package rules

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// The keys of a match that mean more than their type says.
const (
	alwaysKey   = "always"
	recoveryKey = "recovery"
	severityMin = "severity_number_min"
	severityMax = "severity_number_max"
)

var (
	conditionKeys = []string{"condition", "metric_condition", "threshold_condition"}
	limitKeys     = []string{"threshold", "value", "baseline_value", "baseline", "baseline_path"}
)

// reviewMatch warns of a match that selects something other than what it seems to. record is "log", "event" or "sample".
func reviewMatch(c *lifecycle.Change, argument family.Text, schema, record string) jsonObject {
	match, known := objectIn(argument)
	// The text overlay has already warned of an empty string.
	if written := family.Get[types.String](c.Config, argument.Name()); !known || family.Known(written) && strings.TrimSpace(written.ValueString()) == "" {
		return nil
	}
	if len(match) == 0 {
		effect := "It matches no " + record + ", so the rule does nothing."
		if schema == families.MetricMatchKeys {
			effect = "It matches every sample of every metric."
		}
		warn(c, argument.At(), finding{problem: "Empty match", effect: effect,
			remedy: "Say what to match, or write jsonencode({ always = true }) for every " + record + "."})
		return nil
	}
	keys, _ := family.CompileSchema(schema) // generating the reference has compiled each
	place := argument.Name()
	findings := validateSelectors(place, match, keys, validateKeys(place, match, keys), "the rule matches every "+record)
	if recovery, isObject := match[recoveryKey].(jsonObject); isObject && keys.Properties[recoveryKey] != nil {
		at := place + "." + recoveryKey
		if len(recovery) == 0 {
			findings = append(findings, finding{problem: "Empty " + at, effect: "It never resolves an alert.", remedy: "Say which event does, or leave it out."})
		} else {
			findings = validateSelectors(at, recovery, keys.Properties[recoveryKey].AllOf[0], findings, "any other event of the group resolves the alert")
		}
	}
	for _, name := range conditionKeys {
		if condition, isObject := match[name].(jsonObject); isObject && keys.Properties[name] != nil {
			findings = validateLimit(place+"."+name, condition, findings)
		}
	}
	warn(c, argument.At(), findings...)
	return match
}

func skipping(findings []finding, at string) int {
	return slices.IndexFunc(findings, func(f finding) bool { return f.skippedKey == at })
}

// validateSelectors adds what follows from the keys of a match taken together. Where a skipped key is the cause, its own
// finding says so, and there is no second one.
func validateSelectors(place string, match jsonObject, keys *jsonschema.Schema, findings []finding, unconstrained string) []finding {
	var selectors []string
	var skipped []int
	hasCondition := false
	for _, name := range slices.Sorted(maps.Keys(match)) {
		object, isObject := match[name].(jsonObject)
		switch i := skipping(findings, place+"."+name); {
		case i >= 0:
			skipped = append(skipped, i)
		case slices.Contains(conditionKeys, name):
			hasCondition = len(object) > 0
		case name == alwaysKey, name == recoveryKey, isObject && len(object) == 0 && strings.HasSuffix(name, "_equals"):
		default:
			selectors = append(selectors, name)
			for _, member := range slices.Sorted(maps.Keys(object)) {
				if options, isArray := object[member].([]any); isArray && len(options) == 0 {
					findings = append(findings, finding{problem: "Empty array for " + place + "." + name + "." + member,
						effect: "An array means any of its values, so it never matches.", remedy: "List a value, or leave the key out."})
				}
			}
		}
	}
	low, hasLow := match[severityMin].(float64)
	high, hasHigh := match[severityMax].(float64)
	switch always := match[alwaysKey] == true && keys.Properties[alwaysKey] != nil; {
	case always && len(selectors) > 0:
		findings = append(findings, finding{problem: place + ".always overrides the other keys",
			effect: "ServiceRadar ignores " + strings.Join(selectors, ", ") + ", so " + unconstrained + ".", remedy: "Leave always out."})
	case always:
	case hasLow && hasHigh && low > high && slices.Contains(selectors, severityMin):
		findings = append(findings, finding{problem: "Crossed severity bounds for " + place,
			effect: "No severity lies between them, so it never matches.", remedy: "Keep " + severityMin + " at or below " + severityMax + "."})
	case len(selectors) > 0:
	case len(skipped) > 0:
		for _, i := range skipped {
			findings[i].effect += " No other key narrows " + place + ", and one that has only skipped keys matches everything: " + unconstrained + "."
		}
	case !hasCondition:
		findings = append(findings, finding{problem: "Nothing narrows " + place,
			effect: "None of its keys selects anything, so it matches everything: " + unconstrained + ".",
			remedy: "Add a key that does. To switch the rule off, set enabled = false."})
	}
	return findings
}

// validateLimit adds that a condition has nothing to compare a sample with. An empty condition is the same as none.
func validateLimit(place string, condition jsonObject, findings []finding) []finding {
	if len(condition) == 0 || slices.ContainsFunc(limitKeys, func(name string) bool { return condition[name] != nil && skipping(findings, place+"."+name) < 0 }) {
		return findings
	}
	const effect = "Without a limit the condition never holds, so the rule never fires."
	if i := slices.IndexFunc(findings, func(f finding) bool { return strings.HasPrefix(f.skippedKey, place+".") }); i >= 0 {
		findings[i].effect += " " + effect
		return findings
	}
	return append(findings, finding{problem: "No limit for " + place, effect: effect, remedy: "Set threshold, baseline_value or baseline_path."})
}
