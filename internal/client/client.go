// Package client talks to ServiceRadar: HTTPS, authentication, retries and typed errors. It knows nothing of
// Terraform. It logs nothing, and the text of its errors is free of credentials and submitted secrets.
package client

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
)

// Client is safe for concurrent use.
type Client struct {
	Settings Settings

	http   *http.Client
	tokens tokens
	proof  tokenProof
	outage outage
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
	List       bool     // the answer may be as large as MaxListBytes
	Public     bool     // no credential is sent
	// ReadOnly marks a POST that only reads. Like a GET, it is safe to repeat and needs only the read scope.
	ReadOnly bool
	// Doubtful recognises an answer that the route also gives to a caller whose token it did not accept.
	Doubtful func(status int, body []byte) bool
}

// Response is what the server said.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
	// Elapsed runs from the first attempt, even if that had an earlier token.
	Elapsed time.Duration

	call *call
}

// New returns a client. It opens no connection.
func New(settings Settings) *Client {
	c := &Client{Settings: settings}
	c.http = &http.Client{Transport: c.retrying(), CheckRedirect: refuseRedirect}
	return c
}

// Endpoint is the server's address in its one canonical spelling.
func (c *Client) Endpoint() string { return c.Settings.Endpoint.String() }

// Do sends a request and returns its successful answer. Any other outcome is an *Error.
func (c *Client) Do(ctx context.Context, request Request) (*Response, error) {
	started := time.Now()
	answer, token, err := c.signedIn(ctx, request)
	if first := AsError(err); first.Status == http.StatusUnauthorized && c.discardToken(token) {
		answer, _, err = c.signedIn(ctx, request)
		if err != nil {
			AsError(err).MayHaveLanded = AsError(err).MayHaveLanded || first.MayHaveLanded
		}
	}
	if err == nil {
		answer.Elapsed = time.Since(started)
	}
	return answer, err
}

func (c *Client) signedIn(ctx context.Context, request Request) (answer *Response, token string, err error) {
	if !request.Public {
		if token, err = c.bearerToken(ctx, request.Retry); err != nil {
			return nil, "", err
		}
	}
	if answer, err = c.exchange(ctx, request, token); err != nil {
		return nil, token, err
	}
	if request.Doubtful != nil && request.Doubtful(answer.Status, answer.Body) {
		if err := c.proveToken(ctx, token); err != nil {
			return nil, token, err
		}
	}
	return answer, token, answer.refusal()
}

// exchange returns any answer, whatever its status.
func (c *Client) exchange(ctx context.Context, request Request, token string) (*Response, error) {
	ctx, state := c.begin(ctx, request, token)
	authorize := func(_ context.Context, r *http.Request) error {
		switch {
		case request.Public:
		case token != "":
			r.Header.Set("Authorization", "Bearer "+token)
		default:
			r.Header.Set("X-API-Key", c.Settings.APIKey)
		}
		return nil
	}
	response, err := request.Send(ctx, &api.Client{Server: c.Endpoint() + "/", Client: c.http, RequestEditors: []api.RequestEditorFn{authorize}})
	if err != nil {
		return nil, state.failure(err)
	}
	_ = response.Body.Close() // state holds the body, which the attempt has read
	return &Response{Status: response.StatusCode, Header: response.Header, Body: state.body, call: state}, nil
}

// Fetch sends a request and decodes its JSON answer.
func Fetch[T any](ctx context.Context, c *Client, request Request, plausible func(T) bool) (T, error) {
	var value T
	answer, err := c.Do(ctx, request)
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal(answer.Body, &value); err != nil {
		return value, answer.Unexpected(err)
	}
	if !plausible(value) {
		return value, answer.Unexpected(errors.New("it lacks the fields of the API"))
	}
	return value, nil
}
