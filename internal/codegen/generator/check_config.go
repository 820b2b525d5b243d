package generator

import (
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// checkOmitted refuses an `omit` that would make every create fail, or that hides other settings.
func (m *mapper) checkOmitted(in sides, settings fieldConfig, at scope) {
	others := settings
	others.Omit = false
	switch {
	case in.create != nil && in.create.required && !in.create.schema.ReadOnly:
		m.fail(m.placeOf(at)+".omit", "the API requires the field")
	case !others.empty():
		m.fail(m.placeOf(at)+".omit", "the field's other settings would have no effect")
	}
}

// checkFieldConfig refuses a field setting that would have no effect.
func (m *mapper) checkFieldConfig(a *attributeModel, settings fieldConfig, inCreate bool, at scope) {
	refuse := func(key, because string) { m.fail(m.placeOf(at)+"."+key, "%s", because) }
	isText := a.innermost().Shape == textShape
	writableText := a.Mode != family.Computed && isText

	if settings.Set && a.Shape != arrayShape {
		refuse("set", "the field is not an array")
	}
	if settings.Format != "" && !writableText {
		refuse("format", "the field is not writable text")
	}
	if settings.Format != "" && settings.Format != family.FormatLikelyURL {
		refuse("format", "only likely-url is set here; other formats belong in the contract")
	}
	if settings.LowerCase && !writableText {
		refuse("lower_case", "the field is not writable text")
	}
	if settings.LeftAlone && (a.Mode != family.LeftAlone || a.ServerFilled || a.PlannedByHook) {
		refuse("left_alone", "the field is not an optional argument, or has another mode")
	}
	if settings.LeftAlone && at.nested {
		refuse("left_alone", "an object is sent whole; use server_filled for a member")
	}
	if settings.ServerFilled && !a.ServerFilled {
		refuse("server_filled", "the field is not an optional argument")
	}
	if settings.Optional && !a.PlannedByHook {
		refuse("optional", "the API does not require the field, and it has no default to replace")
	}
	if !settings.Default.IsZero() && a.Mode != family.Defaulted {
		refuse("default", "the field is not an argument, or has another mode")
	}
	if settings.Verbatim && !a.holdsVerbatim() {
		refuse("verbatim", "the field holds no writable text without an enum or a format")
	}
	if settings.ShownWhen != nil && at.nested {
		refuse("shown_when", "the field is not at the top level")
	}
	if settings.ReadOnly && !inCreate {
		refuse("read_only", "the field is read-only already")
	}
	if settings.ClearedByEmptyText && (a.Mode != family.Cleared || a.Shape != textShape || at.nested) {
		refuse("cleared_by_empty_text", "the field is not optional top-level text without a default")
	}
	if settings.References != "" && !isText {
		refuse("references", "the field is not text")
	}
	referenced, exists := m.config.Families[settings.References]
	if settings.References != "" && (!exists || referenced.ReadOnly) {
		refuse("references", "there is no such family with a resource")
	}
}

func (a *attributeModel) holdsVerbatim() bool {
	inner := a.innermost()
	return inner.Limits.Verbatim || slices.ContainsFunc(inner.Members, (*attributeModel).holdsVerbatim)
}

// checkLookups refuses operations and settings that do not fit the way in which the family's objects are found.
func (b *builder) checkLookups(place string, f *familyModel) {
	operations := f.Operations
	listed := operations.List != ""
	readsAndUpdatesOnly := operations.Update != "" && operations == operationsConfig{Read: operations.Read, Update: operations.Update}
	searches := len(f.FindBy) > 0 && !slices.Equal(f.FindBy, []string{f.Key})
	switch {
	case f.Noun == "":
		b.fail(place, "noun is required")
	case f.Key == "" && !readsAndUpdatesOnly:
		b.fail(place+".operations", "a read without a path parameter is a singleton's, which has an update and nothing else")
	case f.Key == "" && (f.Plural != "" || len(f.Unique)+len(f.FindBy) > 0):
		b.fail(place, "a singleton has no plural, unique or find_by")
	case listed && (f.Plural == "" || len(f.FindBy) == 0):
		b.fail(place, "plural and unique are required")
	case !listed && (f.Plural != "" || f.PartialRows != nil || searches):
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
