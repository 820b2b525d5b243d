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

// tokenVerification records the last time that the server was seen to accept a token.
type tokenVerification struct {
	mutex      sync.Mutex
	token      string
	verifiedAt time.Time
}

// probeAccepts reports whether a Request.TokenProbe shows that the token is still accepted.
func (c *Client) probeAccepts(ctx context.Context, probe *Request, token string) bool {
	if probe == nil {
		return false
	}
	response, err := c.send(ctx, *probe, token)
	return err == nil && response.Status == http.StatusOK && !probe.MayBeAnonymous(response.Status, response.Body)
}

// verifyToken shows that a token was good when a response was given, by using it afterwards on a route that refuses
// a bad one. That route is rate-limited, so callers that wait together share one request.
func (c *Client) verifyToken(ctx context.Context, token string) error {
	responded := time.Now()
	c.verification.mutex.Lock()
	defer c.verification.mutex.Unlock()
	if c.verification.token == token && c.verification.verifiedAt.After(responded) {
		return nil
	}
	verifiedAt := time.Now()
	if err := c.readQueryCatalog(ctx, token); err != nil {
		failure := AsError(err)
		failure.Reason = "The server answered as it does to a caller whom it does not know, " +
			"so the token was tried on another route. " + failure.Reason
		// A 404 from the catalog route must not pass for the absence of the caller's object.
		if failure.NotFound() {
			failure.Native = false
		}
		return failure
	}
	c.verification.token = token
	c.verification.verifiedAt = verifiedAt
	return nil
}

// readQueryCatalog uses a token on the route that refuses a bad one.
func (c *Client) readQueryCatalog(ctx context.Context, token string) error {
	request := Request{
		Send: func(ctx context.Context, client *api.Client) (*http.Response, error) {
			return client.GetQueryCatalog(ctx)
		},
		List:        true,
		RateLimited: true,
	}
	response, err := c.send(ctx, request, token)
	if err != nil {
		return err
	}
	if err := response.statusError(); err != nil {
		return err
	}
	var catalog map[string]json.RawMessage
	if err := json.Unmarshal(response.Body, &catalog); err != nil || len(catalog) == 0 {
		return response.Unexpected(errors.New("it is not the query catalog"))
	}
	return nil
}

// Verified runs reads that have no MayBeAnonymous of their own. If they report an answer that a stranger gets too, one
// request verifies the token for them all, and they run again if it has expired.
func (c *Client) Verified(ctx context.Context, reads func() (mayBeAnonymous bool, err error)) error {
	for pass := 1; ; pass++ {
		token, err := c.bearerToken(ctx, RetryTransient)
		if err != nil {
			return err
		}
		if mayBeAnonymous, err := reads(); err != nil || !mayBeAnonymous {
			return err
		}
		err = c.verifyToken(ctx, token)
		expired := AsError(err).Status == http.StatusUnauthorized
		if !expired || pass > 1 || !c.discardToken(token) {
			return err
		}
	}
}
