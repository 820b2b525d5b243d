package family

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Walk visits a value and then every value inside it, in a steady order. It skips nulls, but not unknowns.
func (a *Attribute) Walk(at path.Path, value attr.Value, visit func(path.Path, *Attribute, attr.Value)) {
	if Null(value) {
		return
	}
	visit(at, a, value)
	switch v := value.(type) {
	case types.Object:
		members := v.Attributes()
		for i := range a.Fields {
			member := &a.Fields[i]
			member.Walk(at.AtName(member.Name), members[member.Name], visit)
		}
	case types.Map:
		entries := v.Elements()
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			a.Element.Walk(at.AtMapKey(key), entries[key], visit)
		}
	case types.List:
		for i, element := range v.Elements() {
			a.Element.Walk(at.AtListIndex(i), element, visit)
		}
	case types.Set:
		for _, element := range v.Elements() {
			a.Element.Walk(at.AtSetValue(element), element, visit)
		}
	}
}

// FullyKnown reports whether a value holds no unknown at any depth. A null or missing value holds none.
func FullyKnown(value attr.Value) bool {
	if !Known(value) {
		return !Unknown(value)
	}
	var inner []attr.Value
	switch v := value.(type) {
	case types.Object:
		inner = slices.Collect(maps.Values(v.Attributes()))
	case types.Map:
		inner = slices.Collect(maps.Values(v.Elements()))
	case sequence:
		inner = v.Elements()
	}
	return !slices.ContainsFunc(inner, func(v attr.Value) bool { return !FullyKnown(v) })
}
