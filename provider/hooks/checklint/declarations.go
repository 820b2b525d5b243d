package checklint

import (
	"fmt"
	"math"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

func (c *check) uniqueNames() {
	for _, each := range []struct {
		list, key handle
		noun      string
	}{
		{kinds, kinds.Id, "node ID"}, {fields.Edges, fields.Edges.Id, "edge ID"},
		{fields.Inputs, fields.Inputs.Key, "input"}, {fields.CredentialSlots, fields.CredentialSlots.Slot, "credential slot"},
	} {
		first := map[string]value{}
		for _, item := range c.get(each.list).items() {
			name := item.get(each.key)
			if earlier, taken := first[name.text()]; taken {
				c.refuse(name, fmt.Sprintf("Duplicate %s %q", each.noun, name.text()), fmt.Sprintf("%s has the same %s. Rename one of the two.", earlier.path, each.key.Name()))
			} else if name.known() {
				first[name.text()] = item
			}
		}
	}
}

func (c *check) targetMode() {
	binding := c.get(targets)
	switch c.mode() {
	case srqlDevices:
		if binding.get(targets.ScopeQuery).null() {
			c.refuse(binding, "Missing scope_query", `The mode srql_devices takes its targets from an SRQL query. Set scope_query, such as "in:devices".`)
		}
	case serviceTargets:
		if c.lacksTargetIDs() && binding.get(targets.SelectorQuery).null() {
			c.refuse(binding, "Missing target_ids", "The mode service_targets has one target for each ID. Put at least one in target_ids.")
		}
	}
}

func (c *check) lacksTargetIDs() bool {
	ids := c.get(targets).get(targets.TargetIds)
	return !ids.unknown() && len(ids.items()) == 0
}

func (c *check) input(key string) (value, bool) {
	for _, input := range c.get(fields.Inputs).items() {
		if input.get(fields.Inputs.Key).text() == key {
			return input, true
		}
	}
	return value{}, false
}

func (c *check) inputValues() {
	for _, input := range c.get(fields.Inputs).items() {
		low, hasLow := input.get(fields.Inputs.Min).number()
		if high, hasHigh := input.get(fields.Inputs.Max).number(); hasLow && hasHigh && low > high {
			c.refuse(input.get(fields.Inputs.Min), "Input's min is above its max", "No value could lie between the two. Lower min, or raise max.")
			continue
		}
		c.fitsInput(input.get(fields.Inputs.Default), input)
	}
	declared := namesIn(c.get(fields.Inputs), fields.Inputs.Key)
	for key, override := range c.get(fields.ParameterOverrides).entries() {
		if input, found := c.input(key); found {
			c.fitsInput(override, input)
		} else if declared.lacks(key) {
			c.refuse(override, fmt.Sprintf("Override of undeclared input %q", key), "Declare it in inputs, or remove the override."+suggest(key, declared.known))
		}
	}
}

// fitsInput passes anything for an input of type string, whose value is sent as text whatever it looks like.
func (c *check) fitsInput(given, input value) {
	if !given.known() {
		return
	}
	number, isNumber := given.number()
	_, isBool := given.sent().(bool)
	typeName := input.get(fields.Inputs.Type).text()
	numeric := typeName == family.JSONNumber || typeName == family.JSONInteger
	if numeric && !isNumber || typeName == family.JSONInteger && number != math.Trunc(number) || typeName == family.JSONBoolean && !isBool {
		c.refuse(given, "Value does not fit the input's type", fmt.Sprintf("%s has the type %s. Give a value of that type, or change the type.", input.path, typeName))
		return
	}
	if low, bounded := input.get(fields.Inputs.Min).number(); numeric && bounded && number < low {
		c.refuse(given, "Value is below the input's min", fmt.Sprintf("%s allows no less than %s.", input.path, family.Document(low)))
	}
	if high, bounded := input.get(fields.Inputs.Max).number(); numeric && bounded && number > high {
		c.refuse(given, "Value is above the input's max", fmt.Sprintf("%s allows no more than %s.", input.path, family.Document(high)))
	}
}
