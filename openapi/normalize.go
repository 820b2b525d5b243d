package openapi

import (
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// Read reads a document, JSON or YAML, and brings the ways in which people write OpenAPI into the one that the tools
// here expect. It does not validate, since a published document need not be valid.
func Read(text []byte) (*openapi3.T, error) {
	document, err := openapi3.NewLoader().LoadFromData(text)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(document.OpenAPI, "3.1") {
		document.OpenAPI = "3.0.3"
	}
	var schemas []*openapi3.Schema
	err = document.WalkSchemas(func(_ string, schema *openapi3.SchemaRef) error {
		schemas = append(schemas, schema.Value)
		return nil
	})
	done := map[*openapi3.Schema]bool{}
	for _, schema := range schemas {
		normalizeSchema(schema, done)
	}
	for _, item := range document.Paths.Map() {
		item.Parameters = normalizeParameters(item.Parameters)
		for _, operation := range item.Operations() {
			operation.Parameters = normalizeParameters(operation.Parameters)
		}
	}
	return document, err
}

// normalizeSchema writes null as `nullable`, and puts a schema that only wraps another in its place.
func normalizeSchema(s *openapi3.Schema, done map[*openapi3.Schema]bool) {
	if done[s] || isNull(s) {
		return
	}
	done[s] = true
	if s.Type.Includes(openapi3.TypeNull) {
		others := slices.DeleteFunc(slices.Clone(s.Type.Slice()), func(name string) bool { return name == openapi3.TypeNull })
		s.Type = (*openapi3.Types)(&others)
		s.Nullable = true
	}
	for _, alternatives := range []*openapi3.SchemaRefs{&s.AnyOf, &s.OneOf, &s.AllOf} {
		kept := slices.DeleteFunc(slices.Clone(*alternatives), func(branch *openapi3.SchemaRef) bool { return isNull(branch.Value) })
		s.Nullable = s.Nullable || len(kept) < len(*alternatives)
		*alternatives = kept
		if len(kept) == 1 && s.Discriminator == nil && len(s.Properties) == 0 {
			*alternatives = nil
			normalizeSchema(kept[0].Value, done)
			unwrap(s, kept[0])
		}
	}
	if s.Type == nil && len(s.Properties) > 0 {
		s.Type = &openapi3.Types{openapi3.TypeObject}
	}
	if s.Const != nil {
		s.Enum = []any{s.Const}
		s.Const = nil
	}
	if s.Example == nil && len(s.Examples) > 0 {
		s.Example = s.Examples[0]
	}
	s.Examples = nil
}

func isNull(s *openapi3.Schema) bool { return s.Type.Is(openapi3.TypeNull) }

// unwrap gives a schema every keyword of the one that it wraps, except those that it states itself.
func unwrap(outer *openapi3.Schema, inner *openapi3.SchemaRef) {
	extensions := map[string]any{}
	maps.Copy(extensions, inner.Value.Extensions)
	maps.Copy(extensions, outer.Extensions)

	own := reflect.ValueOf(outer).Elem()
	wrapped := reflect.ValueOf(inner.Value).Elem()
	for i := range own.NumField() {
		if own.Field(i).CanSet() && own.Field(i).IsZero() {
			own.Field(i).Set(wrapped.Field(i))
		}
	}
	outer.Extensions = extensions
	// The title keeps the component's name for the generated view.
	if inner.Ref != "" && len(outer.Properties) > 0 {
		outer.Title = path.Base(inner.Ref)
	}
}

// normalizeParameters drops a style that a path parameter cannot have, and spells a deepObject filter out.
func normalizeParameters(parameters openapi3.Parameters) openapi3.Parameters {
	var normalized openapi3.Parameters
	for _, reference := range parameters {
		p := reference.Value
		if p.In == openapi3.ParameterInPath && p.Style == openapi3.SerializationForm {
			p.Style = ""
			p.Explode = nil
		}
		if p.Name == "filter" && p.Style == openapi3.SerializationDeepObject && p.Schema != nil {
			normalized = append(normalized, filtersIn(p.Schema.Value)...)
		} else {
			normalized = append(normalized, reference)
		}
	}
	return normalized
}

// filtersIn returns a parameter for each property that can be tested for one plain value.
func filtersIn(filter *openapi3.Schema) openapi3.Parameters {
	var filters openapi3.Parameters
	for _, name := range slices.Sorted(maps.Keys(filter.Properties)) {
		value := *filter.Properties[name].Value
		if equal := value.Properties["eq"]; equal != nil {
			value = *equal.Value
		}
		if value.Type == nil || value.Type.Is(openapi3.TypeObject) || value.Type.Is(openapi3.TypeArray) {
			continue
		}
		value.Nullable = false
		filters = append(filters, &openapi3.ParameterRef{Value: openapi3.NewQueryParameter("filter[" + name + "]").WithSchema(&value)})
	}
	return filters
}
