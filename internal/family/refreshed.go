package family

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Refreshed lays the server's value over prior state, which may be nil. At every depth the user's spelling stays
// where it means the same as what the server holds.
func (a *Attribute) Refreshed(prior, remote attr.Value) attr.Value {
	if remote == nil {
		remote = a.Null()
	}
	if a.Mode == Computed || prior == nil {
		return remote
	}
	// Only an argument that is cleared by leaving it out has null as one of its spellings.
	if Null(prior) && a.Mode != Cleared {
		return remote
	}
	if Known(prior) && Known(remote) {
		switch v := remote.(type) {
		case types.Object:
			priorMembers, remoteMembers := RecordOf(prior), v.Attributes()
			return a.buildObject(func(member *Attribute) attr.Value {
				return member.Refreshed(priorMembers[member.Name], remoteMembers[member.Name])
			})
		case types.Map:
			priorEntries := entriesOf(prior)
			return a.buildMap(v.Elements(), func(key string, entry attr.Value) attr.Value {
				return a.Element.Refreshed(priorEntries[key], entry)
			})
		case sequence:
			// A set may hold one element in two spellings, and keeps both for as long as it is unchanged.
			if a.isSet() && a.Same(prior, remote) {
				return prior
			}
			return a.refreshedElements(elementsOf(prior), v.Elements())
		}
	}
	if a.Same(prior, remote) {
		return prior
	}
	return remote
}

func (a *Attribute) refreshedElements(prior, remote []attr.Value) attr.Value {
	matches := a.counterparts(remote, prior, func(now, before attr.Value) bool { return a.Element.Satisfies(before, now) })
	for i := range remote {
		remote[i] = a.Element.Refreshed(matches[i], remote[i])
	}
	return a.Sequence(remote)
}
