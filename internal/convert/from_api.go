// Package convert holds the typed steps from which the generated conversions are built.
package convert

import (
	"cmp"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/oapi-codegen/nullable"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// Pointer returns nil for a field that is null or absent.
func Pointer[T any](field nullable.Nullable[T]) *T {
	value, err := field.Get()
	if err != nil {
		return nil
	}
	return &value
}

// Text converts a string or an enum.
func Text[T ~string](field *T) types.String {
	if field == nil {
		return types.StringNull()
	}
	return types.StringValue(string(*field))
}

// Integer converts an integer.
func Integer(field *int64) types.Int64 { return types.Int64PointerValue(field) }

// Number converts a number that may have a fraction.
func Number(field *float64) types.Float64 { return types.Float64PointerValue(field) }

// Boolean converts a boolean.
func Boolean(field *bool) types.Bool { return types.BoolPointerValue(field) }

// JSON converts a free-form object to its text.
func JSON[T any](field *T) types.String {
	if field == nil {
		return types.StringNull()
	}
	return types.StringValue(family.Document(field))
}

// List converts an array whose order matters.
func List[T any, V attr.Value](field *[]T, of attr.Type, each func(*T) V) types.List {
	if field == nil {
		return types.ListNull(of)
	}
	return types.ListValueMust(of, elements(*field, each))
}

// Set converts an array whose order and duplicates, both of which the server keeps, mean nothing.
func Set[T cmp.Ordered, V attr.Value](field *[]T, of attr.Type, each func(*T) V) types.Set {
	if field == nil {
		return types.SetNull(of)
	}
	return types.SetValueMust(of, elements(slices.Compact(slices.Sorted(slices.Values(*field))), each))
}

func elements[T any, V attr.Value](items []T, each func(*T) V) []attr.Value {
	values := make([]attr.Value, len(items))
	for i := range items {
		values[i] = each(&items[i])
	}
	return values
}
