package family

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Resolved fills a plan's unknowns, at any depth, from the server's value, or with null where that has none.
// Known values stay, because Terraform refuses an apply that changes them.
func (a *Attribute) Resolved(planned, remote attr.Value) attr.Value {
	switch {
	case FullyKnown(planned):
		return planned
	case planned.IsUnknown() && Known(remote):
		return remote
	case planned.IsUnknown():
		return a.Null()
	}
	switch v := planned.(type) {
	case types.Object:
		plannedMembers, remoteMembers := v.Attributes(), RecordOf(remote)
		return a.buildObject(func(member *Attribute) attr.Value {
			return member.Resolved(plannedMembers[member.Name], remoteMembers[member.Name])
		})
	case types.Map:
		remoteEntries := entriesOf(remote)
		return a.buildMap(v.Elements(), func(key string, entry attr.Value) attr.Value {
			return a.Element.Resolved(entry, remoteEntries[key])
		})
	}
	elements := elementsOf(planned)
	// The server may return a list in an order of its own.
	matches := a.counterparts(elements, elementsOf(remote), a.Element.Satisfies)
	for i := range elements {
		elements[i] = a.Element.Resolved(elements[i], matches[i])
	}
	return a.Sequence(elements)
}
