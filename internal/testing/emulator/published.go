package emulator

import (
	"net/http"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

const componentPrefix = "#/components/"

func (c *call) readReadiness() *reply {
	return textReply(http.StatusOK, "ready")
}

// readPublishedDocument cuts the contract down to what ServiceRadar says of itself.
func (c *call) readPublishedDocument() *reply {
	document := c.server.contract.document
	source, err := decodeObject(encode(document))
	if err != nil {
		return explained(http.StatusInternalServerError, "internal_error", err.Error())
	}
	p := publisher{
		source:     source.child("components"),
		components: map[string]Object{"securitySchemes": source.child("components").child("securitySchemes")},
	}
	paths := map[string]Object{}
	for _, r := range c.server.contract.routes {
		isRoleRoute := slices.Contains(r.Operation.Tags, "role profiles")
		if !openapi.Published(document, r.Operation) && !isRoleRoute || slices.Contains(c.behavior.Missing, r.collection) {
			continue
		}
		item, method := source.child("paths").child(r.Path), strings.ToLower(r.Method)
		if paths[r.Path] == nil {
			paths[r.Path] = Object{}
		}
		if item["parameters"] != nil {
			paths[r.Path]["parameters"] = p.publish(item["parameters"], false)
		}
		operation := item.child(method)
		isTyped := r.collection == Repositories || strings.HasSuffix(r.Path, "/readiness")
		for key, member := range operation {
			operation[key] = p.publish(member, !isTyped && key != "parameters")
		}
		if isRoleRoute && strings.HasSuffix(r.Path, "/catalog") {
			// The answer is an array all the same.
			operation["responses"] = Object{"200": Object{"description": "The catalog.", "content": Object{"application/json": Object{"schema": anyObject()}}}}
		}
		delete(operation, "x-permission")
		paths[r.Path][method] = operation
	}
	return jsonReply(http.StatusOK, Object{
		"openapi":    "3.0.3",
		"info":       Object{"title": "ServiceRadar Admin API", "version": "1.0.0"},
		"security":   source["security"],
		"paths":      paths,
		"components": p.components,
	})
}

func anyObject() Object { return Object{"type": "object", "additionalProperties": true} }

// publisher gathers the components that the published operations still refer to.
type publisher struct {
	source     Object
	components map[string]Object
}

// publish returns a node without the contract's extensions and, when untyped, without its named schemas.
func (p publisher) publish(node any, untyped bool) any {
	switch node := node.(type) {
	case []any:
		items := make([]any, len(node))
		for i, item := range node {
			items[i] = p.publish(item, untyped)
		}
		return items
	case map[string]any:
		if target, isReference := strings.CutPrefix(Object(node).Text("$ref"), componentPrefix); isReference {
			kind, name, _ := strings.Cut(target, "/")
			if untyped && kind == "schemas" {
				return anyObject()
			}
			p.include(kind, name)
		}
		members := Object{}
		for key, member := range node {
			if !strings.HasPrefix(key, "x-") {
				members[key] = p.publish(member, untyped)
			}
		}
		return members
	}
	return node
}

func (p publisher) include(kind, name string) {
	if p.components[kind] == nil {
		p.components[kind] = Object{}
	}
	if _, included := p.components[kind][name]; !included {
		p.components[kind][name] = nil // ends the walk at a schema that refers to itself
		p.components[kind][name] = p.publish(p.source.child(kind)[name], false)
	}
}
