package generator

import (
	"cmp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// shape is a kind of schema that the generator can map.
type shape string

const (
	textShape    shape = "Text"
	integerShape shape = "Integer"
	numberShape  shape = "Number"
	booleanShape shape = "Boolean"
	jsonShape    shape = "JSON" // a free-form object
	openShape    shape = "Open" // a value of one of several types
	arrayShape   shape = "Array"
	mapShape     shape = "Map"
	objectShape  shape = "Object"
	unionShape   shape = "Union"
)

var typeShapes = map[string]shape{
	openapi3.TypeString: textShape, openapi3.TypeInteger: integerShape, openapi3.TypeNumber: numberShape,
	openapi3.TypeBoolean: booleanShape, openapi3.TypeArray: arrayShape,
}

// plain reports whether the shape is a JSON scalar of one type.
func (s shape) plain() bool {
	return s == textShape || s == integerShape || s == numberShape || s == booleanShape
}

func (s shape) hasMembers() bool { return s == objectShape || s == unionShape }

func shapeOf(s *openapi3.Schema) shape {
	extra := s.AdditionalProperties
	switch {
	case s.Discriminator != nil:
		return unionShape
	case len(s.OneOf) > 0 || len(s.Type.Slice()) != 1:
		return openShape
	case !s.Type.Is(openapi3.TypeObject):
		return typeShapes[s.Type.Slice()[0]]
	case extra.Schema != nil:
		return mapShape
	case extra.Has != nil && *extra.Has, extra.Has == nil && len(s.Properties) == 0:
		return jsonShape
	}
	return objectShape
}

// The keywords that the generator maps are listed, so that any other one stops it.
var (
	commonKeywords = strings.Fields("title description externalDocs example default nullable readOnly writeOnly deprecated")
	shapeKeywords  = map[shape]string{
		textShape:    "type format enum pattern not minLength maxLength",
		integerShape: "type format enum minimum maximum",
		numberShape:  "type format minimum maximum",
		booleanShape: "type",
		jsonShape:    "type additionalProperties properties required",
		openShape:    "oneOf",
		arrayShape:   "type items uniqueItems minItems maxItems",
		mapShape:     "type additionalProperties minProperties maxProperties",
		objectShape:  "type additionalProperties properties required",
		unionShape:   "type oneOf discriminator",
	}
)

// keywordRemedies say what to write in place of a keyword that has a near equivalent.
var keywordRemedies = map[string]string{
	"anyOf":            "write oneOf, or {} for any value",
	"allOf":            "write the properties of its parts in one object",
	"exclusiveMinimum": "write minimum",
	"exclusiveMaximum": "write maximum",
}

// keywords lists what a schema states.
func keywords(s *openapi3.Schema) []string {
	marshalled, _ := s.MarshalYAML() // it only copies the fields that are set into a map
	stated, _ := marshalled.(map[string]any)
	return sortedKeys(stated)
}

// checkKeywords reports whether everything that a schema itself states can be mapped.
func (b *builder) checkKeywords(f *field) bool {
	before := len(b.problems)
	s := f.schema
	kind := shapeOf(s)
	for _, keyword := range keywords(s) {
		isMapped := slices.Contains(commonKeywords, keyword) || slices.Contains(strings.Fields(shapeKeywords[kind]), keyword)
		if !isMapped && !strings.HasPrefix(keyword, "x-") {
			b.fail(f.place, "cannot map %s here; %s", keyword, cmp.Or(keywordRemedies[keyword], "remove it, and let the server check it"))
		}
	}
	switch {
	case s.Not != nil && !slices.Equal(keywords(s.Not.Value), []string{"pattern"}):
		b.fail(f.place, "cannot map `not` with anything but a pattern; remove it, and let the server check it")
	case s.Format == "byte" || s.Format == "binary":
		b.fail(f.place, "cannot map binary data; remove the format to take it as text, or set `omit`")
	case kind != textShape && !slices.Contains([]string{"", "int32", "int64", "float", "double"}, s.Format):
		b.fail(f.place, "cannot check the format %q; give a minimum and a maximum instead", s.Format)
	case kind == arrayShape && s.Items == nil:
		b.fail(f.place, "cannot map an array without items; write `items: {}` for any value")
	case kind == objectShape:
		for _, name := range s.Required {
			if s.Properties[name] == nil {
				b.fail(f.place, "requires %q, which is none of its properties; add the property, or take it out of `required`", name)
			}
		}
	case kind == openShape:
		b.checkAlternatives(f)
	}
	return len(b.problems) == before
}

// checkAlternatives refuses a oneOf without a discriminator unless the JSON type alone tells its branches apart.
func (b *builder) checkAlternatives(f *field) {
	seen := map[shape]bool{}
	for _, branch := range f.schema.OneOf {
		kind := shapeOf(branch.Value)
		if kind == integerShape {
			kind = numberShape
		}
		if !kind.plain() || seen[kind] {
			b.fail(f.place, "cannot map oneOf without a discriminator, except of one string, one number and one boolean; "+
				"add a discriminator, or write {} for any value")
			return
		}
		seen[kind] = true
		b.checkKeywords(&field{schema: branch.Value, place: f.place})
	}
}
