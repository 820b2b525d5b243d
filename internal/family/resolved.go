package family

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Resolved fills a plan's unknowns, at any depth, from the server's value, or with null where that has none.
// Known values stay, because Terraform refuses an apply that changes them.
func (a *Attribute) Resolved(planned, held attr.Value) attr.Value {
	switch {
	case FullyKnown(planned):
		return planned
	case planned.IsUnknown() && Known(held):
		return held
	case planned.IsUnknown():
		return a.Null()
	}
	switch v := planned.(type) {
	case types.Object:
		members, now := v.Attributes(), RecordOf(held)
		return a.buildObject(func(m *Attribute) attr.Value { return m.Resolved(members[m.Name], now[m.Name]) })
	case types.Map:
		now := entriesOf(held)
		return a.buildMap(v.Elements(), func(key string, entry attr.Value) attr.Value { return a.Element.Resolved(entry, now[key]) })
	}
	elements, now := elementsOf(planned), elementsOf(held)
	found := counterparts(elements, now, a.Element.Satisfies) // the server may return a list in an order of its own
	for i := range elements {
		elements[i] = a.Element.Resolved(elements[i], a.orAtPosition(found, now, i))
	}
	return a.Sequence(elements)
}
