package client

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// MaxRetryAfter is the longest Retry-After that is waited for: twice the window of the server's rate limits.
const MaxRetryAfter = 2 * time.Minute

// CodeIdempotencyUnavailable is the server's answer, under a key, both to a passing fault of its database and to whatever
// the database refuses.
const CodeIdempotencyUnavailable = "idempotency_unavailable"

// call is the state of one request across its attempts.
type call struct {
	request   Request
	secrets   []string
	mutualTLS *mutualTLS

	method, url   string
	attempts      int
	body          []byte
	mayHaveLanded bool   // some attempt may have been carried out without our hearing of it
	last          *Error // the last transient outcome, for when a deadline ends the wait after it
}

func (s *call) isRead() bool { return s.method == http.MethodGet || s.request.ReadOnly }

func (s *call) response(raw *http.Response, body []byte) *Response {
	return &Response{Status: raw.StatusCode, Header: raw.Header, Body: body, call: s}
}

type callKey struct{}

// begin starts a call, and puts it in the context, where the transports find it.
func (c *Client) begin(ctx context.Context, request Request, token string) (context.Context, *call) {
	secrets := append([]string{token, c.Settings.APIKey, c.Settings.ClientSecret}, request.Secrets...)
	for _, values := range c.Settings.Headers {
		secrets = append(secrets, values...)
	}
	state := &call{request: request, secrets: secrets, mutualTLS: &c.mutualTLS}
	return context.WithValue(ctx, callKey{}, state), state
}

func callOf(ctx context.Context) *call {
	state, _ := ctx.Value(callKey{}).(*call)
	return state
}

// errTryAgain asks the backoff library for another attempt. The outcome of the last attempt is kept beside it.
var errTryAgain = errors.New("try again")

// retryingTransport repeats a request as shouldRetry decides.
type retryingTransport struct {
	client *Client
	single *http.Client // makes one attempt, within the request timeout
}

func newRetryingTransport(c *Client) retryingTransport {
	single := &http.Client{
		Transport:     newAttempt(c.Settings, &c.mutualTLS),
		Timeout:       c.Settings.RequestTimeout,
		CheckRedirect: refuseRedirect,
	}
	return retryingTransport{client: c, single: single}
}

// RoundTrip returns the outcome of the last attempt.
func (t retryingTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	c := t.client
	ctx := request.Context()
	state := callOf(ctx)
	state.method = request.Method
	state.url = request.URL.Scheme + "://" + request.URL.Host + request.URL.Path
	if err := c.outage.unreachable(20 * c.Settings.FirstPause); err != nil {
		return nil, err
	}
	body, err := requestBody(request)
	if err != nil {
		return nil, err
	}

	var attemptErr error
	try := func() (*http.Response, error) {
		endTurn, err := t.awaitTurn(ctx)
		if err != nil {
			return nil, backoff.Permanent(err)
		}
		var response *http.Response
		response, attemptErr = t.sendOnce(request, body)
		endTurn(response)
		if c.shouldRetry(ctx, response, attemptErr) {
			return response, errTryAgain
		}
		return response, nil
	}
	response, err := backoff.Retry(ctx, try,
		backoff.WithBackOff(newPauses(c.Settings, state)),
		backoff.WithMaxTries(uint(c.Settings.MaxRetries)+1),
		backoff.WithMaxElapsedTime(0),
	)
	if err != nil && !errors.Is(err, errTryAgain) {
		return nil, ctx.Err() // the library gives the context's cause, which need not say whether it was a deadline
	}
	return response, attemptErr
}

// awaitTurn waits until the rate limit allows an attempt, if the route is under it.
func (t retryingTransport) awaitTurn(ctx context.Context) (endTurn func(*http.Response), err error) {
	if !callOf(ctx).request.RateLimited {
		return func(*http.Response) {}, nil
	}
	return t.client.pacer.begin(ctx)
}

// sendOnce sends a copy of a request, and notes the server's clock from the response.
func (t retryingTransport) sendOnce(request *http.Request, body []byte) (*http.Response, error) {
	request = request.Clone(request.Context())
	if len(body) > 0 {
		request.Body = io.NopCloser(bytes.NewReader(body))
	}
	response, err := t.single.Do(request)
	if err == nil {
		t.client.clockOffset.Store(int64(time.Until(dateOf(response.Header))))
	}
	return response, err
}

// requestBody reads a request's body, so that each attempt can send it again.
func requestBody(request *http.Request) ([]byte, error) {
	if request.Body == nil {
		return nil, nil
	}
	defer func() { _ = request.Body.Close() }()
	return io.ReadAll(request.Body)
}

// pauses double from one retry to the next, and are longer when the server asks for that. The library's own
// RetryAfterError would also shorten a pause, and start the doubling again.
type pauses struct {
	backoff.BackOff
	call *call
}

func newPauses(s Settings, state *call) pauses {
	doubling := &backoff.ExponentialBackOff{InitialInterval: s.FirstPause, MaxInterval: s.LongestPause(), Multiplier: 2}
	return pauses{BackOff: doubling, call: state}
}

func (p pauses) NextBackOff() time.Duration {
	return max(p.BackOff.NextBackOff(), p.call.last.RetryAfter)
}

// retryAfter is the wait that a response asks for, or zero. A date is measured on the server's clock.
func retryAfter(header http.Header) time.Duration {
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(text, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	until, err := http.ParseTime(text)
	if err != nil {
		return 0
	}
	return max(until.Sub(dateOf(header)), 0)
}

// shouldRetry records the outcome of an attempt, and decides on another.
func (c *Client) shouldRetry(ctx context.Context, response *http.Response, err error) bool {
	state := callOf(ctx)
	transient, unsent := classify(response, state.body, err)
	outcomeUnknown := transient || err != nil || response.StatusCode >= http.StatusInternalServerError
	if !state.isRead() && !unsent && outcomeUnknown {
		state.mayHaveLanded = true
	}
	if !transient {
		c.outage.end()
		return false
	}
	if ctx.Err() != nil {
		return false // the caller gets the last outcome, which says more than the context
	}
	if err != nil {
		state.last = state.failure(err)
	} else {
		state.last = AsError(state.response(response, state.body).statusError())
	}
	if !state.request.allowsRetry(unsent) || state.last.RetryAfter > MaxRetryAfter {
		return false
	}
	if state.request.GiveUp != nil && state.request.GiveUp(state.last) {
		return false
	}
	// A write that may have landed always gets its retries: they are how it reaches state.
	if state.mayHaveLanded {
		return true
	}
	if c.outage.active() {
		return false
	}
	if state.attempts > max(c.Settings.MaxRetries, 1) {
		c.outage.start(err)
	}
	return true
}

// allowsRetry applies the request's policy to a transient failure. unsent says that the server did not act on it.
func (r Request) allowsRetry(unsent bool) bool {
	switch r.Retry {
	case RetryNever:
		return false
	case RetryUnsent:
		return unsent || r.ReadOnly
	}
	return true
}

// classify says whether a failure may pass, and whether the server certainly did not act on the request.
func classify(response *http.Response, body []byte, err error) (transient, unsent bool) {
	if err != nil {
		if proxy, ok := errors.AsType[*ProxyRefusal](err); ok {
			return proxy.Status >= 500, true
		}
		if IsTLSError(err) {
			return false, true
		}
		return !errors.Is(err, ErrTooLarge), neverConnected(err)
	}
	switch response.StatusCode {
	case http.StatusTooManyRequests:
		return true, true
	case http.StatusServiceUnavailable:
		// A gateway also says 503 when the server dropped a request that it had begun, but names no time then.
		return true, response.Header.Get("Retry-After") != ""
	case http.StatusBadGateway, http.StatusGatewayTimeout:
		return true, false
	case http.StatusConflict:
		return parseProblem(body).code == "idempotency_in_progress", false
	}
	return false, false
}

// opTLSAlert is the Op of the net.OpError with which crypto/tls reports the server's alert.
const opTLSAlert = "remote error"

// IsTLSError reports a certificate that does not verify, a refused handshake, or a server that does not speak TLS.
func IsTLSError(err error) bool {
	_, unverified := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	operation, isNetworkError := errors.AsType[*net.OpError](err)
	refused := isNetworkError && operation.Op == opTLSAlert
	return unverified || notTLS || refused || errors.Is(err, http.ErrSchemeMismatch)
}

func neverConnected(err error) bool {
	operation, ok := errors.AsType[*net.OpError](err)
	return ok && (operation.Op == "dial" || operation.Op == "proxyconnect")
}
