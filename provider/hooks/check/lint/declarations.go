package lint

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
)

func (c *check) uniqueNames() {
	for _, each := range []struct {
		names
		noun string
	}{{c.nodeIDs(), "node ID"}, {namesIn(c.Edges(), views.CheckEdge.ID), "edge ID"}, {c.inputKeys(), "input"}, {c.slots(), "credential slot"}} {
		for i, name := range each.keys {
			if first := slices.Index(each.known, name.Value()); first < i {
				c.refuse(name, fmt.Sprintf("Duplicate %s %q", each.noun, name.Value()), fmt.Sprintf("%s is the same. Rename one of the two.", each.keys[first].At()))
			}
		}
	}
}

var (
	// quoted matches a query's quoted text. The group is its first word, less any colon and what follows.
	quoted      = regexp.MustCompile(`["'](\w*)[^"']*["']`)
	shapingKeys = []string{"limit", "stats", "rollup_stats", "bucket"}
)

func (c *check) targetMode() {
	binding := c.TargetBinding()
	switch c.mode() {
	case srqlDevices:
		if binding.ScopeQuery().IsNull() {
			c.refuse(binding, "Missing scope_query", `The mode srql_devices takes its targets from an SRQL query. Set scope_query, such as "in:devices".`)
		}
		for _, term := range strings.Fields(strings.ToLower(quoted.ReplaceAllString(binding.ScopeQuery().Value(), "$1"))) {
			if key, value, _ := strings.Cut(term, ":"); key == "in" && value != "devices" || term == "other:true" || slices.Contains(shapingKeys, key) && value != "" {
				c.refuse(binding.ScopeQuery(), "Invalid scope_query", "It must select devices, with in:devices, and may hold no limit:, stats:, rollup_stats:, bucket: or other:true.")
				break
			}
		}
	case serviceTargets:
		if c.lacksTargetIDs() && binding.SelectorQuery().IsNull() {
			c.refuse(binding, "Missing target_ids", "The mode service_targets has one target for each ID. Put at least one in target_ids.")
		}
	}
}

func (c *check) lacksTargetIDs() bool {
	ids := c.TargetBinding().TargetIDs()
	return !ids.IsUnknown() && len(ids.All()) == 0
}

func (c *check) input(key string) (views.CheckInput, bool) {
	for _, input := range c.Inputs().All() {
		if input.Key().Text() == key {
			return input, true
		}
	}
	return views.CheckInput{}, false
}

func (c *check) inputValues() {
	for _, input := range c.Inputs().All() {
		low, hasLow := input.Min().Number()
		if high, hasHigh := input.Max().Number(); hasLow && hasHigh && low > high {
			c.refuse(input.Min(), "Input's min is above its max", "No value could lie between the two. Lower min, or raise max.")
			continue
		}
		c.fitsInput(input.Default(), input)
	}
	keys := c.inputKeys()
	for key, override := range c.ParameterOverrides().All() {
		if input, found := c.input(key); found {
			c.fitsInput(override, input)
		} else if keys.lacks(key) {
			c.refuse(override, fmt.Sprintf("Override of undeclared input %q", key), "Declare it in inputs, or remove the override."+spelling.DidYouMean(key, keys.known))
		}
	}
}

// fitsInput passes anything for an input of type string, whose value is sent as text whatever it looks like.
func (c *check) fitsInput(given family.Text, input views.CheckInput) {
	if !given.IsKnown() {
		return
	}
	number, isNumber := given.Number()
	_, isBool := given.Sent().(bool)
	typeName := input.Type().Text()
	numeric := typeName == family.JSONNumber || typeName == family.JSONInteger
	if numeric && !isNumber || typeName == family.JSONInteger && number != math.Trunc(number) || typeName == family.JSONBoolean && !isBool {
		c.refuse(given, "Value does not fit the input's type", fmt.Sprintf("%s has the type %s. Give a value of that type, or change the type.", input.At(), typeName))
		return
	}
	if low, bounded := input.Min().Number(); numeric && bounded && number < low {
		c.refuse(given, "Value is below the input's min", fmt.Sprintf("%s allows no less than %s.", input.At(), family.Document(low)))
	}
	if high, bounded := input.Max().Number(); numeric && bounded && number > high {
		c.refuse(given, "Value is above the input's max", fmt.Sprintf("%s allows no more than %s.", input.At(), family.Document(high)))
	}
}
