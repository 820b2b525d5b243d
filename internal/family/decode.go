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
type decoder struct{ unheld []string }

// under puts a step before the paths that were noted after the first few. Most values have none, and so cost nothing.
func (d *decoder) under(first int, step func() string) {
	for i := first; i < len(d.unheld); i++ {
		d.unheld[i] = step() + d.unheld[i]
	}
}

func (d *decoder) value(a *Attribute, raw json.RawMessage, nested bool) (attr.Value, error) {
	raw = bytes.TrimSpace(raw)
	if absent(raw) {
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
	switch isText := a.Type.Equal(types.StringType); {
	case a.Mode == Defaulted || a.IsOpen() || a.IsJSON():
	case isText && jsonType(string(raw[:1])) == JSONNumber:
		return encoded(string(raw))
	case !isText && raw[0] == '"':
		if text, _ := decodeText(raw); (Limits{Accepts: []string{JSONNumber}, Verbatim: true}).isLiteral(text) {
			return json.RawMessage(text)
		}
	}
	return raw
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

func decodeText(raw json.RawMessage) (text string, err error) {
	// Most of an answer is text without an escape, for which the decoder's set-up would cost more than the copy.
	if last := len(raw) - 1; last > 0 && raw[0] == '"' && raw[last] == '"' && bytes.IndexByte(raw, '\\') < 0 && utf8.Valid(raw) {
		return string(raw[1:last]), nil
	}
	err = json.Unmarshal(raw, &text)
	return text, err
}

// object takes what it reads out of members. Whatever is left has no place in the tree.
func (d *decoder) object(a *Attribute, members rawObject) attr.Value {
	value := d.members(a, members)
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if !absent(members[key]) && !slices.Contains(a.ServersOwn, key) {
			d.unheld = append(d.unheld, "."+strings.Trim(strconv.Quote(key), `"`))
		}
	}
	return value
}

func (d *decoder) members(a *Attribute, members rawObject) attr.Value {
	var tag string
	if a.Tag != "" {
		tag, _ = decodeText(members[a.Tag]) // a missing or unknown tag reads as no variant
	}
	take := func(key string) json.RawMessage {
		defer delete(members, key)
		return members[key]
	}
	return a.buildObject(func(member *Attribute) attr.Value {
		defer d.under(len(d.unheld), func() string { return "." + member.Name })
		switch {
		case !member.Variant:
			return d.nested(member, take(member.Field))
		case member.Field != tag:
			return nil
		}
		if take(a.Tag); member.Content == "" {
			return d.members(member, members)
		}
		if value := d.nested(member, take(member.Content)); Known(value) {
			return value
		}
		return d.members(member, nil)
	})
}

func (d *decoder) nested(a *Attribute, raw json.RawMessage) attr.Value {
	if absent(raw) && a.Mode == Defaulted {
		return a.assumed()
	}
	before := len(d.unheld)
	value, err := d.value(a, raw, true)
	if err != nil {
		value, d.unheld = d.nested(a, nil), append(d.unheld[:before], "")
	}
	if a.Mode == Computed {
		d.unheld = d.unheld[:before] // no write can erase it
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

// element treats an object as nested, and any other element as a part of its collection's own type.
func (d *decoder) element(a *Attribute, key any, raw json.RawMessage, nested bool) (attr.Value, error) {
	defer d.under(len(d.unheld), func() string { return fmt.Sprintf("[%#v]", key) })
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
		entry, err := d.element(a.Element, key, member, nested)
		if err != nil {
			return nil, err
		}
		entries[key] = entry
	}
	return types.MapValueMust(a.Element.Type, entries), nil
}

func (d *decoder) sequence(a *Attribute, raw json.RawMessage, nested bool) (attr.Value, error) {
	var items []json.RawMessage
	if err := json.Unmarshal(raw, &items); err != nil {
		return nil, expected("an array", err)
	}
	elements := slices.Grow([]attr.Value{}, len(items))
	for i, item := range items {
		element, err := d.element(a.Element, i, item, nested)
		if err != nil {
			return nil, err
		}
		elements = append(elements, element)
	}
	return a.Sequence(elements), nil
}
