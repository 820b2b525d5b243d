package generator

import (
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/oapi-codegen/oapi-codegen/v2/pkg/codegen"
)

const jsonAPIMediaType = "application/vnd.api+json"

// route is an operation of the contract with its path.
type route struct {
	*openapi3.Operation
	Path string
}

func routesOf(contract *openapi3.T) map[string]route {
	routes := map[string]route{}
	for path, item := range contract.Paths.Map() {
		for _, operation := range item.Operations() {
			routes[operation.OperationID] = route{operation, path}
		}
	}
	return routes
}

// Method is the name that oapi-codegen gives the operation.
func (r route) Method() string { return goName(r.OperationID) }

// Permission is what the account needs; "" for nothing.
func (r route) Permission() string { return extension(r.Extensions, "x-permission") }

func (r route) success() (status int, schema *openapi3.SchemaRef) {
	for _, code := range sortedKeys(r.Responses.Map()) {
		if status, _ := strconv.Atoi(code); status/100 == 2 {
			return status, jsonSchema(r.Responses.Value(code).Value.Content)
		}
	}
	return 0, nil
}

func (r route) body() *openapi3.SchemaRef {
	if r.RequestBody == nil {
		return nil
	}
	return jsonSchema(r.RequestBody.Value.Content)
}

func (r route) takesJSONAPI() bool {
	return r.RequestBody != nil && r.RequestBody.Value.Content[jsonAPIMediaType] != nil
}

func (r route) takesHeader(name string) bool {
	return r.Parameters.GetByInAndName(openapi3.ParameterInHeader, name) != nil
}

func jsonSchema(content openapi3.Content) *openapi3.SchemaRef {
	for _, mediaType := range []string{"application/json", jsonAPIMediaType} {
		if content[mediaType] != nil {
			return content[mediaType].Schema
		}
	}
	return nil
}

// member follows property names down from a schema. It returns nil where one is missing.
func member(schema *openapi3.SchemaRef, names ...string) *openapi3.SchemaRef {
	for _, name := range names {
		if schema == nil {
			return nil
		}
		schema = schema.Value.Properties[name]
	}
	return schema
}

// componentName is "" for a schema that is written inline.
func componentName(schema *openapi3.SchemaRef) string {
	if schema == nil {
		return ""
	}
	return strings.TrimPrefix(schema.Ref, "#/components/schemas/")
}

func goName(name string) string { return codegen.SchemaNameToTypeName(name) }

func extension(extensions map[string]any, name string) string {
	text, _ := extensions[name].(string)
	return text
}

// object is an object schema, with where to find it in the contract and in generated Go.
type object struct {
	schema *openapi3.Schema
	place  string
	goPath string
}

// field is one property of an object.
type field struct {
	schema   *openapi3.Schema
	place    string
	goPath   string
	required bool
}

func (o object) field(name string) *field {
	property := o.schema.Properties[name]
	if property == nil {
		return nil
	}
	// oapi-codegen makes a pointer of a required field that travels one way only.
	oneWay := property.Value.ReadOnly || property.Value.WriteOnly
	return &field{
		schema:   property.Value,
		place:    o.place + "." + name,
		goPath:   o.goPath + "." + goName(name),
		required: slices.Contains(o.schema.Required, name) && !oneWay,
	}
}

func (f *field) object() object { return object{f.schema, f.place, f.goPath} }

// pointer is a Go expression for a pointer to the field's value, nil when it has none.
func (f *field) pointer() string {
	switch {
	case f.schema.Nullable:
		return "convert.Pointer(" + f.goPath + ")"
	case f.required:
		return "&" + f.goPath
	}
	return f.goPath
}

// setter is the function of package convert that sets the field.
func (f *field) setter() string {
	switch {
	case f.schema.Nullable:
		return "Nullable"
	case f.required:
		return "Required"
	}
	return "Optional"
}

func (f *field) onlyNull() bool { return len(f.schema.Enum) == 1 && f.schema.Enum[0] == nil }
