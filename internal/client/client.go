// Package client talks to ServiceRadar: HTTPS, authentication, retries and typed errors. It knows nothing of
// Terraform. It logs only through Settings.Log, and the text of its errors is free of credentials and submitted secrets.
package client

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
)

// Client is safe for concurrent use.
type Client struct {
	Settings Settings

	http         *http.Client
	tokens       tokens
	verification tokenVerification
	outage       outage
	mutualTLS    mutualTLS
	pacer        *pacer
	clockOffset  atomic.Int64 // the server's clock less this machine's, as a time.Duration
}

// Retry says when a failed request is sent again.
type Retry int

// The retry policies.
const (
	// RetryTransient is for reads, and for writes that a precondition or a key makes safe to repeat.
	RetryTransient Retry = iota
	// RetryUnsent repeats a write only when the server certainly did not act on it.
	RetryUnsent
	// RetryNever is for callers that have a better way forward than waiting.
	RetryNever
)

// Request is one call, with what is needed to send it safely and to explain a refusal.
type Request struct {
	Send       func(context.Context, *api.Client) (*http.Response, error)
	Status     int // the status of a success; 200 by default
	Permission string
	Retry      Retry
	Secrets    []string // what the body holds that no error may show
	List       bool     // the response may be as large as MaxListBytes
	Public     bool     // no credential is sent
	// ReadOnly marks a POST that only reads. Like a GET, it is safe to repeat and needs only the read scope.
	ReadOnly bool
	// RateLimited marks a route under the limit that checks and queries share. The request waits for its turn.
	RateLimited bool
	// GiveUp is shown each failure that would be retried, and ends the retries by returning true.
	GiveUp func(*Error) bool
	// MayBeAnonymous recognises a response that the route also gives to a caller whose token it did not accept.
	MayBeAnonymous func(status int, body []byte) bool
	// TokenProbe is a read that proves the token good when it gets a 200 that its own MayBeAnonymous does not
	// recognise. It spares a request to the rate-limited route that verifies a token.
	TokenProbe *Request
}

// Response is what the server said.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
	// Elapsed is the time since the first attempt, including attempts made before a token was renewed.
	Elapsed time.Duration

	call *call
}

// New returns a client. It opens no connection.
func New(settings Settings) *Client {
	c := &Client{Settings: settings, pacer: newPacer(), mutualTLS: mutualTLS{certificate: settings.ClientCertificate}}
	c.http = &http.Client{Transport: newRetryingTransport(c), CheckRedirect: refuseRedirect}
	return c
}

// Endpoint is the server's address in its one canonical spelling.
func (c *Client) Endpoint() string { return c.Settings.Endpoint.String() }

// Do sends a request and returns its successful response. Any other outcome is an *Error.
func (c *Client) Do(ctx context.Context, request Request) (*Response, error) {
	started := time.Now()
	response, token, err := c.sendAuthenticated(ctx, request)
	first := AsError(err)
	if first.Status == http.StatusUnauthorized && c.discardToken(token) {
		// The token may have expired, so try once more with a new one.
		response, _, err = c.sendAuthenticated(ctx, request)
		if err != nil && first.MayHaveLanded {
			AsError(err).MayHaveLanded = true
		}
	}
	if err == nil {
		response.Elapsed = time.Since(started)
	}
	return response, err
}

// sendAuthenticated sends a request with the credential, and also returns the token that it used.
func (c *Client) sendAuthenticated(ctx context.Context, request Request) (response *Response, token string, err error) {
	if !request.Public {
		token, err = c.bearerToken(ctx, request.Retry)
		if err != nil {
			return nil, "", err
		}
	}
	response, err = c.send(ctx, request, token)
	if err != nil {
		return nil, token, err
	}
	mayBeAnonymous := request.MayBeAnonymous != nil && request.MayBeAnonymous(response.Status, response.Body)
	if mayBeAnonymous && !c.probeAccepts(ctx, request.TokenProbe, token) {
		if err := c.verifyToken(ctx, token); err != nil {
			return nil, token, err
		}
	}
	return response, token, response.statusError()
}

// send returns any response, whatever its status.
func (c *Client) send(ctx context.Context, request Request, token string) (*Response, error) {
	ctx, state := c.begin(ctx, request, token)
	authorize := func(_ context.Context, r *http.Request) error {
		if request.Public {
			return nil
		}
		if token != "" {
			r.Header.Set("Authorization", "Bearer "+token)
		} else {
			r.Header.Set("X-API-Key", c.Settings.APIKey)
		}
		return nil
	}
	generated := &api.Client{Server: c.Endpoint() + "/", Client: c.http, RequestEditors: []api.RequestEditorFn{authorize}}
	raw, err := request.Send(ctx, generated)
	if err != nil {
		return nil, state.failure(err)
	}
	_ = raw.Body.Close() // state holds the body, which the attempt has read
	return state.response(raw, state.body), nil
}

// Fetch sends a request and decodes its JSON response.
func Fetch[T any](ctx context.Context, c *Client, request Request, isValid func(T) bool) (T, error) {
	var value T
	response, err := c.Do(ctx, request)
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal(response.Body, &value); err != nil {
		return value, response.Unexpected(err)
	}
	if !isValid(value) {
		return value, response.Unexpected(errors.New("it lacks the fields of the API"))
	}
	return value, nil
}
