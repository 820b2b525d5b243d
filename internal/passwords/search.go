// Package passwords finds the passwords that users keep in ordinary arguments, which no schema marks as sensitive.
// Export and `terraform query` use it to keep them off the disk.
package passwords

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/hclpath"
)

// Paths is the set of places in one object that hold a password. A path may lead into a JSON document.
type Paths map[string]bool

// Has reports whether the value at a path is a password.
func (p Paths) Has(path hcl.Traversal) bool { return p[hclpath.String(path)] }

func (p Paths) add(path hcl.Traversal) { p[hclpath.String(path)] = true }

// AnyIn reports whether an object's configuration would have a password in it.
func AnyIn(f *family.Family, row family.Record) bool { return len(Find(f, row)) > 0 }

// Find returns the path of each password in an object's arguments.
func Find(f *family.Family, row family.Record) Paths {
	s := search{found: Paths{}, passwordKeys: map[string]bool{}}
	attributes := slices.Concat(f.Attributes, f.Local)
	// A template can mark a key whose value the search has already passed, so repeat until no key is added.
	for {
		keysBefore := len(s.passwordKeys)
		for i := range attributes {
			if a := &attributes[i]; a.Mode != family.Computed {
				s.value(hclpath.Root(a.Name), a, row[a.Name], false)
			}
		}
		if len(s.passwordKeys) == keysBefore {
			return s.found
		}
	}
}

// DecodeDocument decodes text that is a JSON object or array, into the value that Paths lead into.
func DecodeDocument(text string) (document cty.Value, ok bool) {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return cty.NilVal, false
	}
	var decoded ctyjson.SimpleJSONValue
	err := json.Unmarshal([]byte(family.ComposedJSON(text)), &decoded)
	return decoded.Value, err == nil
}

// search looks through one object's arguments. In its methods, named says that the value's key names a password.
type search struct {
	found Paths
	// passwordKeys are the keys of inputs and metadata whose values a template puts where a password goes.
	passwordKeys map[string]bool
}

func (s search) isPasswordKey(key string) bool { return s.passwordKeys[key] || namesPassword(key) }

// value searches an argument. Only the keys that users choose count: the schema's own, such as secret_id, hold no password.
func (s search) value(path hcl.Traversal, a *family.Attribute, value attr.Value, named bool) {
	if !family.Known(value) {
		return
	}
	switch v := value.(type) {
	case types.Object:
		s.members(path, a, v.Attributes())
	case types.Map:
		for key, element := range v.Elements() {
			s.value(hclpath.Key(path, key), a.Element, element, s.isPasswordKey(key))
		}
	case interface{ Elements() []attr.Value }:
		for i, element := range v.Elements() {
			s.value(hclpath.Index(path, i), a.Element, element, named)
		}
	case types.String:
		if document, ok := DecodeDocument(v.ValueString()); ok && (a.IsJSON() || a.IsOpen()) {
			s.document(path, document, named)
		} else {
			s.text(path, v.ValueString(), named || a.IsJSON()) // JSON that cannot be searched may hold a password
		}
	}
}

// checkInput gives the names of the members of a check's input.
var checkInput = views.NewCheckInput()

// members searches an object. The default of a check's input is a password if the input's key names one.
func (s search) members(path hcl.Traversal, a *family.Attribute, members family.Record) {
	for i := range a.Fields {
		member := &a.Fields[i]
		if member.Mode == family.Computed {
			continue
		}
		named := member.Name == checkInput.Default().Name() && s.isPasswordKey(members.Text(checkInput.Key().Name()))
		s.value(hclpath.Member(path, member.Name), member, members[member.Name], named)
	}
}

// document searches decoded JSON. Everything below a key that names a password counts as one.
func (s search) document(path hcl.Traversal, value cty.Value, named bool) {
	if value.IsNull() {
		return
	}
	switch t := value.Type(); {
	case t.IsTupleType():
		for i, element := range value.AsValueSlice() {
			s.document(hclpath.Index(path, i), element, named)
		}
	case t.IsObjectType():
		members := value.AsValueMap()
		for key, member := range members {
			isPairsValue := strings.EqualFold(key, "value") && isPasswordPair(members)
			s.document(hclpath.Key(path, key), member, named || s.isPasswordKey(key) || isPairsValue)
		}
	case t == cty.String:
		s.text(path, value.AsString(), named)
	case t == cty.Number && named:
		s.found.add(path)
	}
}

// text searches a string. A URL or a body is marked as a whole, because the server compares it byte for byte.
func (s search) text(path hcl.Traversal, text string, named bool) {
	if s.holdsPassword(text, named) {
		s.found.add(path)
	}
	const sampleValue = "0123456789abcdef"
	for _, groups := range template.FindAllStringSubmatch(text, -1) {
		placeholder, key := groups[0], groups[1]
		if key != "" && isPassword(strings.ReplaceAll(text, placeholder, sampleValue), named) {
			s.passwordKeys[key] = true
		}
	}
}

func (s search) holdsPassword(text string, named bool) bool {
	document, ok := DecodeDocument(text)
	if !ok {
		return isPassword(text, named)
	}
	inner := search{found: Paths{}, passwordKeys: s.passwordKeys}
	inner.document(nil, document, named)
	return len(inner.found) > 0
}

// isPasswordPair recognises an entry such as {name = "Authorization", value = "..."}.
func isPasswordPair(members map[string]cty.Value) bool {
	for key, name := range members {
		isName := strings.EqualFold(key, "name") || strings.EqualFold(key, "key")
		if isName && name.Type() == cty.String && namesPassword(name.AsString()) {
			return true
		}
	}
	return false
}
