package family

import (
	"encoding/json"
	"maps"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// CompleteDecoded finishes a freshly decoded object. Everything that the server says passes through here, so a withheld
// value reaches no resource, data source or export.
func (f *Family) CompleteDecoded(r Record) {
	if f.SwitchOnWhen != nil {
		r[f.Switch] = types.BoolValue(f.SwitchOnWhen.Holds(r))
	}
	f.Withhold(r)
	for i := range f.Attributes {
		a := &f.Attributes[i]
		switch {
		case a.Unreported && Null(r[a.Name]):
			r[a.Name] = types.StringValue("")
		case a.Mode == Defaulted && Null(r[a.Name]):
			r[a.Name] = a.emptyInPlaceOf(r[a.Name])
		}
	}
	if f.Material != nil && f.Material.Embedded() {
		r[f.Material.Marker] = f.Material.references(r.Text(f.Material.Name))
	}
}

// emptyInPlaceOf returns the empty value that the server's null acts like. The null itself cannot go into state, where
// it would mean the default.
func (a *Attribute) emptyInPlaceOf(null attr.Value) attr.Value {
	switch t := a.Type.(type) {
	case types.ListType:
		return types.ListValueMust(t.ElemType, nil)
	case types.SetType:
		return types.SetValueMust(t.ElemType, nil)
	case types.MapType:
		return types.MapValueMust(t.ElemType, nil)
	case types.ObjectType:
		return a.serverDefault()
	}
	switch {
	case a.Type.Equal(types.BoolType):
		return types.BoolValue(false)
	case a.IsJSON():
		return types.StringValue("{}")
	}
	return null
}

// references returns the members of a JSON document that refer to material, as a document of their own.
func (m *Material) references(document string) types.String {
	members := Members(document)
	maps.DeleteFunc(members, func(_ string, raw json.RawMessage) bool { return !m.IsReference(raw) })
	return types.StringValue(Document(members))
}

// IsReference reports whether a JSON value stands for material that the server holds.
func (m *Material) IsReference(raw json.RawMessage) bool {
	var text string
	return json.Unmarshal(raw, &text) == nil && strings.HasPrefix(text, m.ReferencePrefix)
}

// Embed returns a JSON document with the material added to it.
func (m *Material) Embed(document string, material map[string]string) types.String {
	members := Members(document)
	for key, value := range material {
		members[key] = json.RawMessage(Document(value))
	}
	return types.StringValue(Document(members))
}

// Withhold nulls the values that state must not hold.
func (f *Family) Withhold(r Record) {
	for i := range f.Attributes {
		a := &f.Attributes[i]
		if a.NeverKept || a.ShownWhen != nil && !a.ShownWhen.Holds(r) {
			r[a.Name] = a.Null()
		}
	}
}
