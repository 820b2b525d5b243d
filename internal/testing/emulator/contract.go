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
	routes   map[string]*route
	shapes   map[Collection]*shape
	families map[Collection]*family
}

type route struct {
	routers.Route
	// collection is empty for routes outside any.
	collection Collection
	access     accessClass
	needs      requirement
	// perform is nil for an operation that the emulator has no behavior for.
	perform operation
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
	c := &contract{document: document, routes: map[string]*route{}, shapes: map[Collection]*shape{}, families: newFamilies()}
	for template, item := range document.Paths.Map() {
		for method, operation := range item.Operations() {
			c.routes[method+" "+template] = &route{
				Route: routers.Route{Spec: document, Path: template, PathItem: item, Method: method, Operation: operation},
				needs: requirementOf(operation),
			}
		}
	}
	if err := c.findCollections(); err != nil {
		return nil, err
	}
	for _, r := range c.routes {
		r.collection = c.collectionAt(r.Path)
		r.access = accessClassOf(r.Operation, c.families[r.collection])
		r.perform = operationFor(r, c.shapes[r.collection], c.families[r.collection])
	}
	return c, nil
}

// findCollections takes as a collection each path that newFamilies names, that has a route for one object below it,
// or that is read and updated in place as a singleton is.
func (c *contract) findCollections() error {
	bases := map[string]string{} // the path of one object, by the collection's path
	for _, r := range c.routes {
		parent, last := path.Dir(r.Path), path.Base(r.Path)
		switch {
		case Collection(last) == StepChannels: // links can only be made
			bases[r.Path] = ""
		case r.Method != http.MethodGet || strings.Contains(parent, "{"):
		case strings.HasPrefix(last, "{"):
			bases[parent] = r.Path
		case r.PathItem.Put != nil || r.PathItem.Patch != nil:
			bases[r.Path] = r.Path
		case c.families[Collection(last)] != nil && bases[r.Path] == "":
			bases[r.Path] = ""
		}
	}
	for base, item := range bases {
		collection := Collection(path.Base(base))
		if slices.Contains(Notifications, collection) || collection == OpenAlerts || collection == AllAlerts {
			item = base + "/{id}" // they have IDs, although none can be read by its ID
		}
		if other := c.shapes[collection]; other != nil {
			return fmt.Errorf("%s and %s would both be the collection %s", other.base, base, collection)
		}
		c.shapes[collection] = c.shapeOf(base, item)
	}
	for collection := range c.families {
		if c.shapes[collection] == nil {
			return fmt.Errorf("the contract has no list of %s", collection)
		}
	}
	for collection, s := range c.shapes {
		if c.families[collection] == nil {
			c.families[collection] = plainFamily(s)
		}
	}
	return nil
}

// collectionAt returns the innermost collection that a path is in.
func (c *contract) collectionAt(template string) Collection {
	for ; template != "/"; template = path.Dir(template) {
		if s := c.shapes[Collection(path.Base(template))]; s != nil && s.base == template {
			return Collection(path.Base(template))
		}
	}
	return ""
}

func (r *route) parameter(in, name string) *openapi3.Parameter {
	return r.Operation.Parameters.GetByInAndName(in, name)
}

// isSearch reports a POST that only reads.
func (r *route) isSearch() bool {
	return r.Method == http.MethodPost && openapi.OnlyReads(r.Operation)
}

// success returns the status of the route's success, and the schema of its body if it has one.
func (r *route) success() (int, *openapi3.Schema) {
	for status := http.StatusOK; status <= http.StatusNoContent; status++ {
		if response := r.Operation.Responses.Status(status); response != nil {
			return status, onlySchema(response.Value.Content)
		}
	}
	return http.StatusOK, nil
}

// requestBody is nil for a route that takes none, and for no route.
func (r *route) requestBody() *openapi3.Schema {
	if r == nil || r.Operation.RequestBody == nil {
		return nil
	}
	return onlySchema(r.Operation.RequestBody.Value.Content)
}
