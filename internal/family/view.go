package family

import (
	"encoding/json"
	"iter"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Viewer is a view of any type.
type Viewer interface {
	IsNull() bool
	IsUnknown() bool
	IsKnown() bool
	At() path.Path
	Attribute() *Attribute
}

// View is one value of an object, with its description and its place. The typed views of gen/views are built on it.
// Every member of a null is null, and every member of an unknown is unknown.
type View struct {
	attribute *Attribute
	value     attr.Value
	parent    *View
	step      path.PathStep // from the parent to the value; nil for a whole object
}

// View views the value of a top-level attribute by itself.
func (a *Attribute) View(value attr.Value) View {
	return View{attribute: a, value: value, parent: &View{}, step: path.PathStepAttributeName(a.Name)}
}

// Attribute describes the value.
func (v View) Attribute() *Attribute { return v.attribute }

// Stored is the value as it was viewed, without what has been set since.
func (v View) Stored() attr.Value { return orNull(v) }

// IsNull reports a value that is left out. Empty text counts as left out.
func (v View) IsNull() bool {
	if text, ok := v.value.(types.String); ok {
		return Null(v.attribute.Canonical(text))
	}
	return Null(v.value)
}

// IsUnknown reports a value that is known only after apply.
func (v View) IsUnknown() bool { return Unknown(v.value) }

// IsKnown reports a value that is neither null nor unknown.
func (v View) IsKnown() bool { return !v.IsUnknown() && !v.IsNull() }

// IsFullyKnown reports a value that holds no unknown at any depth.
func (v View) IsFullyKnown() bool { return FullyKnown(v.value) }

// At is the path for a diagnostic. Terraform cannot point to a set's element, so that step is left out.
func (v View) At() path.Path { return v.path(false) }

// ExactPath is At with the steps into sets, for the text of a message.
func (v View) ExactPath() path.Path { return v.path(true) }

func (v View) path(intoSets bool) path.Path {
	if v.parent == nil {
		return path.Empty()
	}
	outer := v.parent.path(intoSets)
	switch step := v.step.(type) {
	case path.PathStepAttributeName:
		return outer.AtName(string(step))
	case path.PathStepElementKeyString:
		return outer.AtMapKey(string(step))
	case path.PathStepElementKeyInt:
		return outer.AtListIndex(int(step))
	case path.PathStepElementKeyValue:
		if intoSets {
			return outer.AtSetValue(step.Value)
		}
	}
	return outer
}

// IsWithin reports whether the value is, or lies inside, a member with the name of one of the others.
func (v View) IsWithin(others ...Viewer) bool {
	if v.parent == nil {
		return false
	}
	return slices.Contains(Names(others...), v.attribute.Name) || v.parent.IsWithin(others...)
}

// Sent returns the value as the server decodes it; nil when it is null or unknown.
func (v View) Sent() any {
	if !v.IsKnown() {
		return nil
	}
	value := v.attribute.Canonical(v.value)
	if text, ok := value.(types.String); ok && v.attribute.isSentAsIs(text.ValueString()) {
		return text.ValueString()
	}
	var decoded any
	_ = json.Unmarshal(v.attribute.Encode(value), &decoded) // Encode writes valid JSON
	return decoded
}

// isSentAsIs reports whether text goes to the server as a plain string, and not as the JSON that it spells.
func (a *Attribute) isSentAsIs(text string) bool {
	if a.IsJSON() {
		return false
	}
	return !a.IsOpen() || !a.Limits.isLiteral(text)
}

// Walk visits the value and then every value inside it, in a steady order. It skips nulls, but not unknowns.
func (v View) Walk(visit func(View)) {
	if Null(v.value) {
		return
	}
	visit(v)
	if object := AsObject(v); object.members != nil {
		for i := range v.attribute.Fields {
			if !Null(object.members[v.attribute.Fields[i].Name]) {
				Member(object, i).Walk(visit)
			}
		}
	}
	for _, element := range v.elements() {
		element.Walk(visit)
	}
}

// elements views the entries of a map in the order of their keys, or the elements of a list or a set.
func (v View) elements() []View {
	var views []View
	entries := entriesOf(v.value)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		views = append(views, View{v.attribute.Element, entries[key], &v, path.PathStepElementKeyString(key)})
	}
	for i, element := range elementsOf(v.value) {
		var step path.PathStep = path.PathStepElementKeyInt(i)
		if v.attribute.isSet() {
			step = path.PathStepElementKeyValue{Value: element}
		}
		views = append(views, View{v.attribute.Element, element, &v, step})
	}
	return views
}

// Names returns the Terraform names of views.
func Names(views ...Viewer) []string {
	names := make([]string, len(views))
	for i, view := range views {
		names[i] = view.Attribute().Name
	}
	return names
}

// Object is the view of an object. That of a whole resource shares its record, so its setters edit that record. Any
// other has a copy of its members, and is put back with its parent's setter.
type Object struct {
	View
	members Record
}

// RootView views a record, which may be nil.
func RootView(a *Attribute, r Record) Object { return Object{View{attribute: a}, r} }

// AsObject views a value as an object.
func AsObject(v View) Object { return Object{v, RecordOf(v.value)} }

// NewObject is an object with no member set.
func NewObject(a *Attribute) Object { return Object{View{attribute: a}, Record{}} }

// Member views the member at an index of Fields.
func Member(o Object, i int) View {
	a := &o.attribute.Fields[i]
	value := o.members[a.Name]
	if o.IsUnknown() {
		value = a.Unknown()
	}
	return View{attribute: a, value: value, parent: &o.View, step: path.PathStepAttributeName(a.Name)}
}

// WithMember sets the member at an index of Fields.
func WithMember(o Object, i int, value attr.Value) Object {
	if o.members == nil {
		o.members = Record{}
	}
	o.members[o.attribute.Fields[i].Name] = value
	return o
}

// Record holds the members.
func (o Object) Record() Record { return o.members }

// Raw is the value, with what has been set.
func (o Object) Raw() attr.Value {
	if o.members == nil {
		return orNull(o.View)
	}
	return o.attribute.Object(o.members)
}

func orNull(v View) attr.Value {
	if v.value == nil {
		return v.attribute.Null()
	}
	return v.value
}

// WithElements sets the member at an index of Fields, which is a list or a set of objects.
func WithElements[T interface{ Raw() attr.Value }](o Object, i int, elements []T) Object {
	values := make([]attr.Value, len(elements))
	for j, element := range elements {
		values[j] = element.Raw()
	}
	return WithMember(o, i, o.attribute.Fields[i].Sequence(values))
}

// List is the view of a list or a set.
type List[T any] struct {
	View
	as func(View) T
}

// AsList returns the function that views a value as a list of T.
func AsList[T any](as func(View) T) func(View) List[T] {
	return func(v View) List[T] { return List[T]{v, as} }
}

// Raw is the value as written.
func (l List[T]) Raw() attr.Value { return orNull(l.View) }

// All returns the elements; none while the list is unknown.
func (l List[T]) All() (all []T) {
	for _, element := range l.elements() {
		all = append(all, l.as(element))
	}
	return all
}

// Map is the view of a map.
type Map[T any] struct {
	View
	as func(View) T
}

// AsMap returns the function that views a value as a map of T.
func AsMap[T any](as func(View) T) func(View) Map[T] {
	return func(v View) Map[T] { return Map[T]{v, as} }
}

// Raw is the value as written.
func (m Map[T]) Raw() attr.Value { return orNull(m.View) }

// All yields the entries, by key.
func (m Map[T]) All() iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for _, entry := range m.elements() {
			key, isEntry := entry.step.(path.PathStepElementKeyString)
			if !isEntry || !yield(string(key), m.as(entry)) {
				return
			}
		}
	}
}
