package contractcheck

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
)

const v2Prefix = "/api/v2"

// publishedDocument is one of the OpenAPI documents that a server publishes.
type publishedDocument struct {
	path string
	// v2 marks the document of the routes under v2Prefix. It needs a credential, and an older server may lack it.
	v2 bool
}

var publishedDocuments = []publishedDocument{
	{path: "/api/docs/v1/admin/openapi.json"},
	{path: v2Prefix + "/open_api", v2: true},
}

func (r route) isV2() bool { return strings.HasPrefix(r.path, v2Prefix+"/") }

// routesIn returns the contract's routes that belong in a document.
func (k *checker) routesIn(document publishedDocument) []route {
	return slices.DeleteFunc(k.routes(), func(r route) bool { return r.isV2() != document.v2 })
}

// checkPublished reads one of the server's documents and compares it with the contract.
func (k *checker) checkPublished(ctx context.Context, document publishedDocument) error {
	answer, err := k.read(ctx, http.MethodGet, document.path, client.Request{Public: !document.v2})
	if err != nil {
		refusal := client.AsError(err)
		switch {
		case refusal.Status == 0 || errors.Is(err, errSignIn):
			return err
		case document.v2 && slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}, refusal.Status):
			k.report.add(Unchecked, document.path, "the document is missing, or the credential cannot reach it: %s", statusOf(refusal))
		default:
			k.report.add(Unread, document.path, "%s", statusOf(refusal))
		}
		return nil
	}
	theirs, unreadable := readOperations(answer.Body)
	switch {
	case unreadable == nil:
		k.compareDocument(document.path, k.routesIn(document), theirs)
	case document.v2 && !json.Valid(answer.Body):
		// The web UI can answer for a route that the API does not have.
		k.report.add(Unchecked, document.path, "the answer is not JSON")
	default:
		k.report.add(Unread, document.path, "the answer is not a self-contained OpenAPI document")
	}
	return nil
}

// statusOf leaves out the server's own words, which can quote an object.
func statusOf(refusal *client.Error) string {
	if refusal.Status == 0 {
		return "no answer came"
	}
	return fmt.Sprintf("the server answered %d %s", refusal.Status, http.StatusText(refusal.Status))
}
