package emulator

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

// shape is what the contract says about a collection.
type shape struct {
	// base and item are the paths of the collection and of one object. A singleton's are the same.
	base, item string
	// key is the field that item's parameter holds. It is empty for a singleton.
	key string
	// create, update and response are the schemas of the fields, without their envelopes. None is nil.
	create, update, response *openapi3.Schema
	// list is the route that shows who may see the collection.
	list *route
	// blank is a new row before any field is given.
	blank Object
	// resourceType is the JSON:API type, if any.
	resourceType string
	takesIfMatch bool
}

func (c *contract) shapeOf(base, item string) *shape {
	at := func(method, template string) *route { return c.routes[method+" "+template] }
	read, update := at(http.MethodGet, item), cmp.Or(at(http.MethodPatch, item), at(http.MethodPut, item))
	s := &shape{base: base, item: item, list: cmp.Or(at(http.MethodGet, base), read, at(http.MethodPost, base)), update: requestFields(update)}
	s.create = s.update
	if create := at(http.MethodPost, base); create != nil && !create.isSearch() {
		s.create = requestFields(create)
	}
	for _, write := range []*route{update, at(http.MethodDelete, item)} {
		s.takesIfMatch = s.takesIfMatch || write != nil && write.parameter(openapi3.ParameterInHeader, ifMatchHeader) != nil
	}

	_, answer := cmp.Or(read, s.list).success()
	s.response = rowSchema(answer)
	if attributes := propertyOf(s.response, "attributes"); attributes != nil && propertyOf(s.response, "type") != nil {
		s.resourceType, s.response = fmt.Sprint(propertyOf(s.response, "type").Enum...), attributes
	}
	if item != base {
		s.key = openapi.KeyField(strings.Trim(path.Base(item), "{}"), s.response.Properties)
	}
	s.blank = s.blankRow()
	return s
}

func (s *shape) blankRow() Object {
	blank := Object{}
	for name, property := range s.response.Properties {
		switch writable := propertyOf(s.create, name); {
		case writable != nil && writable.Default != nil:
			blank[name] = writable.Default
		case property.Value.Default != nil || property.Value.Nullable:
			blank[name] = property.Value.Default
		case !slices.Contains(s.response.Required, name):
		case writable != nil && !slices.Contains(s.create.Required, name) && name != s.key:
			blank[name] = chosenValue(property.Value)
		default:
			blank[name] = leastValue(property.Value)
		}
	}
	return s.completed(blank.jsonCopy(), s.create)
}

// completed returns the fields with what the server adds below the top level.
func (s *shape) completed(fields Object, request *openapi3.Schema) Object {
	whole := Object{}
	for name, value := range fields {
		whole[name] = completed(value, propertyOf(request, name), propertyOf(s.response, name))
	}
	return whole
}

func requestFields(r *route) *openapi3.Schema {
	body := r.requestBody()
	if body == nil {
		return &openapi3.Schema{}
	}
	if envelopeOf(body) == "" {
		return body
	}
	fields := propertyOf(body, envelopeOf(body))
	if attributes := propertyOf(fields, "attributes"); attributes != nil && propertyOf(fields, "type") != nil {
		return attributes
	}
	return fields
}

// envelopeOf names the member that holds a body's object or rows. It is empty for a bare body.
func envelopeOf(body *openapi3.Schema) string {
	if body == nil {
		return ""
	}
	members := slices.DeleteFunc(slices.Collect(maps.Keys(body.Properties)), func(name string) bool {
		return slices.Contains([]string{"links", "meta", "jsonapi", "included", nextCursor}, name)
	})
	if len(members) == 1 && (members[0] == "data" || members[0] == "items") {
		return members[0]
	}
	return ""
}

// rowSchema is the schema of an answer's one object, or of each of its rows.
func rowSchema(answer *openapi3.Schema) *openapi3.Schema {
	inner := cmp.Or(propertyOf(answer, envelopeOf(answer)), answer, &openapi3.Schema{})
	if inner.Items != nil {
		return openapi.Merged(inner.Items.Value)
	}
	return inner
}

func onlySchema(content openapi3.Content) *openapi3.Schema {
	for _, media := range content {
		if media.Schema != nil {
			return openapi.Merged(media.Schema.Value)
		}
	}
	return nil
}
