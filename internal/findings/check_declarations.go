package findings

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

func (l *checkLinter) uniqueNames() {
	l.unique("node ID", l.nodeIDs())
	l.unique("edge ID", l.edgeIDs())
	l.unique("input", l.inputKeys())
	l.unique("credential slot", l.slotNames())
}

func (l *checkLinter) unique(noun string, names declaredNames) {
	for i, name := range names.known {
		if first := slices.Index(names.known, name); first < i {
			l.refuse(names.paths[i], fmt.Sprintf("Duplicate %s %q", noun, name),
				fmt.Sprintf("%s is the same. Rename one of the two.", names.paths[first]))
		}
	}
}

func (l *checkLinter) targetMode() {
	binding := l.Target
	switch binding.Mode {
	case graph.Devices:
		if binding.ScopeQuery.IsNull() {
			l.refuse(binding.At, "Missing scope_query",
				`The mode srql_devices takes its targets from an SRQL query. Set scope_query, such as "in:devices".`)
		}
		if !selectsDevices(binding.ScopeQuery.Value) {
			l.refuse(binding.ScopeQuery.At, "Invalid scope_query",
				"It must select devices, with in:devices, and may hold no limit:, stats:, rollup_stats:, bucket: or other:true.")
		}
	case graph.ServiceTargets:
		if l.lacksTargetIDs() && binding.SelectorQuery.IsNull() {
			l.refuse(binding.At, "Missing target_ids",
				"The mode service_targets has one target for each ID. Put at least one in target_ids.")
		}
	}
}

var (
	// quotedInQuery matches a query's quoted text. The group is its first word, less any colon and what follows.
	quotedInQuery = regexp.MustCompile(`["'](\w*)[^"']*["']`)
	shapingKeys   = []string{"limit", "stats", "rollup_stats", "bucket"}
)

// selectsDevices is false for a query that names another entity, or shapes its rows.
func selectsDevices(query string) bool {
	for term := range strings.FieldsSeq(strings.ToLower(quotedInQuery.ReplaceAllString(query, "$1"))) {
		key, value, _ := strings.Cut(term, ":")
		namesOtherEntity := key == "in" && value != "devices"
		shapesRows := term == "other:true" || slices.Contains(shapingKeys, key) && value != ""
		if namesOtherEntity || shapesRows {
			return false
		}
	}
	return true
}

func (l *checkLinter) lacksTargetIDs() bool {
	return !l.Target.TargetIDs.IsUnknown() && len(l.Target.TargetIDs.Items) == 0
}

func (l *checkLinter) inputValues() {
	for _, input := range l.Inputs.Items {
		low, hasLow := input.Min.Number()
		high, hasHigh := input.Max.Number()
		if hasLow && hasHigh && low > high {
			l.refuse(input.Min.At, "Input's min is above its max", "No value could lie between the two. Lower min, or raise max.")
			continue
		}
		l.fitsInput(input.Default, input)
	}
	keys := l.inputKeys()
	for _, override := range l.Overrides.Entries {
		if input, found := l.Input(override.Key); found {
			l.fitsInput(override.Value, input)
		} else if keys.lacks(override.Key) {
			l.refuse(override.Value.At, fmt.Sprintf("Override of undeclared input %q", override.Key),
				"Declare it in inputs, or remove the override."+keys.didYouMean(override.Key))
		}
	}
}

func (l *checkLinter) fitsInput(given monitoring.Open, input graph.Input) {
	if !given.IsKnown() {
		return
	}
	if !hasInputType(given, input.Type.Value) {
		l.refuse(given.At, "Value does not fit the input's type",
			fmt.Sprintf("%s has the type %s. Give a value of that type, or change the type.", input.At, input.Type.Value))
		return
	}
	number, isNumber := given.Number()
	if !isNumber || !input.Type.IsKnown() {
		return
	}
	if low, isBounded := input.Min.Number(); isBounded && number < low {
		l.refuse(given.At, "Value is below the input's min", fmt.Sprintf("%s allows no less than %s.", input.At, monitoring.AsText(low)))
	}
	if high, isBounded := input.Max.Number(); isBounded && number > high {
		l.refuse(given.At, "Value is above the input's max", fmt.Sprintf("%s allows no more than %s.", input.At, monitoring.AsText(high)))
	}
}

// hasInputType passes anything for a string, whose value is sent as text whatever it looks like.
func hasInputType(given monitoring.Open, typeName string) bool {
	number, isNumber := given.Number()
	switch typeName {
	case "number":
		return isNumber
	case "integer":
		return isNumber && number == math.Trunc(number)
	case "boolean":
		_, isBool := given.Value.(bool)
		return isBool
	}
	return true
}
