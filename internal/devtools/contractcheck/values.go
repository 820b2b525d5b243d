package contractcheck

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

// checkValue compares decoded JSON with a schema. The library's validator will not do: it passes new fields, its
// messages quote the data, and it applies limits that bind only requests.
func (k *checker) checkValue(place string, reference *openapi3.SchemaRef, value any) {
	place = placeOf(reference, place)
	schema, got := openapi.Merged(reference.Value), typeOf(value)
	if value == nil && schema.Nullable {
		return
	}
	if object, isObject := value.(map[string]any); isObject && schema.Discriminator != nil {
		k.checkUnion(place, schema, object)
		return
	}
	want := typesOf(schema)
	if len(want) == 0 {
		return
	}
	if !takes(want, got) {
		k.report.add(Mismatch, place, "the server sends %s, and the contract has %s", got, strings.Join(want, " or "))
		return
	}
	switch v := value.(type) {
	case string:
		if len(schema.Enum) > 0 && !slices.Contains(schema.Enum, value) {
			k.report.add(Drift, place, "new enum value %s", k.shown(v))
		}
		parsed := schema.Format == family.FormatUUID || schema.Format == family.FormatDateTime
		if parsed && (family.Limits{Format: schema.Format}).TextProblem(v) != "" {
			k.report.add(Mismatch, place, "the server sends text that is no %s", schema.Format)
		}
	case []any:
		for _, element := range v {
			if schema.Items != nil {
				k.checkValue(place+"[]", schema.Items, element)
			}
		}
	case map[string]any:
		for _, name := range schema.Required {
			if _, present := v[name]; !present {
				k.report.add(Mismatch, place+"."+name, "the field is missing from the answer")
			}
		}
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if property := schema.Properties[name]; property != nil {
				k.checkValue(place+"."+name, property, v[name])
			} else if entry := schema.AdditionalProperties.Schema; entry != nil {
				k.checkValue(place+".*", entry, v[name]) // the key is someone's data
			} else if !isFreeForm(schema) && len(schema.OneOf)+len(schema.AnyOf) == 0 {
				k.report.add(Drift, place, "new field %s", k.shown(name))
			}
		}
	}
}

func (k *checker) checkUnion(place string, union *openapi3.Schema, object map[string]any) {
	field := union.Discriminator.PropertyName
	tag, _ := object[field].(string)
	switch variant := openapi.Variant(union, tag); {
	case tag == "":
		k.report.add(Mismatch, place+"."+field, "the field is missing from the answer")
	case variant == nil:
		k.report.add(Drift, place+"."+field, "new variant %s", k.shown(tag))
	default:
		chosen := openapi.Merged(union, variant)
		chosen.Discriminator, chosen.OneOf = nil, nil
		k.checkValue(place, &openapi3.SchemaRef{Ref: variant.Ref, Value: chosen}, object)
	}
}

// typesOf returns the JSON types that a schema or its alternatives name, each once.
func typesOf(schema *openapi3.Schema) []string {
	names := slices.Clone(schema.Type.Slice())
	for _, alternative := range slices.Concat(schema.OneOf, schema.AnyOf) {
		names = append(names, typesOf(openapi.Merged(alternative.Value))...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// isFreeForm reports an object whose keys are someone's data, and not the API's fields.
func isFreeForm(schema *openapi3.Schema) bool {
	extra := schema.AdditionalProperties
	return extra.Schema != nil || extra.Has != nil && *extra.Has
}

func typeOf(value any) string {
	switch v := value.(type) {
	case string:
		return openapi3.TypeString
	case bool:
		return openapi3.TypeBoolean
	case json.Number:
		if family.HasFraction(v.String()) {
			return openapi3.TypeNumber
		}
		return openapi3.TypeInteger
	case []any:
		return openapi3.TypeArray
	case map[string]any:
		return openapi3.TypeObject
	}
	return openapi3.TypeNull
}
