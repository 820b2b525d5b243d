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
	written := map[string]tftypes.Value{}
	switch v := value.(type) {
	case types.Object:
		maps.Copy(written, Entries(before))
		for name, held := range v.Attributes() {
			switch member, was := a.Member(name), written[name]; {
			case held.IsNull() && !was.IsNull():
				delete(written, name)
			case !was.IsNull(), !held.IsNull() && isWorthWriting(member, held, before.IsNull()):
				written[name] = render(member, held, was)
			}
		}
		return keyed(written, before)
	case types.Map:
		for key, entry := range v.Elements() {
			written[key] = render(a.Element, entry, Entries(before)[key])
		}
		return keyed(written, before)
	case interface{ Elements() []attr.Value }:
		return tuple(a.Element, v.Elements(), elementsOf(before))
	}
	return renderScalar(a, value, before)
}

// isWorthWriting decides on a member that was left out. What the server fills in is shown only by an import.
func isWorthWriting(member *family.Attribute, value attr.Value, isNew bool) bool {
	return member.Mode != family.Computed && (member.Mode != family.LeftAlone || isNew) && (member.Mode != family.Defaulted || !value.Equal(member.Default))
}

// keyed keeps a map a map where it can, so that its sensitive entries keep their marks.
func keyed(entries map[string]tftypes.Value, before tftypes.Value) tftypes.Value {
	kind, fits := before.Type().(tftypes.Map)
	kinds := make(map[string]tftypes.Type, len(entries))
	for key, entry := range entries {
		if text, isScalar := textOf(entry); fits && isScalar && kind.ElementType.Is(tftypes.String) && !entry.Type().Is(tftypes.String) {
			entries[key] = tftypes.NewValue(tftypes.String, text)
		}
		kinds[key] = entries[key].Type()
		fits = fits && kinds[key].Equal(kind.ElementType)
	}
	if fits {
		return tftypes.NewValue(kind, entries)
	}
	return tftypes.NewValue(tftypes.Object{AttributeTypes: kinds}, entries)
}

// tuple writes each element over the one that means the same, or else over the one at its position.
func tuple(a *family.Attribute, values []attr.Value, before []tftypes.Value) tftypes.Value {
	parsed := make([]attr.Value, len(before))
	for i, element := range before {
		parsed[i] = Parse(a, element)
	}
	elements := make([]tftypes.Value, len(values))
	for i, value := range values {
		was, same := dynamicNull, slices.IndexFunc(parsed, func(old attr.Value) bool { return a.Satisfies(old, value) })
		if i < len(before) && (same < 0 || a.Satisfies(parsed[i], value)) {
			was = before[i]
		} else if same >= 0 {
			was = before[same]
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

// renderScalar writes text that stands for JSON as a real value where one was written, or where it is a number or a boolean.
func renderScalar(a *family.Attribute, value attr.Value, before tftypes.Value) tftypes.Value {
	plain, _ := value.ToTerraformValue(context.Background()) // a scalar always converts
	text, isText := value.(types.String)
	if !isText || before.IsNull() && !a.IsOpen() || !before.IsNull() && before.Type().Is(tftypes.String) {
		return plain
	}
	decoded, err := FromJSON(text.ValueString())
	if err != nil || decoded.IsNull() {
		return plain
	}
	if _, isScalar := textOf(decoded); (isScalar || !before.IsNull()) && Parse(a, decoded).Equal(value) {
		return decoded
	}
	return plain
}
