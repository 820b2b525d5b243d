package remote

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// oneRow is the query for a JSON:API collection's smallest page.
const oneRow = "page[limit]=1"

// withQuery returns a client that lays a query over that of its requests.
func withQuery(c *api.Client, query string) *api.Client {
	copied := *c
	copied.RequestEditors = append(slices.Clone(c.RequestEditors), func(_ context.Context, r *http.Request) error {
		added, err := url.ParseQuery(query)
		if err != nil {
			return err
		}
		merged := r.URL.Query()
		maps.Copy(merged, added)
		r.URL.RawQuery = merged.Encode()
		return nil
	})
	return &copied
}

// tokenProbe asks for any one row of a collection. Only an accepted token is shown one, and the route has no rate limit.
func tokenProbe(f *family.Family) *client.Request {
	return &client.Request{
		List:  true,
		Retry: client.RetryNever,
		Send: func(ctx context.Context, c *api.Client) (*http.Response, error) {
			return f.List.Send(ctx, withQuery(c, oneRow), family.Call{})
		},
		MayBeAnonymous: func(_ int, body []byte) bool {
			page, err := f.DecodePage(body)
			return err != nil || len(page.Rows) == 0 || !hasKey(f, page.Rows[0])
		},
	}
}
