package contractdiff_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/surface"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/contractdiff"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

type (
	attribute  = surface.Attribute
	attributes = map[string]surface.Attribute
	limits     = family.Limits
)

const versionStays = "retyped or renamed while the state version stays: set state_version: 1 for the family in generator_config.yml"

func thing(t surface.Type) surface.Surface { return surface.Surface{"resource thing": t} }

// expect compares whole lines, with "!" before a break.
func expect(t *testing.T, base, head surface.Surface, want ...string) {
	t.Helper()
	var got []string
	for _, change := range contractdiff.CompareSurfaces(base, head) {
		line := strings.ReplaceAll(strings.TrimPrefix(change.String(), "resource "), "`", "")
		if change.Verdict == contractdiff.Break || change.Verdict == contractdiff.Forbidden {
			line = "!" + line
		}
		got = append(got, line)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestTypesAndAttributesThatComeAndGo(t *testing.T) {
	with := func(members attributes) surface.Surface { return thing(surface.Type{Attributes: members}) }
	optional, required := attribute{Type: "string", Optional: true}, attribute{Type: "string", Required: true}
	block := attribute{Type: "single block", Optional: true}

	expect(t, with(attributes{"a": optional}), with(attributes{"a": optional}))
	expect(t, with(nil), nil, "!thing: removed")
	expect(t, nil, with(attributes{"a": required}), "thing: added")
	expect(t, with(nil), surface.Surface{"resource widget": {}}, "!thing: removed", "widget: added")
	expect(t, with(attributes{"a": optional}), with(attributes{"b": optional}), "!thing.a: removed", "thing.b: added (string, optional)", "!thing.a: "+versionStays)
	expect(t, with(nil), with(attributes{"a": required}), "!thing.a: added as a required argument")
	expect(t, with(nil), with(attributes{"a": block, "a.b": required}), "thing.a: added (single block, optional)")
	expect(t, with(attributes{"a": block}), with(attributes{"a": block, "a.b": required}), "!thing.a.b: added as a required argument")
	expect(t, with(attributes{"a": block, "a.b": optional}), with(attributes{"a": block}), "!thing.a.b: removed")
	expect(t, with(attributes{"a": block, "a.b": optional}), with(nil), "!thing.a: removed")
}

func one(a attribute) surface.Surface { return thing(surface.Type{Attributes: attributes{"a": a}}) }

func TestChangedAttribute(t *testing.T) {
	required, readOnly := attribute{Required: true}, attribute{Computed: true}
	cleared := attribute{Optional: true, LeftOut: family.Cleared}
	leftAlone := attribute{Optional: true, Computed: true, LeftOut: family.LeftAlone}
	defaulted := func(value string) attribute {
		return attribute{Optional: true, Computed: true, LeftOut: family.Defaulted, Default: value}
	}
	for _, c := range []struct {
		base, head attribute
		want       []string
	}{
		{attribute{Type: "list(string)"}, attribute{Type: "set(string)"}, []string{"!type changed from list(string) to set(string)", "!" + versionStays}},
		{cleared, required, []string{"!was optional, is now required"}},
		{cleared, readOnly, []string{"!was optional, is now read-only"}},
		{required, defaulted("1"), []string{"was required, is now optional and computed"}},
		{readOnly, leftAlone, []string{"was read-only, is now optional and computed"}},
		{readOnly, defaulted("1"), []string{"was read-only, is now optional and computed", "!default changed from none to 1"}},
		{leftAlone, cleared, []string{"!was optional and computed, is now optional", "!when left out it was left alone, and is now cleared"}},
		{defaulted("1"), defaulted("2"), []string{"!default changed from 1 to 2"}},
		{defaulted("1"), leftAlone, []string{"!default changed from 1 to none"}},
		{required, attribute{Required: true, Replaces: true}, []string{"!now forcing replacement"}},
		{attribute{Required: true, Replaces: true}, required, []string{"no longer forcing replacement"}},
		{attribute{Sensitive: true}, attribute{}, []string{"!no longer sensitive"}},
		{attribute{}, attribute{Sensitive: true}, []string{"!now sensitive"}},
		{attribute{WriteOnly: true}, attribute{}, []string{"!no longer write-only"}},
		{attribute{}, attribute{WriteOnly: true}, []string{"!now write-only"}},
		{attribute{ShownWhen: "kind"}, attribute{}, []string{"!the condition for showing it changed from kind to none"}},
		{required, attribute{Required: true, Validators: []string{"odd"}}, []string{"!tighter validator: rules changed from none to odd"}},
	} {
		t.Run(c.want[len(c.want)-1], func(t *testing.T) {
			for i, line := range c.want {
				text := strings.TrimPrefix(line, "!")
				c.want[i] = strings.TrimSuffix(line, text) + "thing.a: " + text
			}
			expect(t, one(c.base), one(c.head), c.want...)
		})
	}
}

func limited(l limits) surface.Surface { return one(attribute{Required: true, Limits: l}) }

func TestTighterValidatorBreaksAndLooserPasses(t *testing.T) {
	for _, c := range []struct {
		name         string
		loose, tight limits
		from, to     string
	}{
		{"minimum", limits{}, limits{Minimum: new(0.0)}, "none", "0"},
		{"minimum", limits{Minimum: new(-1.0)}, limits{Minimum: new(0.5)}, "-1", "0.5"},
		{"maximum", limits{}, limits{Maximum: new(0.0)}, "none", "0"},
		{"maximum", limits{Maximum: new(9.0)}, limits{Maximum: new(8.0)}, "9", "8"},
		{"min_length", limits{}, limits{MinLength: 2}, "0", "2"},
		{"max_length", limits{}, limits{MaxLength: 9}, "none", "9"},
		{"max_length", limits{MaxLength: 9}, limits{MaxLength: 8}, "9", "8"},
		{"min_items", limits{}, limits{MinItems: 1}, "0", "1"},
		{"max_items", limits{}, limits{MaxItems: 3}, "none", "3"},
		{"not_blank", limits{}, limits{NotBlank: true}, "false", "true"},
		{"lower_case", limits{LowerCase: true}, limits{}, "true", "false"},
		{"in_bytes", limits{MaxLength: 9}, limits{MaxLength: 9, InBytes: true}, "false", "true"},
		{"format", limits{}, limits{Format: family.FormatUUID}, "none", "uuid"},
		{"format", limits{Format: family.FormatLikelyURL}, limits{Format: family.FormatHTTPSURL}, "likely-url", "https-url"},
		{"pattern", limits{}, limits{Pattern: "^a"}, "none", "^a"},
		{"forbidden", limits{}, limits{Forbidden: "^a"}, "none", "^a"},
		{"enum", limits{}, limits{Enum: []string{"a"}}, "none", "a"},
		{"enum", limits{Enum: []string{"b", "a"}}, limits{Enum: []string{"a"}}, "a, b", "a"},
	} {
		t.Run(c.name, func(t *testing.T) {
			expect(t, limited(c.loose), limited(c.tight), "!thing.a: tighter validator: "+c.name+" changed from "+c.from+" to "+c.to)
			expect(t, limited(c.tight), limited(c.loose), "thing.a: looser validator: "+c.name+" changed from "+c.to+" to "+c.from)
		})
	}
	expect(t, limited(limits{Pattern: "a"}), limited(limits{Pattern: "b"}), "!thing.a: tighter validator: pattern changed from a to b")
	expect(t, limited(limits{Enum: []string{"a", "b"}}), limited(limits{Enum: []string{"b", "a"}}))
}

func TestRulesThatSpanArguments(t *testing.T) {
	number := attribute{Type: "number", Optional: true}
	both := attributes{"a": number, "b": number}
	free, before := thing(surface.Type{Attributes: both}), one(number)
	exclusive := thing(surface.Type{Attributes: both, Exclusive: [][]string{{"b", "a"}}})
	dividing := thing(surface.Type{Attributes: both, Divides: []surface.Division{{Divisor: "a", Dividend: "b"}}})

	expect(t, free, exclusive, "!thing.a: now conflicts with b")
	expect(t, exclusive, free, "thing.a: no longer conflicts with b")
	expect(t, before, exclusive, "thing.b: added (number, optional)", "thing.a: now conflicts with b")
	expect(t, free, dividing, "!thing.a: must now divide b")
	expect(t, dividing, free, "thing.a: need no longer divide b")
	expect(t, before, dividing, "thing.b: added (number, optional)", "thing.a: must now divide b")
}
