package generator

import (
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// checkFieldConfig refuses a field setting that would have no effect.
func (b *builder) checkFieldConfig(place string, a *attributeModel, settings fieldConfig, inCreate bool) {
	_, referenced := b.config.Families[settings.References]
	writableText := a.Mode != family.Computed && (a.Kind == textKind || a.Kind.Element == textKind)
	for _, check := range []struct {
		key     string
		misfit  bool
		because string
	}{
		{"set", settings.Set && a.Kind.Element == nil, "the field is not an array"},
		{"format", settings.Format != "" && !writableText, "the field is not writable text"},
		{"format", settings.Format != "" && settings.Format != family.FormatLikelyURL, "only likely-url is set here; other formats belong in the contract"},
		{"lower_case", settings.LowerCase && !writableText, "the field is not writable text"},
		{"left_alone", settings.LeftAlone && a.Mode != family.LeftAlone, "the field is not an optional argument"},
		{"read_only", settings.ReadOnly && !inCreate, "the field is read-only already"},
		{"cleared_by_empty_text", settings.ClearedByEmptyText && (a.Mode != family.Cleared || a.Kind != textKind), "the field is not optional text without a default"},
		{"references", settings.References != "" && !referenced, "there is no such family"},
	} {
		if check.misfit {
			b.fail(place+"."+check.key, "%s", check.because)
		}
	}
}

// checkTraits refuses a family setting that is missing or names no attribute.
func (b *builder) checkTraits(place string, f *familyModel) {
	exist := func(key string, names ...string) {
		for _, name := range names {
			if f.attribute(name) == nil {
				b.fail(place+"."+key, "there is no attribute %q", name)
			}
		}
	}
	ofKind := func(key string, want *kind, names ...string) {
		exist(key, names...)
		for _, name := range names {
			if a := f.attribute(name); a != nil && a.Kind != want {
				b.fail(place+"."+key, "%q is not of the type %s", name, want.Convert)
			}
		}
	}
	holds := func(key string, c family.Condition) {
		exist(key, c.Attribute)
		for _, value := range c.OneOf {
			if a := f.attribute(c.Attribute); a != nil && len(a.Limits.Enum) > 0 && !slices.Contains(a.Limits.Enum, value) {
				b.fail(place+"."+key, "%s has no value %q", c.Attribute, value)
			}
		}
	}
	if f.Plural == "" || f.Noun == "" || len(f.FindBy) == 0 {
		b.fail(place, "plural, noun and unique are required")
	}
	exist("unique", slices.Concat(f.Unique...)...)
	ofKind("find_by", textKind, f.FindBy...)
	exist("exclusive", slices.Concat(f.Exclusive...)...)
	for _, division := range f.Divides {
		ofKind("divides", integerKind, division.Divisor, division.Dividend)
	}
	for _, a := range f.Attributes {
		if a.ShownWhen != nil {
			holds("fields."+a.Field+".shown_when", *a.ShownWhen)
		}
	}
	for _, advice := range f.Advice {
		if advice.Attribute != "" {
			exist("advice", advice.Attribute)
		}
	}
	if f.OwnedElsewhere != nil {
		for _, condition := range f.OwnedElsewhere.When {
			holds("owned_elsewhere.when", condition)
		}
	}
	if f.Switch != "" {
		ofKind("switch", scalarKinds[openapi3.TypeBoolean], f.Switch)
	}
	if (f.Switch != "") != (f.Operations.Enable != "") || (f.Switch != "") != (f.Operations.Disable != "") {
		b.fail(place+".switch", "goes together with the enable and disable operations")
	}
	if f.Versioned {
		exist("operations.update", family.UpdatedAt, family.InsertedAt)
	}
	if m := f.Material; m != nil {
		exist("material.marker", m.Marker)
		exist("material.changes", m.Changes...)
		if holder := f.attribute(m.Name); m.Embedded() && (holder == nil || holder.Kind != jsonKind) {
			b.fail(place+".material.name", "there is no JSON attribute %q", m.Name)
		} else if !m.Embedded() && f.materialField == nil {
			b.fail(place+".material.name", "the create body has no writeOnly field %q", m.Name)
		}
	} else if f.Operations.Rotate != "" {
		b.fail(place+".operations.rotate", "needs `material`")
	}
}
