package family

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
)

// TypeError says that a field of an answer is not of the contract's type. It never quotes the value.
type TypeError struct{ Field, Wanted, Got string }

func (e *TypeError) Error() string {
	return fmt.Sprintf("the field %s is of type %s, where the contract has %s", e.Field, e.Got, e.Wanted)
}

func (a *Attribute) typeError(raw json.RawMessage) *TypeError {
	wanted, got := a.wantedType(), typeOf(raw)
	if wanted == got && a.Element != nil {
		return &TypeError{Field: a.Field, Wanted: wanted + " of " + a.Element.wantedType(), Got: got + " of " + a.Element.wrongElementType(raw)}
	}
	return &TypeError{Field: a.Field, Wanted: wanted, Got: got}
}

func typeOf(raw json.RawMessage) string { return jsonType(string(bytes.TrimSpace(raw))) }

// wrongElementType is the type of the first element of a collection that the attribute cannot read.
func (a *Attribute) wrongElementType(collection json.RawMessage) string {
	var elements []json.RawMessage
	if json.Unmarshal(collection, &elements) != nil {
		elements = slices.Collect(maps.Values(Members(string(collection))))
	}
	for _, element := range elements {
		if _, err := a.Decode(element); err != nil {
			return typeOf(element)
		}
	}
	return a.wantedType()
}

// wantedType names the attribute's type in the API's JSON.
func (a *Attribute) wantedType() string {
	switch a.Type.(type) {
	case basetypes.Int64Type:
		return JSONInteger
	case basetypes.Float64Type:
		return JSONNumber
	case basetypes.BoolType:
		return JSONBoolean
	case types.ListType, types.SetType:
		return JSONArray
	case types.MapType, types.ObjectType:
		return JSONObject
	}
	switch {
	case a.IsOpen():
		return strings.Join(a.Limits.Accepts, " or ")
	case a.IsJSON():
		return JSONObject
	}
	return JSONString
}
