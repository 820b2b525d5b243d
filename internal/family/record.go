package family

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Record holds an object's values by attribute name. A missing entry reads as null.
type Record map[string]attr.Value

// Get returns an entry as the given type, or null.
func Get[V attr.Value](r Record, name string) V {
	value, _ := r[name].(V)
	return value
}

// RecordOf returns a copy of an object value's members; nil for a null, an unknown and any other type.
func RecordOf(value attr.Value) Record {
	if object, ok := value.(types.Object); ok && Known(object) {
		return object.Attributes()
	}
	return nil
}

// Has reports whether the record has the entry, even a null one.
func (r Record) Has(name string) bool {
	_, ok := r[name]
	return ok
}

// Text returns a string entry; "" when it is null or unknown.
func (r Record) Text(name string) string { return Get[types.String](r, name).ValueString() }

// Bool returns a boolean entry; false when it is null or unknown.
func (r Record) Bool(name string) bool { return Get[types.Bool](r, name).ValueBool() }

// Int returns an integer entry; 0 when it is null or unknown.
func (r Record) Int(name string) int64 { return Get[types.Int64](r, name).ValueInt64() }

// Null reports whether a value is null or missing.
func Null(v attr.Value) bool { return v == nil || v.IsNull() }

// Unknown reports whether a value is known only after apply.
func Unknown(v attr.Value) bool { return v != nil && v.IsUnknown() }

// Known reports whether a value is neither null nor unknown.
func Known(v attr.Value) bool { return !Null(v) && !v.IsUnknown() }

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
	for _, part := range inner {
		if !FullyKnown(part) {
			return false
		}
	}
	return true
}

// SameObject reports whether two records have one ID.
func (r Record) SameObject(other Record) bool { return r.Text(ID) == other.Text(ID) }

// Equal reports whether two records hold the same values in the same spelling.
func (r Record) Equal(other Record) bool {
	return maps.EqualFunc(r, other, func(x, y attr.Value) bool {
		if Null(x) && Null(y) {
			return true
		}
		return x != nil && x.Equal(y)
	})
}
