package records

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

var dynamicNull = tftypes.NewValue(tftypes.DynamicPseudoType, nil)

// render writes a value over what was written before, and changes only the members that mean something else. Where
// nothing was written, it writes as a person would: objects and tuples, without nulls and defaults.
func render(a *family.Attribute, value attr.Value, before tftypes.Value) tftypes.Value {
	if !before.IsNull() && Parse(a, before).Equal(value) {
		return before
	}
	if family.Null(value) {
		return dynamicNull
	}
	switch v := value.(type) {
	case types.Object:
		return renderObject(a, v, before)
	case types.Map:
		entries := map[string]tftypes.Value{}
		for key, entry := range v.Elements() {
			entries[key] = render(a.Element, entry, Entries(before)[key])
		}
		return mapOrObject(entries, before)
	case interface{ Elements() []attr.Value }:
		return renderElements(a.Element, v.Elements(), elementsOf(before))
	}
	return renderScalar(a, value, before)
}

// renderObject writes each member over its earlier spelling. A null that was written out stays.
func renderObject(a *family.Attribute, object types.Object, before tftypes.Value) tftypes.Value {
	written := map[string]tftypes.Value{}
	maps.Copy(written, Entries(before))
	for name, value := range object.Attributes() {
		member := a.Member(name)
		wasSet := !written[name].IsNull()
		if value.IsNull() {
			if wasSet {
				delete(written, name)
			}
			continue
		}
		if wasSet || isWorthWriting(member, value, before.IsNull()) {
			written[name] = render(member, value, written[name])
		}
	}
	return mapOrObject(written, before)
}

// isWorthWriting reports whether to add a member that was left out. isNew says that its whole object was.
func isWorthWriting(member *family.Attribute, value attr.Value, isNew bool) bool {
	switch member.Mode {
	case family.Computed:
		return false
	case family.LeftAlone:
		return isNew // only an import shows what the server fills in
	case family.Defaulted:
		return !value.Equal(member.Default)
	}
	return true
}

// mapOrObject makes a map if before was one and the entries fit its type, and otherwise an object. A map has to stay a
// map for its sensitive entries to keep their marks.
func mapOrObject(entries map[string]tftypes.Value, before tftypes.Value) tftypes.Value {
	mapType, fitsMap := before.Type().(tftypes.Map)
	memberTypes := make(map[string]tftypes.Type, len(entries))
	for key, entry := range entries {
		if fitsMap && mapType.ElementType.Is(tftypes.String) {
			entry = scalarAsString(entry)
			entries[key] = entry
		}
		memberTypes[key] = entry.Type()
		fitsMap = fitsMap && entry.Type().Equal(mapType.ElementType)
	}
	if fitsMap {
		return tftypes.NewValue(mapType, entries)
	}
	return tftypes.NewValue(tftypes.Object{AttributeTypes: memberTypes}, entries)
}

// scalarAsString converts a number or a boolean to a string, and returns any other value as it is.
func scalarAsString(value tftypes.Value) tftypes.Value {
	text, isScalar := textOf(value)
	if !isScalar || value.Type().Is(tftypes.String) {
		return value
	}
	return tftypes.NewValue(tftypes.String, text)
}

// renderElements writes each element over the one that means the same, or else over the one at its position.
func renderElements(a *family.Attribute, values []attr.Value, before []tftypes.Value) tftypes.Value {
	parsed := make([]attr.Value, len(before))
	for i, element := range before {
		parsed[i] = Parse(a, element)
	}
	elements := make([]tftypes.Value, len(values))
	for i, value := range values {
		same := slices.IndexFunc(parsed, func(old attr.Value) bool { return a.Satisfies(old, value) })
		was := dynamicNull
		switch {
		case i < len(before) && a.Satisfies(parsed[i], value):
			was = before[i]
		case same >= 0:
			was = before[same]
		case i < len(before):
			was = before[i]
		}
		elements[i] = render(a, value, was)
	}
	return tupleOf(elements)
}

func tupleOf(elements []tftypes.Value) tftypes.Value {
	kinds := make([]tftypes.Type, len(elements))
	for i, element := range elements {
		kinds[i] = element.Type()
	}
	return tftypes.NewValue(tftypes.Tuple{ElementTypes: kinds}, elements)
}

// renderScalar writes a scalar. Text that stands for JSON is decoded where a real value was written before, and in an
// open attribute where it is a scalar itself.
func renderScalar(a *family.Attribute, value attr.Value, before tftypes.Value) tftypes.Value {
	plain, _ := value.ToTerraformValue(context.Background()) // a scalar always converts
	text, isText := value.(types.String)
	if !isText {
		return plain
	}
	isNew := before.IsNull()
	if isNew && !a.IsOpen() {
		return plain
	}
	if !isNew && before.Type().Is(tftypes.String) {
		return plain
	}
	decoded, err := FromJSON(text.ValueString())
	if err != nil || decoded.IsNull() {
		return plain
	}
	if _, isScalar := textOf(decoded); isNew && !isScalar {
		return plain
	}
	if !Parse(a, decoded).Equal(value) {
		return plain
	}
	return decoded
}
