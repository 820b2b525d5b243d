package openapi

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// Merged returns a schema with the members of its allOf, and of any further parts, as its own.
func Merged(schema *openapi3.Schema, parts ...*openapi3.SchemaRef) *openapi3.Schema {
	parts = slices.Concat(schema.AllOf, parts)
	if len(parts) == 0 {
		return schema
	}
	whole := *schema
	whole.Properties = openapi3.Schemas{}
	maps.Copy(whole.Properties, schema.Properties)
	for _, reference := range parts {
		part := Merged(reference.Value)
		maps.Copy(whole.Properties, part.Properties)
		whole.Required = slices.Concat(whole.Required, part.Required)
		whole.Type = cmp.Or(whole.Type, part.Type)
		whole.Items = cmp.Or(whole.Items, part.Items)
		if whole.Default == nil {
			whole.Default = part.Default
		}
	}
	return &whole
}

// Variant returns the member of a union's oneOf that a tag chooses, or nil for an unknown tag.
func Variant(union *openapi3.Schema, tag string) *openapi3.SchemaRef {
	for _, variant := range union.OneOf {
		declared := Merged(variant.Value).Properties[union.Discriminator.PropertyName]
		byReference := variant.Ref != "" && (union.Discriminator.Mapping[tag].Ref == variant.Ref || path.Base(variant.Ref) == tag)
		byEnum := declared != nil && slices.Equal(declared.Value.Enum, []any{tag})
		if byReference || byEnum {
			return variant
		}
	}
	return nil
}

// KeyField finds the field that a path parameter holds. The parameter may have more words in front, as {site_slug}
// has for "slug". Where the object has no such field, it is "id".
func KeyField[V any](parameter string, fields map[string]V) string {
	words := strings.Split(parameter, "_")
	for i := range words {
		name := strings.Join(words[i:], "_")
		if _, found := fields[name]; found {
			return name
		}
	}
	return "id"
}

// OnlyReads reports an operation that changes nothing although it is no GET.
func OnlyReads(operation *openapi3.Operation) bool {
	return operation.Extensions["x-read-only"] == true
}
