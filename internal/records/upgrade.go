package records

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// ReadStored converts state of any schema version to today's type, with no need of the schema that wrote it.
// A value that does not convert is left null for the next refresh, provided that the server can give it back.
func (d *Adapter) ReadStored(ctx context.Context, f *family.Family, stored []byte) (tftypes.Value, error) {
	attributes := family.Members(string(stored))
	members := map[string]tftypes.Value{}
	for name, kind := range d.types {
		a := f.Attribute(name)
		value, converts := plainFromStored(ctx, a, kind, attributes[name])
		if !converts && !isOnServer(a) {
			return tftypes.Value{}, notConvertible(name)
		}
		members[name] = value
	}
	for _, a := range d.Strict {
		value, converts := strictFromStored(a, attributes[a.Name])
		if !converts && !isOnServer(f.Attribute(a.Name)) {
			return tftypes.Value{}, notConvertible(a.Name)
		}
		members[a.Name] = value
	}
	if f.Key != "" && members[f.Key].IsNull() {
		return tftypes.Value{}, fmt.Errorf("it has no usable %s, by which the object is found", f.Key)
	}
	return tftypes.NewValue(d.object, members), nil
}

func notConvertible(name string) error {
	return fmt.Errorf("its %s does not convert to today's type, and the server cannot give that value back", name)
}

// isOnServer reports whether a refresh restores an attribute. It is nil for those of overlays, and for local ones.
func isOnServer(a *family.Attribute) bool { return a != nil && !a.Unreported }

// plainFromStored converts an attribute that is not strict. Only those of the family's tree can change their shape.
func plainFromStored(ctx context.Context, a *family.Attribute, kind attr.Type, stored json.RawMessage) (_ tftypes.Value, converts bool) {
	null := tftypes.NewValue(kind.TerraformType(ctx), nil)
	if stored == nil {
		return null, true
	}
	value, err := fromStored(stored, kind.TerraformType(ctx))
	if err == nil {
		_, err = kind.ValueFromTerraform(ctx, value)
	}
	if err == nil {
		return value, true
	}
	written, err := anyFromStored(stored)
	if err != nil || a == nil || a.Mode == family.Computed {
		return null, false
	}
	value, _ = Parse(a, reshape(a, written)).ToTerraformValue(ctx) // a parsed value always converts
	return value, !value.IsNull()
}

// strictFromStored keeps a dynamic value that still fits as it is, and writes any other as an import would.
func strictFromStored(a *family.Attribute, stored json.RawMessage) (_ tftypes.Value, converts bool) {
	if stored == nil {
		return dynamicNull, true
	}
	written, err := anyFromStored(stored)
	if err != nil || written.IsNull() {
		return dynamicNull, err == nil
	}
	value := Parse(a, reshape(a, written))
	if value.IsNull() {
		return dynamicNull, false
	}
	if isDynamic(stored) && value.Equal(Parse(a, written)) {
		return written, true
	}
	return withMaps(a, value, render(a, value, dynamicNull)), true
}

// isDynamic recognises how state holds a dynamic attribute.
func isDynamic(stored json.RawMessage) bool {
	members := family.Members(string(stored))
	return len(members) == 2 && members["type"] != nil && members["value"] != nil
}

// anyFromStored decodes a value whose type is not known.
func anyFromStored(stored json.RawMessage) (tftypes.Value, error) {
	if isDynamic(stored) {
		return fromStored(stored, tftypes.DynamicPseudoType)
	}
	return FromJSON(string(stored))
}

func fromStored(stored json.RawMessage, kind tftypes.Type) (tftypes.Value, error) {
	return tftypes.ValueFromJSONWithOpts(stored, kind, tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true})
}

// withMaps turns the objects that stand for maps of text back into maps. State marks a sensitive entry by its path,
// and a map's key is another step than an object's attribute.
func withMaps(a *family.Attribute, value attr.Value, written tftypes.Value) tftypes.Value {
	if written.IsNull() {
		return written
	}
	switch v := value.(type) {
	case types.Map:
		if a.Element.Type.Equal(types.StringType) {
			nullMap := tftypes.NewValue(tftypes.Map{ElementType: tftypes.String}, nil)
			return mapOrObject(Entries(written), nullMap)
		}
	case types.Object:
		entries := map[string]tftypes.Value{}
		for name, entry := range Entries(written) {
			entries[name] = withMaps(a.Member(name), v.Attributes()[name], entry)
		}
		return mapOrObject(entries, dynamicNull)
	case types.List:
		elements := elementsOf(written)
		for i, element := range v.Elements() {
			elements[i] = withMaps(a.Element, element, elements[i])
		}
		return tupleOf(elements)
	}
	return written
}
