package family

import (
	"cmp"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// sequence is a list or a set.
type sequence interface{ Elements() []attr.Value }

// elementsOf returns a copy of the elements of a list or a set; nil for any other value.
func elementsOf(value attr.Value) []attr.Value {
	if s, ok := value.(sequence); ok {
		return s.Elements()
	}
	return nil
}

// entriesOf returns a copy of the entries of a map; nil for any other value.
func entriesOf(value attr.Value) map[string]attr.Value {
	if m, ok := value.(types.Map); ok {
		return m.Elements()
	}
	return nil
}

// Texts returns the known strings of a list or a set.
func Texts(value attr.Value) []string {
	texts := []string{}
	for _, element := range elementsOf(value) {
		if text, ok := element.(types.String); ok && Known(text) {
			texts = append(texts, text.ValueString())
		}
	}
	return texts
}

func (a *Attribute) isSet() bool {
	_, ok := a.Type.(types.SetType)
	return ok
}

// Sequence makes a list or a set. A set loses its duplicates and gets a steady order, which an idempotent
// request needs.
func (a *Attribute) Sequence(elements []attr.Value) attr.Value {
	if !a.isSet() {
		return types.ListValueMust(a.Element.Type, elements)
	}
	slices.SortFunc(elements, compareElements)
	distinct := slices.CompactFunc(elements, func(x, y attr.Value) bool { return x.Equal(y) && FullyKnown(x) })
	return types.SetValueMust(a.Element.Type, distinct)
}

// compareElements orders integers by value, and anything else by its text.
func compareElements(x, y attr.Value) int {
	left, _ := x.(types.Int64)
	right, _ := y.(types.Int64)
	return cmp.Or(cmp.Compare(left.ValueInt64(), right.ValueInt64()), cmp.Compare(x.String(), y.String()))
}

// buildMap makes a map with the keys of entries.
func (a *Attribute) buildMap(entries map[string]attr.Value, valueOf func(key string, entry attr.Value) attr.Value) attr.Value {
	values := make(map[string]attr.Value, len(entries))
	for key, entry := range entries {
		values[key] = valueOf(key, entry)
	}
	return types.MapValueMust(a.Element.Type, values)
}

// counterparts pairs each element of a list or a set with the candidate that matches it. No candidate matches twice,
// and the one at the element's own position is tried first. Without a match, a list's element gets the candidate at its
// position, and a set's gets nil.
func (a *Attribute) counterparts(elements, candidates []attr.Value, match func(element, candidate attr.Value) bool) []attr.Value {
	found := make([]attr.Value, len(elements))
	free := slices.Clone(candidates)
	tryPair := func(i, j int) {
		if free[j] != nil && match(elements[i], free[j]) {
			found[i] = free[j]
			free[j] = nil
		}
	}
	sharedPositions := min(len(elements), len(candidates))
	for i := range sharedPositions {
		tryPair(i, i)
	}
	for i := range elements {
		for j := 0; j < len(free) && found[i] == nil; j++ {
			tryPair(i, j)
		}
	}
	if a.isSet() {
		return found
	}
	for i := range sharedPositions {
		if found[i] == nil {
			found[i] = candidates[i]
		}
	}
	return found
}
