package family

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// scalar is the view of a value whose framework type is V.
type scalar[V attr.Value] struct{ View }

// Name is the attribute's Terraform name.
func (s scalar[V]) Name() string { return s.attribute.Name }

// Raw is the value as written.
func (s scalar[V]) Raw() V {
	typed, _ := s.value.(V)
	return typed
}

// Canonical is the value as it is sent.
func (s scalar[V]) Canonical() V {
	typed, _ := s.attribute.Canonical(s.value).(V)
	return typed
}

// OrDefault is Canonical, or the default where a configuration leaves the argument out.
func (s scalar[V]) OrDefault() V {
	if fallback, ok := s.attribute.Default.(V); ok && s.IsNull() {
		return fallback
	}
	return s.Canonical()
}

// The views of scalars. Each one's Value is the canonical value, and the zero value for null and unknown.
type (
	// Text is the view of a string.
	Text struct{ scalar[types.String] }
	// Int is the view of an integer.
	Int struct{ scalar[types.Int64] }
	// Float is the view of a number.
	Float struct{ scalar[types.Float64] }
	// Bool is the view of a boolean.
	Bool struct{ scalar[types.Bool] }
)

// AsText views a value as a string.
func AsText(v View) Text { return Text{scalar[types.String]{v}} }

// AsInt views a value as an integer.
func AsInt(v View) Int { return Int{scalar[types.Int64]{v}} }

// AsFloat views a value as a number.
func AsFloat(v View) Float { return Float{scalar[types.Float64]{v}} }

// AsBool views a value as a boolean.
func AsBool(v View) Bool { return Bool{scalar[types.Bool]{v}} }

// Value is the string. For an open value that is its text in Terraform, whatever type it is sent as.
func (t Text) Value() string { return t.Canonical().ValueString() }

// Value is the integer.
func (i Int) Value() int64 { return i.Raw().ValueInt64() }

// Value is the number.
func (f Float) Value() float64 { return f.Raw().ValueFloat64() }

// Value is the boolean.
func (b Bool) Value() bool { return b.Raw().ValueBool() }

// scalarViewer is the view of a scalar whose Go type is V.
type scalarViewer[V any] interface {
	Viewer
	Value() V
}

// Values returns the known elements of a list or a set.
func Values[V any, T scalarViewer[V]](l List[T]) []V {
	var values []V
	for _, element := range l.All() {
		if element.IsKnown() {
			values = append(values, element.Value())
		}
	}
	return values
}

// TextList is the value of a list of strings.
func TextList(texts ...string) types.List {
	elements := make([]attr.Value, len(texts))
	for i, text := range texts {
		elements[i] = types.StringValue(text)
	}
	return types.ListValueMust(types.StringType, elements)
}

// Text is the string that is sent; "" for an open value that is sent as another type.
func (t Text) Text() string {
	if !t.attribute.IsOpen() {
		return t.Value()
	}
	text, _ := t.Sent().(string)
	return text
}

// Number returns a value that is sent as a number.
func (v View) Number() (number float64, isNumber bool) {
	number, isNumber = v.Sent().(float64)
	return number, isNumber
}
