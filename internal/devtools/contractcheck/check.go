// Package contractcheck asks whether a server still matches the contract. It only reads, and of what it reads it
// repeats only the names of fields and enum values that are new.
package contractcheck

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

type checker struct {
	client   *client.Client
	contract *openapi3.T
	report   Report
}

// Check compares the server's published document, and then its answers, with a contract. An error says that the
// server could not be asked at all.
func Check(ctx context.Context, c *client.Client, contract *openapi3.T) (Report, error) {
	k := &checker{client: c, contract: contract, report: Report{Endpoint: c.Endpoint()}}
	if err := k.checkPublished(ctx); err != nil {
		return k.report, err
	}
	err := k.checkAnswers(ctx)
	return k.report, err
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

var word = regexp.MustCompile(`^[\w.:-]{1,48}$`)

// shown repeats a name that came from the server, unless it could be anything more than a name.
func (k *checker) shown(name string) string {
	settings := k.client.Settings
	for _, credential := range []string{settings.APIKey, settings.APIToken, settings.ClientSecret} {
		if credential != "" && strings.Contains(name, credential) {
			return "(not shown)"
		}
	}
	if !word.MatchString(name) {
		return "(not shown)"
	}
	return fmt.Sprintf("%q", name)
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
