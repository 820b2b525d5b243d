package emulator

import (
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/routers"
)

const (
	v2Prefix       = "/api/v2"
	v2DocumentPath = v2Prefix + "/open_api"
)

// v2DocumentRoute is not in the contract, since the provider never reads it.
func (c *contract) v2DocumentRoute() *route {
	operation := &openapi3.Operation{Responses: openapi3.NewResponses()}
	return &route{
		Route:  routers.Route{Spec: c.document, Path: v2DocumentPath, PathItem: &openapi3.PathItem{}, Method: http.MethodGet, Operation: operation},
		access: bearerOnly,
	}
}

// readV2Document answers with the document that covers checks and the JSON:API families.
func (c *call) readV2Document() *reply {
	p := c.newPublisher()
	p.misdescribeChecks()
	for _, r := range c.routesTagged("checks") {
		operation := p.operation(r)
		for key, member := range operation {
			operation[key] = p.publish(member, false)
		}
		p.add(r.Method, r.Path, operation)
	}
	for _, r := range c.routesTagged("alert rules", "event rules", "notifications", "alerts") {
		p.add(r.Method, strings.TrimPrefix(r.Path, v2Prefix), p.jsonAPIOperation(r))
	}
	// Most of the real document is about resources that the provider does not use. This one stands in for them.
	p.add(http.MethodGet, "/devices", Object{"responses": Object{"200": Object{"description": "Success"}}})
	return p.reply("ServiceRadar API")
}

// misdescribeChecks leaves probes untyped, and contradicts the validator where upstream's document is known to.
func (p publisher) misdescribeChecks() {
	node := p.schema("CheckNode")
	kinds := slices.Sorted(maps.Keys(node.child("discriminator").child("mapping")))
	clear(node)
	node["type"] = "object"
	node["required"] = []string{"id", "kind"}
	node["properties"] = Object{"id": Object{"type": "string"}, "kind": Object{"type": "string", "enum": kinds}, "config": anyObject()}

	for _, name := range []string{"DeclarativeCheck", "DeclarativeCheckCreate", "DeclarativeCheckUpdate"} {
		fields := p.schema(name).child("properties")
		if slug := fields.child("slug"); slug != nil {
			slug["pattern"] = "^[a-z0-9-]+$" // invented: all that is known is that upstream's differs
		}
		binding := fields.child("target_binding").child("properties")
		binding["service_target_ids"] = Object{"type": "array", "items": Object{"type": "string"}}
		binding["agent_ids"] = Object{"type": "array", "items": Object{"type": "string"}}
	}
}

func (p publisher) jsonAPIOperation(r *route) Object {
	operation := p.operation(r)
	operation["parameters"] = p.jsonAPIParameters(operation.children("parameters"))
	if body := r.requestBody(); body != nil {
		operation["requestBody"] = Object{"required": true, "content": Object{jsonAPIMediaType: Object{"schema": jsonAPISchema("", body)}}}
	}
	status, body := r.success()
	answer := Object{"description": "Success"}
	if body != nil {
		schema := jsonAPISchema("", body)
		schema.child("properties")["included"] = Object{"type": "array", "items": anyObject()}
		answer["content"] = Object{jsonAPIMediaType: Object{"schema": schema}}
	}
	operation["responses"] = map[int]Object{status: answer}
	return operation
}

func (p publisher) jsonAPIParameters(ours []Object) []Object {
	var parameters []Object
	filters := Object{}
	for _, parameter := range ours {
		if reference := parameter.Text("$ref"); reference != "" {
			parameter = p.source.child("components").child("parameters").child(path.Base(reference))
		}
		field, isFilter := strings.CutPrefix(parameter.Text("name"), "filter[")
		switch {
		case isFilter:
			field, _, _ = strings.Cut(field, "]")
			filters[field] = Object{"type": "object", "properties": Object{"eq": Object{"type": "string"}}}
		case parameter.Text("in") == openapi3.ParameterInPath:
			parameters = append(parameters, parameter.with(Object{"style": "form", "schema": Object{"type": "string"}}))
		default:
			parameters = append(parameters, parameter.with(Object{"schema": p.publish(parameter["schema"], false)}))
		}
	}
	if len(filters) > 0 {
		parameters = append(parameters, Object{"name": "filter", "in": "query", "style": "deepObject", "schema": Object{"properties": filters}})
	}
	for _, name := range []string{"include", "sort"} {
		parameters = append(parameters, Object{"name": name, "in": "query", "schema": Object{"type": "string"}})
	}
	for _, name := range []string{"fields", "page"} {
		parameters = append(parameters, Object{"name": name, "in": "query", "style": "deepObject", "schema": anyObject()})
	}
	return parameters
}

// jsonAPISchema keeps the names and types of a member's schema, and none of its defaults or limits.
func jsonAPISchema(member string, ours *openapi3.Schema) Object {
	schema := Object{}
	// Upstream leaves the type out of some objects that have properties.
	if ours.Type != nil && (member != "data" || len(ours.Properties) == 0) {
		schema["type"] = ours.Type
	}
	if len(ours.Enum) > 0 && member != "type" {
		schema["enum"] = ours.Enum
	}
	if ours.Deprecated {
		schema["deprecated"] = true
	}
	if ours.Items != nil {
		schema["items"] = jsonAPISchema("", ours.Items.Value)
	}
	if len(ours.Required) > 0 {
		schema["required"] = ours.Required
	}
	if len(ours.Properties) == 0 {
		return schema
	}
	properties := map[string]any{}
	for name, property := range ours.Properties {
		properties[name] = jsonAPISchema(name, property.Value)
		if property.Value.Nullable || member == "attributes" && !slices.Contains(ours.Required, name) {
			properties[name] = Object{"anyOf": []any{properties[name], Object{"type": "null"}}}
		}
	}
	schema["properties"] = properties
	schema["additionalProperties"] = false
	return schema
}
