package convert

import (
	"encoding/json"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/oapi-codegen/nullable"
)

// Required sets a field that is always sent.
func Required[T any, V attr.Value](field *T, value V, to func(V) T) { *field = to(value) }

// Optional sets a field that cannot be null, so null is sent as the empty value.
func Optional[T any, V attr.Value](field **T, value V, to func(V) T) { *field = new(to(value)) }

// Nullable sets a field that can be null.
func Nullable[T any, V attr.Value](field *nullable.Nullable[T], value V, to func(V) T) {
	if value.IsNull() {
		field.SetNull()
		return
	}
	field.Set(to(value))
}

// IfSet returns nil for the zero value, which leaves a parameter out.
func IfSet[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// ToText converts to a string or an enum.
func ToText[T ~string](value types.String) T { return T(value.ValueString()) }

// ToInteger converts to an integer.
func ToInteger(value types.Int64) int64 { return value.ValueInt64() }

// ToNumber converts to a number that may have a fraction.
func ToNumber(value types.Float64) float64 { return value.ValueFloat64() }

// ToBoolean converts to a boolean.
func ToBoolean(value types.Bool) bool { return value.ValueBool() }

// ToJSON converts validated JSON text to a free-form object, digit for digit.
func ToJSON[T json.RawMessage | map[string]any](value types.String) T {
	decoder := json.NewDecoder(strings.NewReader(value.ValueString()))
	decoder.UseNumber()
	var object T
	if err := decoder.Decode(&object); err != nil {
		panic("JSON text reached a conversion without being validated")
	}
	return object
}

// Collection is a list or a set.
type Collection interface{ Elements() []attr.Value }

// ToTexts converts to an array of strings or enums.
func ToTexts[T ~string, C Collection](value C) []T { return each(value, ToText[T]) }

// ToIntegers converts to an array of integers.
func ToIntegers[C Collection](value C) []int64 { return each(value, ToInteger) }

func each[T any, V attr.Value](collection Collection, to func(V) T) []T {
	items := []T{} // not nil, which would be sent as null
	for _, element := range collection.Elements() {
		value, _ := element.(V)
		items = append(items, to(value))
	}
	return items
}
