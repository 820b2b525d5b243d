package emulator

import (
	"net/http"
	"slices"
	"strings"
)

const componentPrefix = "#/components/"

func (c *call) readReadiness() *reply {
	return textReply(http.StatusOK, "ready")
}

// adminTags are the contract's tags that the admin document covers.
var adminTags = []string{"secrets", "rules", "controllers", "repositories", "role profiles", "plugins", "users"}

// The admin document lacks two operations under those tags. Which two is not on record, so these stand in for them.
var unpublishedOperations = []string{"listAgents", "setUserLocalLogin"}

// readPublishedDocument answers with the admin document, which leaves most bodies untyped and has one error.
func (c *call) readPublishedDocument() *reply {
	p := c.newPublisher()
	source := p.schema("RoleMapping").child("properties").child("source")
	values, _ := source["enum"].([]any)
	source["enum"] = slices.DeleteFunc(values, func(value any) bool { return value == "email" })

	for _, r := range c.routesTagged(adminTags...) {
		if slices.Contains(unpublishedOperations, r.Operation.OperationID) {
			continue
		}
		isTyped := r.collection == Repositories || r.collection == AuthorizationSettings || strings.HasSuffix(r.Path, "/readiness")
		operation := p.operation(r)
		for key, member := range operation {
			operation[key] = p.publish(member, !isTyped && key != "parameters")
		}
		if r.collection == RoleProfiles && strings.HasSuffix(r.Path, "/catalog") {
			// The answer is an array all the same.
			operation["responses"] = Object{"200": Object{"description": "The catalog.", "content": Object{"application/json": Object{"schema": anyObject()}}}}
		}
		p.add(r.Method, r.Path, operation)
	}
	return p.reply("ServiceRadar Admin API")
}

// routesTagged returns the routes that this server has under any of some tags.
func (c *call) routesTagged(tags ...string) []*route {
	var routes []*route
	for _, r := range c.server.contract.routes {
		isTagged := slices.ContainsFunc(r.Operation.Tags, func(tag string) bool { return slices.Contains(tags, tag) })
		if isTagged && !slices.Contains(c.behavior.Missing, r.collection) {
			routes = append(routes, r)
		}
	}
	return routes
}

func anyObject() Object { return Object{"type": "object", "additionalProperties": true} }

// publisher builds a document from a copy of the contract, with the components that its operations still refer to.
type publisher struct {
	source     Object
	paths      map[string]Object
	components map[string]Object
}

func (c *call) newPublisher() publisher {
	source := Object{"contract": c.server.contract.document}.jsonCopy().child("contract")
	return publisher{
		source:     source,
		paths:      map[string]Object{},
		components: map[string]Object{"securitySchemes": source.child("components").child("securitySchemes")},
	}
}

func (p publisher) schema(name string) Object {
	return p.source.child("components").child("schemas").child(name)
}

// operation returns a route's operation with its path's parameters, and without what only the contract says.
func (p publisher) operation(r *route) Object {
	item := p.source.child("paths").child(r.Path)
	operation := item.child(strings.ToLower(r.Method)).only([]string{"deprecated", "security", "parameters", "requestBody", "responses"})
	shared, _ := item["parameters"].([]any)
	own, _ := operation["parameters"].([]any)
	operation["parameters"] = append(append([]any{}, shared...), own...)
	return operation
}

func (p publisher) add(method, path string, operation Object) {
	if p.paths[path] == nil {
		p.paths[path] = Object{}
	}
	operation["operationId"] = method + " " + path
	p.paths[path][strings.ToLower(method)] = operation
}

func (p publisher) reply(title string) *reply {
	return jsonReply(http.StatusOK, Object{
		"openapi":    "3.0.3",
		"info":       Object{"title": title, "version": "1.0.0"},
		"security":   p.source["security"],
		"paths":      p.paths,
		"components": p.components,
	})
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
		p.components[kind][name] = p.publish(p.source.child("components").child(kind)[name], false)
	}
}
