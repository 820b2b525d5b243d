package family

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Canonical returns a value as it is sent: cleaned at every depth, and with empty text as if it had been left out.
func (a *Attribute) Canonical(value attr.Value) attr.Value {
	value = a.cleaned(value)
	text, isText := value.(types.String)
	isEmptyText := isText && Known(text) && text.ValueString() == ""
	if !isEmptyText || a.Limits.Verbatim {
		return value
	}
	if a.Mode == Defaulted {
		return a.Default
	}
	return types.StringNull()
}

// cleaned is Canonical for an element of a collection, which cannot be left out and so may stay empty.
func (a *Attribute) cleaned(value attr.Value) attr.Value {
	if !Known(value) {
		return value
	}
	switch v := value.(type) {
	case types.String:
		return types.StringValue(a.Limits.Clean(v.ValueString()))
	case types.Object:
		members := v.Attributes()
		return a.buildObject(func(member *Attribute) attr.Value { return member.Canonical(members[member.Name]) })
	case types.Map:
		return a.buildMap(v.Elements(), func(_ string, entry attr.Value) attr.Value { return a.Element.cleaned(entry) })
	case sequence:
		elements := v.Elements()
		for i, element := range elements {
			elements[i] = a.Element.cleaned(element)
		}
		return a.Sequence(elements)
	}
	return value
}
