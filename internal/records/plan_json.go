package records

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// FromPlanJSON converts an object as `terraform show -json` prints it in a plan. unknown is its after_unknown, which
// has true wherever a value is known only after apply. The result is nil for null.
func FromPlanJSON(f *family.Family, values, unknown json.RawMessage) (family.Record, error) {
	object, err := FromJSON(string(values))
	if err != nil || object.IsNull() {
		return nil, err
	}
	members := Entries(withUnknowns(object, unknown))
	record := family.Record{}
	for _, attributes := range [][]family.Attribute{f.Attributes, f.Local} {
		for i := range attributes {
			a := &attributes[i]
			written, found := members[a.Name]
			if !found {
				written = dynamicNull
			}
			record[a.Name] = Parse(a, written)
			if a.Strict {
				record[a.Name] = parseOrDefault(a, written)
			}
		}
	}
	return record, nil
}

// withUnknowns puts an unknown wherever the marks have true. A plan leaves such a member out, and such an element null.
func withUnknowns(value tftypes.Value, marks json.RawMessage) tftypes.Value {
	if string(marks) == "true" {
		return tftypes.NewValue(tftypes.DynamicPseudoType, tftypes.UnknownValue)
	}
	if value.IsNull() {
		return value
	}
	if entries := maps.Clone(Entries(value)); entries != nil {
		for key, mark := range family.Members(string(marks)) {
			entry, found := entries[key]
			if !found {
				entry = dynamicNull
			}
			entries[key] = withUnknowns(entry, mark)
		}
		return mapOrObject(entries, dynamicNull)
	}
	var elementMarks []json.RawMessage
	elements := slices.Clone(elementsOf(value))
	if json.Unmarshal(marks, &elementMarks) != nil || elements == nil {
		return value
	}
	for i := range min(len(elements), len(elementMarks)) {
		elements[i] = withUnknowns(elements[i], elementMarks[i])
	}
	return tupleOf(elements)
}
