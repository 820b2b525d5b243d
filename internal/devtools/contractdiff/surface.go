package contractdiff

import (
	"maps"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/surface"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// CompareSurfaces lists the changes that Terraform users would meet. A rename is a removal and an addition.
func CompareSurfaces(base, head surface.Surface) []Change {
	var found changes
	for _, name := range keysOfBoth(base, head) {
		before, existed := base[name]
		after, exists := head[name]
		switch {
		case !exists:
			found.add(Break, name, "removed")
		case !existed:
			found.add(Compatible, name, "added")
		default:
			found.compareAttributes(name, before, after)
			found.compareSpanningRules(name, before, after)
			found.compareStateVersions(name, before, after)
		}
	}
	return found
}

func keysOfBoth[V any](x, y map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(x)), maps.Keys(y))
	slices.Sort(keys)
	return slices.Compact(keys)
}

func has(t surface.Type, path string) bool {
	_, found := t.Attributes[path]
	return found
}

func (c *changes) compareAttributes(name string, base, head surface.Type) {
	for _, path := range keysOfBoth(base.Attributes, head.Attributes) {
		if has(base, parentOf(path)) != has(head, parentOf(path)) {
			continue // it came or went with its parent
		}
		switch subject, after := name+"."+path, head.Attributes[path]; {
		case !has(head, path):
			c.add(Break, subject, "removed")
		case has(base, path):
			c.compareAttribute(subject, base.Attributes[path], after)
		case after.Required:
			c.add(Break, subject, "added as a required argument")
		case after.Default != "":
			c.add(Compatible, subject, "added (%s, %s, default %s)", after.Type, usage(after), code(after.Default))
		default:
			c.add(Compatible, subject, "added (%s, %s)", after.Type, usage(after))
		}
	}
}

func usage(a surface.Attribute) string {
	switch {
	case a.Required:
		return "required"
	case a.Optional && a.Computed:
		return "optional and computed"
	case a.Optional:
		return "optional"
	}
	return "read-only"
}

func (c *changes) compareAttribute(subject string, base, head surface.Attribute) {
	if base.Type != head.Type {
		c.add(Break, subject, "type changed from %s to %s", base.Type, head.Type)
	}
	wasArgument, isArgument := base.Required || base.Optional, head.Required || head.Optional
	if usage(base) != usage(head) {
		c.add(breaksIf(head.Required || !isArgument || base.Computed && !head.Computed), subject, "was %s, is now %s", usage(base), usage(head))
	}
	// Gaining a mark breaks too: an output of a sensitive value must say so, and a write-only one reads as null.
	c.compareMark(subject, "sensitive", base.Sensitive, head.Sensitive, Break)
	c.compareMark(subject, "write-only", base.WriteOnly, head.WriteOnly, Break)
	if base.ShownWhen != head.ShownWhen {
		c.add(Break, subject, "the condition for showing it changed from %s to %s", code(base.ShownWhen), code(head.ShownWhen))
	}
	// Every configuration sets a required argument, so none depends on what leaving it out means.
	if !base.Required && head.Optional {
		c.compareLeavingOut(subject, base, head)
	}
	if wasArgument && isArgument {
		c.compareMark(subject, "forcing replacement", base.Replaces, head.Replaces, Compatible)
		c.compareMark(subject, "a union", base.Union, head.Union, Compatible)
		c.compareMark(subject, "a variant", base.Variant, head.Variant, Break)
		c.compareValidators(subject, base, head)
	}
}

func (c *changes) compareMark(subject, mark string, before, after bool, whenLost Verdict) {
	if before && !after {
		c.add(whenLost, subject, "no longer %s", mark)
	} else if after && !before {
		c.add(Break, subject, "now %s", mark)
	}
}

// compareLeavingOut finds what would rewrite the objects of users who do not set the argument.
func (c *changes) compareLeavingOut(subject string, base, head surface.Attribute) {
	if !base.Optional && head.LeftOut != "" {
		base.LeftOut = family.LeftAlone // as a read-only value is
	}
	switch {
	case base.Default != head.Default:
		c.add(Break, subject, "default changed from %s to %s", code(base.Default), code(head.Default))
	case base.LeftOut != head.LeftOut:
		c.add(Break, subject, "when left out it was %s, and is now %s", base.LeftOut, head.LeftOut)
	}
}

// compareSpanningRules lets a new rule pass when it needs a new argument, which no configuration sets yet.
func (c *changes) compareSpanningRules(name string, base, head surface.Type) {
	before, after := exclusions(base), exclusions(head)
	for _, pair := range after {
		if !slices.Contains(before, pair) {
			c.add(breaksIf(has(base, pair[0]) && has(base, pair[1])), name+"."+pair[0], "now conflicts with %s", code(pair[1]))
		}
	}
	for _, pair := range before {
		if !slices.Contains(after, pair) {
			c.add(Compatible, name+"."+pair[0], "no longer conflicts with %s", code(pair[1]))
		}
	}
	for _, division := range head.Divides {
		if !slices.Contains(base.Divides, division) {
			// A new argument's default takes part in the division.
			binds := func(path string) bool { return has(base, path) || head.Attributes[path].Default != "" }
			existing := has(base, division.Divisor) || has(base, division.Dividend)
			c.add(breaksIf(existing && binds(division.Divisor) && binds(division.Dividend)),
				name+"."+division.Divisor, "must now divide %s", code(division.Dividend))
		}
	}
	for _, division := range base.Divides {
		if !slices.Contains(head.Divides, division) {
			c.add(Compatible, name+"."+division.Divisor, "need no longer divide %s", code(division.Dividend))
		}
	}
}

func exclusions(t surface.Type) (pairs [][2]string) {
	for _, set := range t.Exclusive {
		for i, first := range set {
			for _, second := range set[i+1:] {
				pairs = append(pairs, [2]string{min(first, second), max(first, second)})
			}
		}
	}
	return pairs
}
