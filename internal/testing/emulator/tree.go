package emulator

import (
	"fmt"
	"maps"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

func propertyOf(schema *openapi3.Schema, name string) *openapi3.Schema {
	if schema == nil || schema.Properties[name] == nil {
		return nil
	}
	return openapi.Merged(schema.Properties[name].Value)
}

// memberOf is the schema of an object's property or of a typed map's entry.
func memberOf(schema *openapi3.Schema, name string) *openapi3.Schema {
	if property := propertyOf(schema, name); property != nil || schema == nil || schema.AdditionalProperties.Schema == nil {
		return property
	}
	return openapi.Merged(schema.AdditionalProperties.Schema.Value)
}

func itemOf(schema *openapi3.Schema) *openapi3.Schema {
	if schema == nil || schema.Items == nil {
		return nil
	}
	return openapi.Merged(schema.Items.Value)
}

// variantOf returns the schema that an object's tag chooses in a union, or nil for an unknown tag. Any other schema
// is returned as it is.
func variantOf(schema *openapi3.Schema, object Object) *openapi3.Schema {
	if schema == nil || schema.Discriminator == nil {
		return schema
	}
	variant := openapi.Variant(schema, object.Text(schema.Discriminator.PropertyName))
	if variant == nil {
		return nil
	}
	chosen := openapi.Merged(schema, variant)
	chosen.Discriminator, chosen.OneOf = nil, nil
	return chosen
}

// nestedFlaw finds the first flaw inside a value that holds objects with properties, and starts its message with the
// path to it. Such objects refuse unknown keys in every dialect.
func nestedFlaw(at string, value any, schema *openapi3.Schema) *flaw {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			if f := nestedFlaw(fmt.Sprintf("%s[%d]", at, i), item, itemOf(schema)); f != nil {
				return f
			}
		}
	case map[string]any:
		if schema != nil {
			return objectFlaw(at, value, schema)
		}
	}
	return nil
}

func objectFlaw(at string, object Object, declared *openapi3.Schema) *flaw {
	flawed := func(name, message string) *flaw {
		return &flaw{kind: outOfBounds, message: at + "." + name + " " + message}
	}
	schema := variantOf(declared, object)
	if schema == nil {
		return flawed(declared.Discriminator.PropertyName, "is invalid")
	}
	extra := schema.AdditionalProperties.Has
	closed := len(schema.Properties) > 0 && (extra == nil || !*extra)
	for _, name := range slices.Sorted(maps.Keys(object)) {
		member := memberOf(schema, name)
		if member == nil && closed {
			return flawed(name, "is not a known field")
		}
		if f := nestedFlaw(at+"."+name, object[name], member); f != nil {
			return f
		}
		if property := propertyOf(schema, name); property != nil {
			if f := checkValue(object[name], property); f != nil {
				return flawed(name, f.message)
			}
		}
	}
	for _, name := range schema.Required {
		if _, given := object[name]; !given {
			return flawed(name, "is required")
		}
	}
	return nil
}

// completed returns a value in which each object, at any depth, has the defaults of both schemas and the members
// that answers require. Either schema may be nil.
func completed(value any, request, response *openapi3.Schema) any {
	switch value := value.(type) {
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = completed(item, itemOf(request), itemOf(response))
		}
		return items
	case map[string]any:
		request, response = variantOf(request, value), variantOf(response, value)
		object := omitted(request, response).with(value)
		for name, member := range object {
			object[name] = completed(member, memberOf(request, name), memberOf(response, name))
		}
		return map[string]any(object)
	}
	return value
}

// omitted holds what a nested object gets for the members that a request leaves out.
func omitted(request, response *openapi3.Schema) Object {
	if response == nil || len(response.Properties) == 0 {
		return nil
	}
	members := Object{}
	for name := range response.Properties {
		switch writable, shown := propertyOf(request, name), propertyOf(response, name); {
		case writable != nil && writable.Default != nil:
			members[name] = writable.Default
		case shown.Default != nil:
			members[name] = shown.Default
		case !slices.Contains(response.Required, name):
		case shown.Nullable:
			members[name] = nil
		default:
			members[name] = chosenValue(shown)
		}
	}
	return members.jsonCopy()
}

// chosenValue is what the server picks for an optional field that every answer has: the contract's example, if any.
func chosenValue(schema *openapi3.Schema) any {
	if schema.Example != nil {
		return schema.Example
	}
	return leastValue(schema)
}

// leastValue stands in for a field that an answer must have and nothing has set.
func leastValue(schema *openapi3.Schema) any {
	switch {
	case len(schema.Enum) > 0:
		return schema.Enum[0]
	case schema.Type.Is(openapi3.TypeString):
		return ""
	case schema.Type.Is(openapi3.TypeBoolean):
		return false
	case schema.Type.Is(openapi3.TypeArray):
		return []any{}
	case schema.Type.Is(openapi3.TypeObject):
		return Object{}
	}
	return 0
}
