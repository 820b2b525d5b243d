package generator

import (
	"encoding/json"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// localAttributes maps the schemas under `local`, which the resource has and the API does not.
func (m *mapper) localAttributes(place string, schemas map[string]any) []*attributeModel {
	object := openapi3.NewObjectSchema()
	text, err := json.Marshal(schemas)
	if err != nil {
		m.fail(place, "is not a map of OpenAPI schemas: %v", err)
		return nil
	}
	if err := json.Unmarshal(text, &object.Properties); err != nil {
		m.fail(place, "is not a map of OpenAPI schemas: %v", err)
		return nil
	}
	side := &field{schema: object, place: place}
	return m.members(sides{answer: side, create: side, update: side}, scope{})
}

// Local lists all that the resource has beside the server's object.
func (f *familyModel) Local() []*attributeModel {
	local := slices.Concat(f.declaredLocal, f.materialAttributes())
	for _, first := range f.FirstSecrets {
		local = append(local, &attributeModel{Shape: textShape, Attribute: family.Attribute{
			Name: first.Field + "_wo", Type: types.StringType, Mode: family.Cleared, Limits: first.Limits,
		}})
	}
	return local
}
