package generator

import (
	"cmp"
	"maps"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"
)

// field is a schema, with where to find it in the contract.
type field struct {
	schema    *openapi3.Schema
	place     string
	required  bool
	component string // "" for a schema that is written in place
}

// fieldAt names a schema after its component or, where it is written inline, after the place that holds it.
func fieldAt(schema *openapi3.SchemaRef, place string) *field {
	if schema == nil {
		return nil
	}
	return &field{schema: schema.Value, place: cmp.Or(componentName(schema), place)}
}

// member returns nil when the field is nil or has no such property.
func (f *field) member(name string) *field {
	if f == nil || f.schema.Properties[name] == nil {
		return nil
	}
	property := f.schema.Properties[name]
	return &field{
		schema:    property.Value,
		place:     f.place + "." + name,
		required:  slices.Contains(f.schema.Required, name),
		component: componentName(property),
	}
}

// element returns what an array or a typed map holds.
func (f *field) element() *field {
	if f == nil {
		return nil
	}
	held := cmp.Or(f.schema.Items, f.schema.AdditionalProperties.Schema)
	return &field{schema: held.Value, place: f.place + "[]", required: true, component: componentName(held)}
}

func (f *field) memberNames() []string {
	if f == nil {
		return nil
	}
	return sortedKeys(f.schema.Properties)
}

// without returns the object as if it lacked some properties.
func (f *field) without(names ...string) *field {
	if f == nil {
		return nil
	}
	schema := *f.schema
	schema.Properties = maps.Clone(schema.Properties)
	maps.DeleteFunc(schema.Properties, func(name string, _ *openapi3.SchemaRef) bool { return slices.Contains(names, name) })
	return &field{schema: &schema, place: f.place, required: f.required, component: f.component}
}

func (f *field) onlyNull() bool { return len(f.schema.Enum) == 1 && f.schema.Enum[0] == nil }

// alwaysHeld reports whether every answer has a value for the field.
func (f *field) alwaysHeld() bool { return f.required && !f.schema.Nullable }

// sides are the schemas of one value in an answer, a create and an update. A side is nil where the value has no place.
type sides struct{ answer, create, update *field }

func (s sides) each(step func(*field) *field) sides {
	return sides{step(s.answer), step(s.create), step(s.update)}
}

func (s sides) member(name string) sides {
	return s.each(func(f *field) *field { return f.member(name) })
}

func (s sides) present() []*field {
	return slices.DeleteFunc([]*field{s.answer, s.create, s.update}, func(f *field) bool { return f == nil })
}

// leading is the side that gives an attribute its description and limits.
func (s sides) leading() *field { return cmp.Or(s.create, s.answer) }

func (s sides) memberNames() []string {
	names := slices.Concat(s.answer.memberNames(), s.create.memberNames(), s.update.memberNames())
	slices.Sort(names)
	return slices.Compact(names)
}
