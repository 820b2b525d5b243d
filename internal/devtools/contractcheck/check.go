// Package contractcheck asks whether a server, or a document that it publishes, still matches the contract. It only
// reads, and of a server's objects it repeats only the names of fields and enum values that are new.
package contractcheck

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

type checker struct {
	// client is nil when a document is checked offline.
	client   *client.Client
	contract *openapi3.T
	report   Report
	// covered holds the places of the contract that a document was compared at.
	covered map[string]bool
}

// Check compares the server's published documents, and then its answers, with a contract. An error says that the
// server could not be asked at all.
func Check(ctx context.Context, c *client.Client, contract *openapi3.T, known []Disagreement) (Report, error) {
	k := &checker{client: c, contract: contract, report: Report{Subject: c.Endpoint()}, covered: map[string]bool{}}
	for _, document := range publishedDocuments {
		if err := k.checkPublished(ctx, document); err != nil {
			return k.report, err
		}
	}
	k.excuse(known)
	err := k.checkAnswers(ctx)
	return k.report, err
}

// CheckDocument compares the text of a published document, JSON or YAML, with a contract.
func CheckDocument(name string, text []byte, contract *openapi3.T, known []Disagreement) (Report, error) {
	k := &checker{contract: contract, report: Report{Subject: name, Offline: true}, covered: map[string]bool{}}
	theirs, err := readOperations(text)
	if err != nil {
		return k.report, fmt.Errorf("%s is not a self-contained OpenAPI 3 document: %w", name, err)
	}
	// A file does not say which of the published documents it is, so its operations tell.
	var expected []route
	for _, document := range publishedDocuments {
		if routes := k.routesIn(document); slices.ContainsFunc(routes, theirs.has) {
			expected = append(expected, routes...)
		}
	}
	if len(expected) == 0 {
		return k.report, fmt.Errorf("%s has none of the contract's operations", name)
	}
	k.compareDocument(name, expected, theirs)
	k.excuse(known)
	return k.report, nil
}

// route is one operation of the contract.
type route struct {
	*openapi3.Operation
	method, path string
	// published routes are on every server that the provider supports. The others are newer than some releases.
	published bool
}

func (r route) String() string { return r.method + " " + r.path }

// routes puts a collection before the routes of its objects.
func (k *checker) routes() (all []route) {
	for _, path := range slices.Sorted(maps.Keys(k.contract.Paths.Map())) {
		operations := k.contract.Paths.Value(path).Operations()
		for _, method := range slices.Sorted(maps.Keys(operations)) {
			all = append(all, route{operations[method], method, path, openapi.Published(k.contract, operations[method])})
		}
	}
	return all
}

// successSchema is the JSON body of an operation's success; nil when it has none.
func successSchema(operation *openapi3.Operation) *openapi3.SchemaRef {
	for status := http.StatusOK; operation.Responses != nil && status <= http.StatusAccepted; status++ {
		if response := operation.Responses.Status(status); response != nil && response.Value != nil {
			return jsonSchema(response.Value.Content)
		}
	}
	return nil
}

func requestSchema(operation *openapi3.Operation) *openapi3.SchemaRef {
	if operation.RequestBody == nil || operation.RequestBody.Value == nil {
		return nil
	}
	return jsonSchema(operation.RequestBody.Value.Content)
}

func jsonSchema(content openapi3.Content) *openapi3.SchemaRef {
	for _, mediaType := range slices.Sorted(maps.Keys(content)) {
		if strings.HasSuffix(mediaType, "json") && content[mediaType] != nil {
			return content[mediaType].Schema
		}
	}
	return nil
}

// placeOf names a schema by its component where it has one, so that every route that shares it reports one finding.
func placeOf(schema *openapi3.SchemaRef, otherwise string) string {
	if name, named := strings.CutPrefix(schema.Ref, "#/components/schemas/"); named && len(schema.Value.Properties) > 0 {
		return name
	}
	return otherwise
}

// errSignIn marks a failure before the request itself was sent, in the exchange of client credentials.
var errSignIn = errors.New("cannot sign in")

// read makes every request of this package: a GET, or a POST with an empty body that only reads.
func (k *checker) read(ctx context.Context, method, target string, request client.Request) (*client.Response, error) {
	sent := false
	request.List = true
	request.Send = func(ctx context.Context, c *api.Client) (*http.Response, error) {
		sent = true
		var body io.Reader
		if method == http.MethodPost {
			body = strings.NewReader("{}")
		}
		read, err := http.NewRequestWithContext(ctx, method, k.client.Endpoint()+target, body)
		if err != nil {
			return nil, err
		}
		if body != nil {
			read.Header.Set("Content-Type", "application/json")
		}
		for _, edit := range c.RequestEditors {
			if err := edit(ctx, read); err != nil {
				return nil, err
			}
		}
		return c.Client.Do(read)
	}
	answer, err := k.client.Do(ctx, request)
	if err != nil && !sent {
		err = fmt.Errorf("%w: %w", errSignIn, err)
	}
	return answer, err
}
