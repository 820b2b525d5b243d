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
func (d *Adapter) ReadStored(ctx context.Context, stored []byte) (tftypes.Value, error) {
	attributes := family.Members(string(stored))
	members := map[string]tftypes.Value{}
	for name, kind := range d.types {
		value, err := fromStored(attributes[name], kind.TerraformType(ctx))
		if err != nil {
			return tftypes.Value{}, fmt.Errorf("%s: %w", name, err)
		}
		members[name] = value
	}
	for _, a := range d.Strict {
		value, err := strictFromStored(a, attributes[a.Name])
		if err != nil {
			return tftypes.Value{}, fmt.Errorf("%s: %w", a.Name, err)
		}
		members[a.Name] = value
	}
	return tftypes.NewValue(d.object, members), nil
}

func fromStored(stored json.RawMessage, kind tftypes.Type) (tftypes.Value, error) {
	if stored == nil {
		return tftypes.NewValue(kind, nil), nil
	}
	return tftypes.ValueFromJSONWithOpts(stored, kind, tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true})
}

// strictFromStored keeps a dynamic value as it is, and writes a nested attribute as an import would.
func strictFromStored(a *family.Attribute, stored json.RawMessage) (tftypes.Value, error) {
	members := family.Members(string(stored))
	isDynamic := len(members) == 2 && members["type"] != nil && members["value"] != nil
	if stored == nil || isDynamic {
		return fromStored(stored, tftypes.DynamicPseudoType)
	}
	nested, err := FromJSON(string(stored))
	if err != nil {
		return nested, err
	}
	value := Parse(a, nested)
	return withMaps(a, value, render(a, value, dynamicNull)), nil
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
