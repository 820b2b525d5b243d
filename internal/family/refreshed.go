package family

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Refreshed lays the server's value over prior state, which may be nil. At every depth the user's spelling stays
// where it means the same as what the server holds.
func (a *Attribute) Refreshed(prior, held attr.Value) attr.Value {
	if held == nil {
		held = a.Null()
	}
	// Only an argument that is cleared by leaving it out has null as one of its spellings.
	if a.Mode == Computed || prior == nil || Null(prior) && a.Mode != Cleared {
		return held
	}
	if Known(prior) && Known(held) {
		switch v := held.(type) {
		case types.Object:
			before, now := RecordOf(prior), v.Attributes()
			return a.buildObject(func(m *Attribute) attr.Value { return m.Refreshed(before[m.Name], now[m.Name]) })
		case types.Map:
			before := entriesOf(prior)
			return a.buildMap(v.Elements(), func(key string, entry attr.Value) attr.Value { return a.Element.Refreshed(before[key], entry) })
		case sequence:
			// A set may hold one element in two spellings, and keeps both for as long as it is unchanged.
			if !a.isSet() || !a.Same(prior, held) {
				return a.refreshedElements(elementsOf(prior), v.Elements())
			}
		}
	}
	if a.Same(prior, held) {
		return prior
	}
	return held
}

func (a *Attribute) refreshedElements(prior, held []attr.Value) attr.Value {
	found := counterparts(held, prior, func(now, before attr.Value) bool { return a.Element.Satisfies(before, now) })
	for i := range held {
		held[i] = a.Element.Refreshed(a.orAtPosition(found, prior, i), held[i])
	}
	return a.Sequence(held)
}
