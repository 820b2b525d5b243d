package records

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// reshape makes the conversions that a retyped attribute needs and that Parse does not make: from JSON text to what it
// spells, and between a value and a list of that one value. It works at every depth.
func reshape(a *family.Attribute, stored tftypes.Value) tftypes.Value {
	if stored.IsNull() {
		return stored
	}
	switch a.Type.(type) {
	case types.ObjectType, types.MapType:
		return reshapeEntries(a, soleElement(decodedText(stored)))
	case types.ListType, types.SetType:
		return reshapeElements(a, decodedText(stored))
	}
	if a.IsOpen() {
		return stored
	}
	return soleElement(stored)
}

func reshapeEntries(a *family.Attribute, stored tftypes.Value) tftypes.Value {
	if Entries(stored) == nil {
		return stored
	}
	entries := maps.Clone(Entries(stored))
	for key, entry := range entries {
		if member := cmp.Or(a.Element, a.Member(key)); member != nil {
			entries[key] = reshape(member, entry)
		}
	}
	return mapOrObject(entries, dynamicNull)
}

func reshapeElements(a *family.Attribute, stored tftypes.Value) tftypes.Value {
	elements := slices.Clone(elementsOf(stored))
	if elements == nil {
		elements = []tftypes.Value{stored}
	}
	for i, element := range elements {
		elements[i] = reshape(a.Element, element)
	}
	return tupleOf(elements)
}

// decodedText returns the object or array that a string spells in JSON, and any other value as it is.
func decodedText(stored tftypes.Value) tftypes.Value {
	text, _ := textOf(stored)
	decoded, err := FromJSON(text)
	if err != nil || (Entries(decoded) == nil && elementsOf(decoded) == nil) {
		return stored
	}
	return decoded
}

// soleElement returns the element of a list of one, and any other value as it is.
func soleElement(stored tftypes.Value) tftypes.Value {
	if elements := elementsOf(stored); len(elements) == 1 {
		return elements[0]
	}
	return stored
}
