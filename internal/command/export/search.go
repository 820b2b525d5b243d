package export

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// HoldsPassword reports whether an object's configuration would have a password in it.
func HoldsPassword(f *family.Family, row family.Record) bool { return len(passwordsIn(f, row)) > 0 }

// checkInput gives the names of an input's members: its default is a password if its key names one.
var checkInput = views.NewCheckInput()

// search looks through one object's arguments.
type search struct {
	found map[string]bool // by pathText
	// feeding holds the keys whose values a template puts where a password goes.
	feeding map[string]bool
}

// passwordsIn returns the path of each password, which may lead into a JSON document.
func passwordsIn(f *family.Family, row family.Record) map[string]bool {
	s := search{map[string]bool{}, map[string]bool{}}
	for known := -1; known < len(s.feeding); {
		known = len(s.feeding)
		for _, a := range arguments(slices.Concat(f.Attributes, f.Local), nil) {
			s.value(hcl.Traversal{hcl.TraverseRoot{Name: a.Name}}, a, row[a.Name], false)
		}
	}
	return s.found
}

func pathText(path hcl.Traversal) string { return string(hclwrite.TokensForTraversal(path).Bytes()) }

func below(path hcl.Traversal, key cty.Value) hcl.Traversal {
	return slices.Concat(path, hcl.Traversal{hcl.TraverseIndex{Key: key}})
}

func (s search) names(key string) bool { return s.feeding[key] || namesPassword(key) }

// value goes by the keys that users choose. The schema's own names, such as secret_id, hold no password.
func (s search) value(path hcl.Traversal, a *family.Attribute, value attr.Value, named bool) {
	if !family.Known(value) {
		return
	}
	switch v := value.(type) {
	case types.Object:
		members := family.RecordOf(v)
		for _, member := range arguments(a.Fields, nil) {
			ofInput := member.Name == checkInput.Default().Name() && s.names(members.Text(checkInput.Key().Name()))
			s.value(slices.Concat(path, hcl.Traversal{hcl.TraverseAttr{Name: member.Name}}), member, members[member.Name], ofInput)
		}
	case types.Map:
		for key, element := range v.Elements() {
			s.value(below(path, cty.StringVal(key)), a.Element, element, s.names(key))
		}
	case collection:
		for i, element := range v.Elements() {
			s.value(below(path, cty.NumberIntVal(int64(i))), a.Element, element, named)
		}
	case types.String:
		if document, ok := documentIn(v.ValueString()); ok && (a.IsJSON() || a.IsOpen()) {
			s.document(path, document, named)
		} else {
			s.text(path, v.ValueString(), named || a.IsJSON()) // JSON that cannot be searched may hold one
		}
	}
}

// documentIn decodes a JSON object or array.
func documentIn(text string) (cty.Value, bool) {
	var decoded ctyjson.SimpleJSONValue
	text = strings.TrimSpace(text)
	ok := strings.IndexAny(text, "{[") == 0 && json.Unmarshal([]byte(family.ComposedJSON(text)), &decoded) == nil
	return decoded.Value, ok
}

// document counts everything below a key that names a password as one.
func (s search) document(path hcl.Traversal, value cty.Value, named bool) {
	switch t := value.Type(); {
	case value.IsNull():
	case t.IsTupleType():
		for i, element := range value.AsValueSlice() {
			s.document(below(path, cty.NumberIntVal(int64(i))), element, named)
		}
	case t.IsObjectType():
		members := value.AsValueMap()
		for key, member := range members {
			s.document(below(path, cty.StringVal(key)), member, named || s.names(key) || strings.EqualFold(key, "value") && isPasswordPair(members))
		}
	case t == cty.String:
		s.text(path, value.AsString(), named)
	case t == cty.Number && named:
		s.found[pathText(path)] = true
	}
}

// text hides the whole of a URL or a body: the server compares it byte for byte, so it is not taken apart.
func (s search) text(path hcl.Traversal, text string, named bool) {
	inner := search{map[string]bool{}, s.feeding}
	if document, ok := documentIn(text); ok {
		inner.document(path, document, named)
	} else if isPassword(text, named) {
		inner.found[""] = true
	}
	if len(inner.found) > 0 {
		s.found[pathText(path)] = true
	}
	for _, groups := range template.FindAllStringSubmatch(text, -1) {
		if groups[1] != "" && isPassword(strings.ReplaceAll(text, groups[0], "0123456789abcdef"), named) {
			s.feeding[groups[1]] = true
		}
	}
}

// isPasswordPair recognises an entry such as {name = "Authorization", value = "..."}.
func isPasswordPair(members map[string]cty.Value) bool {
	for key, name := range members {
		if (strings.EqualFold(key, "name") || strings.EqualFold(key, "key")) && name.Type() == cty.String && namesPassword(name.AsString()) {
			return true
		}
	}
	return false
}
