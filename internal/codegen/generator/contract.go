package generator

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/oapi-codegen/oapi-codegen/v2/pkg/codegen"

	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

const jsonAPIMediaType = "application/vnd.api+json"

// route is an operation of the contract with its path. Its Operation is nil for one that a family lacks.
type route struct {
	*openapi3.Operation
	Path, Verb string
	inherited  openapi3.Parameters // from the path item
}

func routesOf(contract *openapi3.T) map[string]route {
	routes := map[string]route{}
	for path, item := range contract.Paths.Map() {
		for verb, operation := range item.Operations() {
			routes[operation.OperationID] = route{Operation: operation, Path: path, Verb: verb, inherited: item.Parameters}
		}
	}
	return routes
}

// parametersIn lists the path item's parameters and the operation's own, which override them.
func (r route) parametersIn(locations ...string) (found []*openapi3.Parameter) {
	if r.Operation == nil {
		return nil
	}
	for i, p := range slices.Concat(r.inherited, r.Parameters) {
		overridden := i < len(r.inherited) && r.Parameters.GetByInAndName(p.Value.In, p.Value.Name) != nil
		if slices.Contains(locations, p.Value.In) && !overridden {
			found = append(found, p.Value)
		}
	}
	return found
}

func (r route) readOnly() bool {
	return r.Verb == http.MethodGet || (r.Verb == http.MethodPost && openapi.OnlyReads(r.Operation))
}

// Method is the name that oapi-codegen gives the operation.
func (r route) Method() string { return goName(r.OperationID) }

// Permission is what the account needs; "" for nothing.
func (r route) Permission() string { return extension(r.Extensions, "x-permission") }

func (r route) success() (status int, schema *openapi3.SchemaRef) {
	status, content := r.successContent()
	return status, jsonSchema(content)
}

func (r route) successContent() (int, openapi3.Content) {
	for _, code := range sortedKeys(r.Responses.Map()) {
		status, _ := strconv.Atoi(code)
		if status/100 == 2 {
			return status, r.Responses.Value(code).Value.Content
		}
	}
	return 0, nil
}

func (r route) answersJSONAPI() bool {
	_, content := r.successContent()
	return content[jsonAPIMediaType] != nil
}

func (r route) bodyMediaType() string {
	if r.takesJSONAPI() {
		return jsonAPIMediaType
	}
	return "application/json"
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

func (r route) takesHeader(name string) bool { return r.takes(openapi3.ParameterInHeader, name) }

func (r route) takes(location, name string) bool {
	return slices.ContainsFunc(r.parametersIn(location), func(p *openapi3.Parameter) bool { return p.Name == name })
}

func jsonSchema(content openapi3.Content) *openapi3.SchemaRef {
	for _, mediaType := range []string{"application/json", jsonAPIMediaType} {
		if content[mediaType] != nil {
			return content[mediaType].Schema
		}
	}
	return nil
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
