package generator

import (
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// checkOmitted refuses an `omit` that would make every create fail, or that hides other settings.
func (m *mapper) checkOmitted(in sides, settings fieldConfig, at scope) {
	switch settings.Omit = false; {
	case in.create != nil && in.create.required && !in.create.schema.ReadOnly:
		m.fail(m.placeOf(at)+".omit", "the API requires the field")
	case !settings.empty():
		m.fail(m.placeOf(at)+".omit", "the field's other settings would have no effect")
	}
}

// checkFieldConfig refuses a field setting that would have no effect.
func (m *mapper) checkFieldConfig(a *attributeModel, settings fieldConfig, inCreate bool, at scope) {
	_, referenced := m.config.Families[settings.References]
	isText := a.innermost().Shape == textShape
	writableText := a.Mode != family.Computed && isText
	for _, check := range []struct {
		key     string
		misfit  bool
		because string
	}{
		{"set", settings.Set && a.Shape != arrayShape, "the field is not an array"},
		{"format", settings.Format != "" && !writableText, "the field is not writable text"},
		{"format", settings.Format != "" && settings.Format != family.FormatLikelyURL, "only likely-url is set here; other formats belong in the contract"},
		{"lower_case", settings.LowerCase && !writableText, "the field is not writable text"},
		{"left_alone", settings.LeftAlone && (a.Mode != family.LeftAlone || a.ServerFilled || a.PlannedByHook), "the field is not an optional argument, or has another mode"},
		{"left_alone", settings.LeftAlone && at.nested, "an object is sent whole; use server_filled for a member"},
		{"server_filled", settings.ServerFilled && !a.ServerFilled, "the field is not an optional argument"},
		{"optional", settings.Optional && !a.PlannedByHook, "the API does not require the field, and it is no member with a default"},
		{"default", !settings.Default.IsZero() && a.Mode != family.Defaulted, "the field is not an argument, or has another mode"},
		{"verbatim", settings.Verbatim && !a.holdsVerbatim(), "the field holds no writable text without an enum or a format"},
		{"shown_when", settings.ShownWhen != nil && at.nested, "the field is not at the top level"},
		{"references", settings.References != "" && !isText, "the field is not text"},
		{"read_only", settings.ReadOnly && !inCreate, "the field is read-only already"},
		{"cleared_by_empty_text", settings.ClearedByEmptyText && (a.Mode != family.Cleared || a.Shape != textShape || at.nested), "the field is not optional top-level text without a default"},
		{"references", settings.References != "" && !referenced, "there is no such family"},
	} {
		if check.misfit {
			m.fail(m.placeOf(at)+"."+check.key, "%s", check.because)
		}
	}
}

func (a *attributeModel) holdsVerbatim() bool {
	inner := a.innermost()
	return inner.Limits.Verbatim || slices.ContainsFunc(inner.Members, (*attributeModel).holdsVerbatim)
}

// checkLookups refuses operations and settings that do not fit the way in which the family's objects are found.
func (b *builder) checkLookups(place string, f *familyModel) {
	operations, listed := f.Operations, f.Operations.List != ""
	switch {
	case f.Noun == "":
		b.fail(place, "noun is required")
	case f.Key == "" && (operations != operationsConfig{Read: operations.Read, Update: operations.Update} || operations.Update == ""):
		b.fail(place+".operations", "a read without a path parameter is a singleton's, which has an update and nothing else")
	case f.Key == "" && (f.Plural != "" || len(f.Unique)+len(f.FindBy) > 0):
		b.fail(place, "a singleton has no plural, unique or find_by")
	case listed && (f.Plural == "" || len(f.FindBy) == 0):
		b.fail(place, "plural and unique are required")
	case !listed && (f.Plural != "" || f.PartialRows != nil || len(f.FindBy) > 0 && !slices.Equal(f.FindBy, []string{f.Key})):
		b.fail(place, "plural, find_by and partial_rows need a list operation")
	case operations.Read == "" && !slices.Contains(f.Filters, family.ID):
		b.fail(place+".operations", "without a read, the list must take a filter on the ID")
	case f.PartialRows != nil && len(f.PartialRows.Lacks) == 0:
		b.fail(place+".partial_rows", "lacks is required")
	case f.PutMerges && operations.Update == "":
		b.fail(place+".put_merges", "needs an update operation")
	}
	for _, name := range f.OmitEnvelope {
		if !slices.Contains(f.omittedFromEnvelope, name) {
			b.fail(place+".omit_envelope", "no envelope has an unmapped member %q", name)
		}
	}
}

// checkOmittedFilters refuses a name under `omit_filters` that the list does not take.
func (b *builder) checkOmittedFilters(place string, f *familyModel, list route) {
	for _, name := range f.OmitFilters {
		if !list.takes(openapi3.ParameterInQuery, name) {
			b.fail(place+".omit_filters", "%s has no parameter %q", list.OperationID, name)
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
	ofKind := func(key string, want shape, names ...string) {
		exist(key, names...)
		for _, name := range names {
			if a := f.attribute(name); a != nil && a.Shape != want {
				b.fail(place+"."+key, "%q is not of the type %s", name, want)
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
	if rows := f.PartialRows; rows != nil {
		exist("partial_rows", slices.Concat(rows.Lacks, rows.UnlessEmpty)...)
		for _, name := range slices.Concat([]string{family.ID, f.Key}, f.FindBy, rows.UnlessEmpty) {
			if slices.Contains(rows.Lacks, name) {
				b.fail(place+".partial_rows.lacks", "a row is of no use without %q", name)
			}
		}
	}
	exist("unique", slices.Concat(f.Unique...)...)
	ofKind("find_by", textShape, f.FindBy...)
	exist("exclusive", slices.Concat(f.Exclusive...)...)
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
	if f.SwitchOnWhen != nil {
		holds("switch_on_when", *f.SwitchOnWhen)
	}
	if f.Switch != "" {
		ofKind("switch", booleanShape, f.Switch)
	}
	if f.Switch != "" && f.Operations.Enable == "" || (f.Switch != "") != (f.Operations.Disable != "") {
		b.fail(place+".switch", "goes together with the enable and disable operations")
	}
	if f.Versioned {
		exist("operations.update", family.UpdatedAt, family.InsertedAt)
	}
	if m := f.Material; m != nil {
		exist("material.marker", m.Marker)
		exist("material.changes", m.Changes...)
		if holder := f.attribute(m.Name); m.Embedded() && (holder == nil || holder.Shape != jsonShape) {
			b.fail(place+".material.name", "there is no JSON attribute %q", m.Name)
		} else if !m.Embedded() && f.materialField == nil {
			b.fail(place+".material.name", "the create body has no writeOnly field %q", m.Name)
		}
	} else if f.Operations.Rotate != "" {
		b.fail(place+".operations.rotate", "needs `material`")
	}
}
