package contractdiff_test

import (
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/surface"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

func TestNestedAttributesAndUnions(t *testing.T) {
	with := func(members attributes) surface.Surface { return thing(surface.Type{Attributes: members}) }
	list, union := attribute{Type: "list nested", Required: true}, attribute{Type: "list nested", Required: true, Union: true}
	member, variant := attribute{Type: "single nested", Optional: true}, attribute{Type: "single nested", Optional: true, Variant: true}
	text := func(a attribute) surface.Surface {
		a.Type, a.Optional = "string", true
		return with(attributes{"a": list, "a.b": a})
	}

	one := with(attributes{"a": union, "a.b": variant})
	expect(t, one, with(attributes{"a": union, "a.b": variant, "a.c": variant}), "thing.a.c: added (single nested, optional)")
	expect(t, with(attributes{"a": list, "a.b": member}), one, "!thing.a: now a union", "!thing.a.b: now a variant")
	expect(t, with(attributes{"a": union, "a.b": variant, "a.c": variant}), with(attributes{"a": union, "a.b": variant, "a.c": member}),
		"!thing.a.c: no longer a variant")
	expect(t, text(attribute{}), text(attribute{Replaces: true}), "!thing.a.b: now forcing replacement")
	expect(t, text(attribute{LeftOut: family.LeftAlone}), text(attribute{LeftOut: family.Cleared}),
		"!thing.a.b: when left out it was left alone, and is now cleared")
	expect(t, text(attribute{}), text(attribute{Limits: limits{Verbatim: true}}), "!thing.a.b: now sent verbatim")
	expect(t, text(attribute{Limits: limits{Accepts: []string{"string"}}}), text(attribute{Limits: limits{Accepts: []string{"number", "string"}}}),
		"!thing.a.b: the types that its text can stand for changed from string to number, string")
	expect(t, text(attribute{Limits: limits{Each: &limits{MaxItems: 3}}}), text(attribute{Limits: limits{Each: &limits{MaxItems: 2}}}),
		"!thing.a.b[]: tighter validator: max_items changed from 3 to 2")
}
