package family

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
)

// rawObject is a JSON object whose members are not decoded yet.
type rawObject = map[string]json.RawMessage

func absent(raw json.RawMessage) bool { return len(raw) == 0 || string(raw) == "null" }

// Decode reads the attribute's value from the API's JSON. A value of the wrong type is an error, but a nested member
// of the wrong type reads as left out, so that one odd object cannot make a whole list unreadable.
func (a *Attribute) Decode(raw json.RawMessage) (attr.Value, error) {
	return new(decoder).value(a, raw, false)
}

// decoder reads values, and notes the paths of what the tree has no place for.
type decoder struct{ unmapped []string }

// prefixUnmapped puts a step before each unmapped path from index first on. The step is built only if there is such a
// path, since most values have none.
func (d *decoder) prefixUnmapped(first int, step func() string) {
	for i := first; i < len(d.unmapped); i++ {
		d.unmapped[i] = step() + d.unmapped[i]
	}
}

// value decodes any value. nested says that it lies inside an object, where numbers and text are converted.
func (d *decoder) value(a *Attribute, raw json.RawMessage, nested bool) (attr.Value, error) {
	raw = bytes.TrimSpace(raw)
	if absent(raw) || a.NeverKept {
		return a.Null(), nil
	}
	if nested {
		raw = a.converted(raw)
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
		return d.object(a, members), nil
	case types.MapType:
		return d.entries(a, raw, nested)
	}
	return d.sequence(a, raw, nested)
}

// converted reads a number as text, or the reverse, inside a document that the server stores as it was sent. A member
// with a default is left as it is, since the server acts on another value in place of one of the wrong type.
func (a *Attribute) converted(raw json.RawMessage) json.RawMessage {
	if a.Mode == Defaulted || a.IsOpen() || a.IsJSON() {
		return raw
	}
	wantsText := a.Type.Equal(types.StringType)
	found := jsonType(string(raw[:1]))
	if wantsText && found == JSONNumber {
		return encoded(string(raw))
	}
	if !wantsText && found == JSONString {
		text, _ := decodeText(raw)
		if exactNumber.isLiteral(text) {
			return json.RawMessage(text)
		}
	}
	return raw
}

// exactNumber recognises text that is a number, spelled as the server would return it.
var exactNumber = Limits{Accepts: []string{JSONNumber}, Verbatim: true}

// expected replaces a parser's error, which may quote the value, with one that does not.
func expected(what string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the value is not %s", what)
}

func (a *Attribute) decodeString(raw json.RawMessage) (string, error) {
	switch typeName := jsonType(string(raw[:1])); {
	case a.Limits.Verbatim && typeName == JSONNumber && a.Limits.accepts(typeName):
		return ComposedJSON(string(raw)), nil // any other spelling would go back as text
	case a.IsJSON(), typeName != JSONString && a.Limits.accepts(typeName):
		return canonicalJSON(string(raw))
	case a.IsOpen():
		text, err := decodeText(raw)
		return a.Limits.OpenText(text), err
	}
	return decodeText(raw)
}

func decodeText(raw json.RawMessage) (string, error) {
	// Most of an answer is text without an escape, for which the decoder's set-up would cost more than the copy.
	last := len(raw) - 1
	isQuoted := last > 0 && raw[0] == '"' && raw[last] == '"'
	if isQuoted && bytes.IndexByte(raw, '\\') < 0 && utf8.Valid(raw) {
		return string(raw[1:last]), nil
	}
	var text string
	err := json.Unmarshal(raw, &text)
	return text, err
}

// object decodes an object, and notes each key that the tree has no place for.
func (d *decoder) object(a *Attribute, members rawObject) attr.Value {
	value := d.members(a, members)
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if !absent(members[key]) && !slices.Contains(a.ServersOwn, key) {
			d.unmapped = append(d.unmapped, "."+strings.Trim(strconv.Quote(key), `"`))
		}
	}
	return value
}

// members decodes the members that the attribute describes, and deletes each one that it reads from the map.
func (d *decoder) members(a *Attribute, members rawObject) attr.Value {
	var tag string
	if a.Tag != "" {
		tag, _ = decodeText(members[a.Tag]) // a missing or unknown tag reads as no variant
	}
	return a.buildObject(func(member *Attribute) attr.Value {
		first := len(d.unmapped)
		var value attr.Value
		switch {
		case !member.Variant:
			value = d.nested(member, takeMember(members, member.Field))
		case member.Field == tag:
			delete(members, a.Tag)
			value = d.variant(member, members)
		}
		d.prefixUnmapped(first, func() string { return "." + member.Name })
		return value
	})
}

// variant decodes the variant that a union's tag names. It is never null, even where its content is missing.
func (d *decoder) variant(a *Attribute, union rawObject) attr.Value {
	if a.Content == "" {
		return d.members(a, union)
	}
	if value := d.nested(a, takeMember(union, a.Content)); Known(value) {
		return value
	}
	return d.members(a, nil)
}

func takeMember(members rawObject, key string) json.RawMessage {
	raw := members[key]
	delete(members, key)
	return raw
}

// nested decodes a value inside an object. One of the wrong type reads as left out, and is noted as unmapped.
func (d *decoder) nested(a *Attribute, raw json.RawMessage) attr.Value {
	if absent(raw) && a.Mode == Defaulted {
		return a.serverDefault()
	}
	before := len(d.unmapped)
	value, err := d.value(a, raw, true)
	if err != nil {
		value = d.nested(a, nil)
		d.unmapped = append(d.unmapped[:before], "") // the value's own path, in place of any inside it
	}
	if a.Mode == Computed {
		d.unmapped = d.unmapped[:before] // no write can erase a computed value
	}
	return value
}

// element decodes one element of a collection. An object of the wrong type reads as left out, and any other wrong
// element fails the collection.
func (d *decoder) element(a *Attribute, raw json.RawMessage, nested bool) (attr.Value, error) {
	if _, isObject := a.Type.(types.ObjectType); isObject {
		return d.nested(a, raw), nil
	}
	return d.value(a, raw, nested)
}

func (d *decoder) entries(a *Attribute, raw json.RawMessage, nested bool) (attr.Value, error) {
	var members rawObject
	if err := json.Unmarshal(raw, &members); err != nil {
		return nil, expected("an object", err)
	}
	entries := make(map[string]attr.Value, len(members))
	for key, member := range members {
		if absent(member) {
			continue // as with an object's member, a null entry is one that was left out
		}
		first := len(d.unmapped)
		entry, err := d.element(a.Element, member, nested)
		if err != nil {
			return nil, err
		}
		d.prefixUnmapped(first, func() string { return fmt.Sprintf("[%q]", key) })
		entries[key] = entry
	}
	return types.MapValueMust(a.Element.Type, entries), nil
}

func (d *decoder) sequence(a *Attribute, raw json.RawMessage, nested bool) (attr.Value, error) {
	var items []json.RawMessage
	if err := json.Unmarshal(raw, &items); err != nil {
		return nil, expected("an array", err)
	}
	elements := make([]attr.Value, 0, len(items))
	for i, item := range items {
		first := len(d.unmapped)
		element, err := d.element(a.Element, item, nested)
		if err != nil {
			return nil, err
		}
		d.prefixUnmapped(first, func() string { return fmt.Sprintf("[%d]", i) })
		elements = append(elements, element)
	}
	return a.Sequence(elements), nil
}
