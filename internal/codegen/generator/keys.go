package generator

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// keyTable is a schema with x-keys-of.
type keyTable struct {
	Name string
	Keys *family.Keys
}

// Literal is the table as Go, with a line for each key.
func (t keyTable) Literal() string {
	return strings.ReplaceAll(literal(t.Keys), "{Name: ", "\n{Name: ")
}

func (b *builder) keyTables() (tables []keyTable) {
	for _, name := range sortedKeys(b.contract.Components.Schemas) {
		schema := b.contract.Components.Schemas[name].Value
		of := extension(schema.Extensions, "x-keys-of")
		if of == "" {
			continue
		}
		keys := b.keys(name, schema)
		keys.Of = of
		tables = append(tables, keyTable{name, keys})
	}
	return tables
}

func (b *builder) keys(place string, schema *openapi3.Schema) *family.Keys {
	keys := &family.Keys{Title: schema.Title, Otherwise: extension(schema.Extensions, "x-otherwise")}
	descriptions, _ := schema.Extensions["x-descriptions"].(map[string]any)
	for _, name := range sortedKeys(schema.Properties) {
		property := schema.Properties[name].Value
		also, _ := property.Extensions["x-also"].([]any)
		key := family.Key{
			Name: name, Description: cmp.Or(extension(descriptions, name), property.Description),
			Enum: printed(property.Enum), Also: printed(also), Min: property.Min, Max: property.Max,
			NumericText: property.Extensions["x-numeric-text"] == true, Otherwise: extension(property.Extensions, "x-otherwise"),
		}
		if key.Description == "" {
			b.fail(place+"."+name, "a key needs a description")
		}
		for _, form := range append(openapi3.SchemaRefs{schema.Properties[name]}, property.OneOf...) {
			if items := form.Value.Items; items != nil && items.Value.Type.Is(openapi3.TypeString) {
				key.Types = append(key.Types, family.ArrayOfStrings)
			} else {
				key.Types = append(key.Types, form.Value.Type.Slice()...)
			}
			if len(form.Value.Properties) > 0 {
				key.Members = b.keys(place+"."+name, form.Value)
			}
		}
		keys.List = append(keys.List, key)
	}
	return keys
}

func printed(values []any) (texts []string) {
	for _, value := range values {
		texts = append(texts, fmt.Sprint(value))
	}
	return texts
}
