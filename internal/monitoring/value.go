package monitoring

import (
	"slices"
)

// Presence says whether a configuration gives a value.
type Presence uint8

// The presences. A value that is Pending is known only after apply.
const (
	Absent Presence = iota
	Present
	Pending
)

// Place is what every value knows of itself: where it is written, and whether it is.
type Place struct {
	At       Path
	Presence Presence
}

// IsNull reports a value that is left out.
func (p Place) IsNull() bool { return p.Presence == Absent }

// IsKnown reports a value that is neither null nor unknown.
func (p Place) IsKnown() bool { return p.Presence == Present }

// IsUnknown reports a value that is known only after apply.
func (p Place) IsUnknown() bool { return p.Presence == Pending }

// Value is an argument or one of its members. Its Value is the zero value unless it is known.
type Value[T any] struct {
	Place
	Value T
}

// The scalar values.
type (
	// Text is a string.
	Text = Value[string]
	// Int is an integer.
	Int = Value[int64]
	// Bool is a boolean.
	Bool = Value[bool]
)

// Derived is a value that the provider works out, and that a message blames on the given path.
func Derived[T any](at Path, value T) Value[T] {
	return Value[T]{Place{at, Present}, value}
}

// Open is a value that may be of several JSON types.
type Open Value[JSON]

// DerivedOpen is Derived for an open value.
func DerivedOpen(at Path, value JSON) Open { return Open(Derived(at, value)) }

// Text is the value if that is a string, and otherwise "".
func (o Open) Text() string {
	text, _ := o.Value.(string)
	return text
}

// Number is the value if that is a number, and not text that spells one.
func (o Open) Number() (number float64, isNumber bool) {
	number, isNumber = o.Value.(float64)
	return number, isNumber
}

// List is a list or a set. It has no items while it is unknown.
type List[T any] struct {
	Place
	Items []T
}

// Entry is an entry of a Map.
type Entry[T any] struct {
	Key   string
	Value T
}

// Map is a map, with its entries in the order of their keys.
type Map[T any] struct {
	Place
	Entries []Entry[T]
}

// Get returns the zero value for a key that the map lacks.
func (m Map[T]) Get(key string) T {
	for _, entry := range m.Entries {
		if entry.Key == key {
			return entry.Value
		}
	}
	var none T
	return none
}

// KnownItems returns the values of a list's items that are known.
func KnownItems[T any](list List[Value[T]]) []T {
	var values []T
	for _, item := range list.Items {
		if item.IsKnown() {
			values = append(values, item.Value)
		}
	}
	return values
}

// IsFullyKnown reports a list that holds no unknown, as one that is null does not.
func IsFullyKnown[T any](list List[Value[T]]) bool {
	return !list.IsUnknown() && !slices.ContainsFunc(list.Items, Value[T].IsUnknown)
}
