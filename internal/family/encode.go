package family

import (
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
)

// Encode writes a canonical value as the API's JSON. A nested member that is unset, unknown or computed is left
// out, never sent as null.
func (a *Attribute) Encode(value attr.Value) json.RawMessage {
	if !Known(value) {
		return json.RawMessage("null")
	}
	switch v := value.(type) {
	case types.String:
		return a.encodeString(v.ValueString())
	case types.Int64:
		return encoded(v.ValueInt64())
	case types.Float64:
		return encoded(v.ValueFloat64())
	case types.Bool:
		return encoded(v.ValueBool())
	case types.Object:
		members := rawObject{}
		a.encodeMembers(v.Attributes(), members)
		return encoded(members)
	case types.Map:
		entries := rawObject{}
		for key, entry := range v.Elements() {
			entries[key] = a.Element.Encode(entry)
		}
		return encoded(entries)
	}
	items := []json.RawMessage{}
	for _, element := range elementsOf(value) {
		items = append(items, a.Element.Encode(element))
	}
	return encoded(items)
}

func encoded[T any](value T) json.RawMessage { return json.RawMessage(Document(value)) }

// encodeString writes text as a JSON string or, in a JSON or open attribute, as the JSON that it spells.
func (a *Attribute) encodeString(text string) json.RawMessage {
	if !a.IsOpen() && !a.IsJSON() {
		return encoded(text)
	}
	if a.IsOpen() {
		text = string(a.Limits.openJSON(text))
	}
	// The canonical form has no duplicate keys, between which the server would have to choose.
	if document, err := canonicalJSON(text); err == nil {
		return json.RawMessage(document)
	}
	return encoded(text)
}

func (a *Attribute) encodeMembers(values Record, into rawObject) {
	for i := range a.Fields {
		member := &a.Fields[i]
		value := values[member.Name]
		if !Known(value) || a.isReadOnlyMember(member) {
			continue
		}
		switch {
		case !member.Variant:
			into[member.Field] = member.Encode(value)
		case member.Content != "":
			into[a.Tag] = encoded(member.Field)
			into[member.Content] = member.Encode(value)
		default:
			into[a.Tag] = encoded(member.Field)
			member.encodeMembers(RecordOf(value), into)
		}
	}
}

// isReadOnlyMember reports a computed member of an argument. It is neither sent nor compared.
func (a *Attribute) isReadOnlyMember(member *Attribute) bool {
	return member.Mode == Computed && a.Mode != Computed
}

// emptyJSON is the empty value of the attribute's type.
func (a *Attribute) emptyJSON() json.RawMessage {
	switch a.Type.(type) {
	case basetypes.StringType:
		if !a.IsJSON() {
			return json.RawMessage(`""`)
		}
	case basetypes.Int64Type, basetypes.Float64Type:
		return json.RawMessage("0")
	case basetypes.BoolType:
		return json.RawMessage("false")
	case types.ListType, types.SetType:
		return json.RawMessage("[]")
	}
	return json.RawMessage("{}")
}
