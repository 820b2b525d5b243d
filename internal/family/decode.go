package family

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
)

// rawObject is a JSON object whose members are not decoded yet.
type rawObject = map[string]json.RawMessage

func absent(raw json.RawMessage) bool { return len(raw) == 0 || string(raw) == "null" }

// Decode reads the attribute's value from the API's JSON. A value of the wrong type is an error, but a nested member
// of the wrong type reads as null, so that one odd object cannot make a whole list unreadable.
func (a *Attribute) Decode(raw json.RawMessage) (attr.Value, error) {
	raw = bytes.TrimSpace(raw)
	if absent(raw) {
		return a.Null(), nil
	}
	switch a.Type.(type) {
	case basetypes.StringType:
		text, err := a.decodeString(raw)
		return types.StringValue(text), err
	case basetypes.Int64Type:
		number, err := strconv.ParseInt(string(raw), 10, 64)
		return types.Int64Value(number), expected("an integer", err)
	case basetypes.Float64Type:
		var number float64
		err := json.Unmarshal(raw, &number)
		return types.Float64Value(number), err
	case basetypes.BoolType:
		var flag bool
		err := json.Unmarshal(raw, &flag)
		return types.BoolValue(flag), err
	case types.ObjectType:
		var members rawObject
		if err := json.Unmarshal(raw, &members); err != nil {
			return nil, expected("an object", err)
		}
		return a.decodeMembers(members), nil
	case types.MapType:
		return a.decodeMap(raw)
	}
	return a.decodeSequence(raw)
}

// expected replaces a parser's error, which may quote the value, with one that does not.
func expected(what string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the value is not %s", what)
}

func (a *Attribute) decodeString(raw json.RawMessage) (string, error) {
	switch typeName := jsonType(string(raw[:1])); {
	case a.IsJSON(), typeName != JSONString && a.Limits.accepts(typeName):
		return canonicalJSON(string(raw))
	case a.IsOpen():
		text, err := decodeText(raw)
		return a.Limits.openText(text), err
	}
	return decodeText(raw)
}

func decodeText(raw json.RawMessage) (text string, err error) {
	// Most of an answer is text without an escape, for which the decoder's set-up would cost more than the copy.
	if last := len(raw) - 1; last > 0 && raw[0] == '"' && raw[last] == '"' && bytes.IndexByte(raw, '\\') < 0 && utf8.Valid(raw) {
		return string(raw[1:last]), nil
	}
	err = json.Unmarshal(raw, &text)
	return text, err
}

func (a *Attribute) decodeMembers(members rawObject) attr.Value {
	var tag string
	if a.Tag != "" {
		tag, _ = decodeText(members[a.Tag]) // a missing or unknown tag reads as no variant
	}
	return a.buildObject(func(member *Attribute) attr.Value {
		switch {
		case !member.Variant:
			return member.decodeNested(members[member.Field])
		case member.Field != tag:
			return nil
		case member.Content != "":
			return member.decodeMembers(Members(string(members[member.Content])))
		}
		return member.decodeMembers(members)
	})
}

func (a *Attribute) decodeNested(raw json.RawMessage) attr.Value {
	if absent(raw) && a.Mode == Defaulted {
		return a.assumed()
	}
	value, err := a.Decode(raw)
	if err != nil {
		return a.Null()
	}
	return value
}

// assumed is what the server takes a defaulted attribute to be when it holds no value for it.
func (a *Attribute) assumed() attr.Value {
	if a.ServerDefault != nil {
		return a.ServerDefault
	}
	return a.Default
}

// decodeElement treats an object as nested, and any other element as a part of its collection's own type.
func (a *Attribute) decodeElement(raw json.RawMessage) (attr.Value, error) {
	if _, isObject := a.Type.(types.ObjectType); isObject {
		return a.decodeNested(raw), nil
	}
	return a.Decode(raw)
}

func (a *Attribute) decodeMap(raw json.RawMessage) (attr.Value, error) {
	var members rawObject
	if err := json.Unmarshal(raw, &members); err != nil {
		return nil, expected("an object", err)
	}
	entries := make(map[string]attr.Value, len(members))
	for key, member := range members {
		if absent(member) {
			continue // as with an object's member, a null entry is one that was left out
		}
		entry, err := a.Element.decodeElement(member)
		if err != nil {
			return nil, err
		}
		entries[key] = entry
	}
	return types.MapValueMust(a.Element.Type, entries), nil
}

func (a *Attribute) decodeSequence(raw json.RawMessage) (attr.Value, error) {
	var items []json.RawMessage
	if err := json.Unmarshal(raw, &items); err != nil {
		return nil, expected("an array", err)
	}
	elements := slices.Grow([]attr.Value{}, len(items))
	for _, item := range items {
		element, err := a.Element.decodeElement(item)
		if err != nil {
			return nil, err
		}
		elements = append(elements, element)
	}
	return a.buildSequence(elements), nil
}
