package client

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
)

// tokenProof records the last time that the server was seen to accept a token.
type tokenProof struct {
	mutex sync.Mutex
	token string
	asked time.Time
}

// proveToken shows that a token was good when an answer was given, by using it afterwards on a route that refuses
// a bad one. That route is rate-limited, so callers that wait together share a proof.
func (c *Client) proveToken(ctx context.Context, token string) error {
	answered := time.Now()
	c.proof.mutex.Lock()
	defer c.proof.mutex.Unlock()
	if c.proof.token == token && c.proof.asked.After(answered) {
		return nil
	}
	asked := time.Now()
	answer, err := c.exchange(ctx, Request{List: true, Send: func(ctx context.Context, client *api.Client) (*http.Response, error) {
		return client.GetQueryCatalog(ctx)
	}}, token)
	if err == nil {
		err = answer.refusal()
	}
	var catalog map[string]json.RawMessage
	if err == nil && (json.Unmarshal(answer.Body, &catalog) != nil || len(catalog) == 0) {
		err = answer.Unexpected(errors.New("it is not the query catalog"))
	}
	if err != nil {
		failure := AsError(err)
		failure.Reason = "The server answered as it does to a caller whom it does not know, so the token was tried on another route. " + failure.Reason
		// This 404 is not about the caller's object.
		failure.Native = failure.Native && !failure.NotFound()
		return failure
	}
	c.proof.token, c.proof.asked = token, asked
	return nil
}
