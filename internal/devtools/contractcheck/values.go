package contractcheck

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// checkValue compares decoded JSON with a schema. The library's validator will not do: it passes new fields, its
// messages quote the data, and it applies limits that bind only requests.
func (k *checker) checkValue(place string, reference *openapi3.SchemaRef, value any) {
	place = placeOf(reference, place)
	schema, got := reference.Value, typeOf(value)
	if value == nil && schema.Nullable || len(schema.Type.Slice()) == 0 {
		return
	}
	if want := schema.Type.Slice()[0]; got != want && (got != openapi3.TypeInteger || want != openapi3.TypeNumber) {
		k.report.add(Mismatch, place, "the server sends %s, and the contract has %s", got, want)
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
			k.checkValue(place+"[]", schema.Items, element)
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
			} else if !isFreeForm(schema) {
				k.report.add(Drift, place, "new field %s", k.shown(name))
			}
		}
	}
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
