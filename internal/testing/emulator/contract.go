package emulator

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/routers"

	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

// contract is the OpenAPI document, indexed. Servers share it and never change it.
type contract struct {
	document *openapi3.T
	// routes is keyed by ServeMux pattern.
	routes map[string]*route
	shapes map[Collection]*shape
}

type route struct {
	routers.Route
	// collection is empty for routes outside any.
	collection Collection
	access     accessClass
	needs      requirement
}

// shape holds a collection's field schemas, without their envelopes.
type shape struct {
	create, update, response *openapi3.Schema
	// list is the route that shows who may see the collection.
	list *route
	// blank is a new row before any field is given.
	blank Object
	// resourceType is the JSON:API type, if any.
	resourceType string
}

var defaultContract = sync.OnceValues(func() (*contract, error) { return parseContract(openapi.Contract) })

func loadContract(text []byte) (*contract, error) {
	if text == nil {
		return defaultContract()
	}
	return parseContract(text)
}

func parseContract(text []byte) (*contract, error) {
	document, err := openapi.Parse(context.Background(), text)
	if err != nil {
		return nil, err
	}
	c := &contract{document: document, routes: map[string]*route{}, shapes: map[Collection]*shape{}}
	families := newFamilies()
	for template, item := range document.Paths.Map() {
		var collection Collection
		for segment := range strings.SplitSeq(template, "/") {
			if families[Collection(segment)] != nil {
				collection = Collection(segment)
			}
		}
		for method, operation := range item.Operations() {
			r := &route{
				Route:      routers.Route{Spec: document, Path: template, PathItem: item, Method: method, Operation: operation},
				collection: collection,
				access:     accessClassOf(operation, families[collection]),
				needs:      requirementOf(operation),
			}
			c.routes[method+" "+template] = r
			if method == http.MethodGet && path.Base(template) == string(collection) {
				c.shapes[collection] = shapeOf(r)
			}
		}
	}
	for collection := range families {
		if c.shapes[collection] == nil {
			return nil, fmt.Errorf("the contract has no list of %s", collection)
		}
	}
	return c, nil
}

func shapeOf(list *route) *shape {
	s := &shape{list: list, create: requestFields(list.PathItem.Post)}
	if item := list.Spec.Paths.Value(list.Path + "/{id}"); item != nil {
		s.update = requestFields(item.Patch)
	}
	rows := onlySchema(list.Operation.Responses.Status(http.StatusOK).Value.Content)
	resource := descend(descend(rows, "items"), "data").Items.Value
	if s.response = descend(resource, "attributes"); s.response != resource {
		s.resourceType = fmt.Sprint(descend(resource, "type").Enum...)
	}

	blank := Object{}
	for name, property := range s.response.Properties {
		switch writable := propertyOf(s.create, name); {
		case writable != nil && writable.Default != nil:
			blank[name] = writable.Default
		case property.Value.Default != nil || property.Value.Nullable:
			blank[name] = property.Value.Default
		case slices.Contains(s.response.Required, name):
			blank[name] = leastValue(property.Value)
		}
	}
	s.blank = blank.jsonCopy()
	return s
}

// leastValue stands in for a field that an answer must have and nothing has set.
func leastValue(schema *openapi3.Schema) any {
	switch {
	case len(schema.Enum) > 0:
		return schema.Enum[0]
	case schema.Type.Is(openapi3.TypeString):
		return ""
	case schema.Type.Is(openapi3.TypeBoolean):
		return false
	case schema.Type.Is(openapi3.TypeArray):
		return []any{}
	case schema.Type.Is(openapi3.TypeObject):
		return Object{}
	}
	return 0
}

func requestFields(operation *openapi3.Operation) *openapi3.Schema {
	if operation == nil {
		return nil
	}
	return descend(descend(onlySchema(operation.RequestBody.Value.Content), "data"), "attributes")
}

func onlySchema(content openapi3.Content) *openapi3.Schema {
	for _, media := range content {
		return media.Schema.Value
	}
	return nil
}

// descend steps into an envelope's member, and stays put when there is none.
func descend(schema *openapi3.Schema, name string) *openapi3.Schema {
	if member := propertyOf(schema, name); member != nil {
		return member
	}
	return schema
}

func propertyOf(schema *openapi3.Schema, name string) *openapi3.Schema {
	if schema == nil || schema.Properties[name] == nil {
		return nil
	}
	return schema.Properties[name].Value
}

func (r *route) parameter(in, name string) *openapi3.Parameter {
	return r.Operation.Parameters.GetByInAndName(in, name)
}
