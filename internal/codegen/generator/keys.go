package generator

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// numericText matches, by type, a string that the server reads as a number.
var numericText = map[string]string{
	openapi3.TypeNumber:  `^\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*$`,
	openapi3.TypeInteger: `^\s*[-+]?\d+(\.0*)?([eE]\+?\d+)?\s*$`,
}

// keyTable is a schema with x-keys-of.
type keyTable struct {
	Name, Of string
	schema   *keySchema
}

// keySchema says a table or a key in standard keywords, so that the library both checks it and hands back its words.
type keySchema struct {
	Title                string                `json:"title,omitempty"`
	Description          string                `json:"description,omitempty"`
	Comment              string                `json:"$comment,omitempty"`
	Examples             []string              `json:"examples,omitempty"`
	Type                 []string              `json:"type,omitempty"`
	Pattern              string                `json:"pattern,omitempty"`
	Minimum              *float64              `json:"minimum,omitempty"`
	Maximum              *float64              `json:"maximum,omitempty"`
	MinItems             int                   `json:"minItems,omitempty"`
	Items                *keySchema            `json:"items,omitempty"`
	AllOf                []*keySchema          `json:"allOf,omitempty"`
	Properties           map[string]*keySchema `json:"properties,omitempty"`
	PatternProperties    map[string]bool       `json:"patternProperties,omitempty"`
	AdditionalProperties *bool                 `json:"additionalProperties,omitempty"`
}

// Literal is the table's JSON Schema as a Go string.
func (t keyTable) Literal() (string, error) {
	text, err := json.MarshalIndent(t.schema, "", "\t")
	return "`" + strings.ReplaceAll(string(text), "`", `\u0060`) + "`", err
}

func (b *builder) keyTables() (tables []keyTable) {
	for _, name := range sortedKeys(b.contract.Components.Schemas) {
		schema := b.contract.Components.Schemas[name].Value
		if of := extension(schema.Extensions, "x-keys-of"); of != "" {
			tables = append(tables, keyTable{Name: name, Of: of, schema: b.keys(name, schema)})
		}
	}
	return tables
}

func (b *builder) keys(place string, schema *openapi3.Schema) *keySchema {
	keys := &keySchema{
		Title:                schema.Title,
		Comment:              extension(schema.Extensions, "x-otherwise"),
		Properties:           map[string]*keySchema{},
		PatternProperties:    map[string]bool{},
		AdditionalProperties: new(false),
	}
	descriptions, _ := schema.Extensions["x-descriptions"].(map[string]any)
	for _, name := range sortedKeys(schema.Properties) {
		key := b.tableKey(place+"."+name, schema.Properties[name], extension(descriptions, name))
		keys.Properties[name] = key
		if prefix, open := strings.CutSuffix(name, "*"); open {
			keys.PatternProperties["^"+regexp.QuoteMeta(prefix)] = true
			if key.Type != nil {
				b.fail(place+"."+name, "a key that ends in * takes any value")
			}
		}
	}
	return keys
}

func (b *builder) tableKey(place string, ref *openapi3.SchemaRef, description string) *keySchema {
	property := ref.Value
	key := &keySchema{
		Description: cmp.Or(description, property.Description),
		Comment:     extension(property.Extensions, "x-otherwise"),
		Examples:    printed(property.Enum),
		Minimum:     property.Min,
		Maximum:     property.Max,
	}
	if key.Description == "" {
		b.fail(place, "a key needs a description")
	}
	if (key.Minimum == nil) != (key.Maximum == nil) {
		b.fail(place, "a key needs both bounds or neither")
	}
	if key.Examples != nil {
		also, _ := property.Extensions["x-also"].([]any)
		values := slices.Concat(key.Examples, printed(also))
		for i, value := range values {
			values[i] = regexp.QuoteMeta(value)
		}
		key.Pattern = "(?i)^(" + strings.Join(values, "|") + ")$" // enum would mind letter case
	}
	var words []string
	for _, form := range append(openapi3.SchemaRefs{ref}, property.OneOf...) {
		key.Type = append(key.Type, form.Value.Type.Slice()...)
		items := form.Value.Items
		if items != nil && items.Value.Type.Is(openapi3.TypeString) {
			key.Items = &keySchema{Type: []string{openapi3.TypeString}, Pattern: key.Pattern}
			key.MinItems = 1
			words = append(words, "array of strings")
		} else {
			words = append(words, form.Value.Type.Slice()...)
		}
		if len(form.Value.Properties) > 0 {
			key.AllOf = []*keySchema{b.keys(place, form.Value)}
		}
	}
	key.Title = strings.Join(words, " or ")
	if property.Extensions["x-numeric-text"] == true {
		key.Type = append(key.Type, openapi3.TypeString)
		key.Pattern = numericText[key.Title]
		if key.Pattern == "" {
			b.fail(place, "x-numeric-text needs a number or an integer")
		}
	}
	return key
}

func printed(values []any) (texts []string) {
	for _, value := range values {
		texts = append(texts, fmt.Sprint(value))
	}
	return texts
}
