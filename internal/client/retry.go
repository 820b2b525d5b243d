package client

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

// MaxRetryAfter is the longest Retry-After that is waited for: twice the window of the server's rate limits.
const MaxRetryAfter = 2 * time.Minute

// call is the state of one request across its attempts.
type call struct {
	request Request
	secrets []string

	method, url   string
	attempts      int
	body          []byte
	mayHaveLanded bool   // some attempt may have been carried out without our hearing of it
	last          *Error // the last transient outcome, for when a deadline ends the wait after it
}

func (s *call) isRead() bool { return s.method == http.MethodGet || s.request.ReadOnly }

type callKey struct{}

func (c *Client) begin(ctx context.Context, request Request, token string) (context.Context, *call) {
	state := &call{request: request, secrets: append([]string{token, c.Settings.APIKey, c.Settings.ClientSecret}, request.Secrets...)}
	return context.WithValue(ctx, callKey{}, state), state
}

func callOf(ctx context.Context) *call {
	state, _ := ctx.Value(callKey{}).(*call)
	return state
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

func (c *Client) retrying() http.RoundTripper {
	library := &retryablehttp.RoundTripper{Client: &retryablehttp.Client{
		HTTPClient:   &http.Client{Transport: newAttempt(c.Settings), Timeout: c.Settings.RequestTimeout, CheckRedirect: refuseRedirect},
		RetryMax:     c.Settings.MaxRetries,
		RetryWaitMin: c.Settings.FirstPause,
		RetryWaitMax: c.Settings.LongestPause(),
		Backoff:      pause,
		CheckRetry:   c.shouldRetry,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}}
	return roundTripper(func(request *http.Request) (*http.Response, error) {
		state := callOf(request.Context())
		state.method, state.url = request.Method, request.URL.Scheme+"://"+request.URL.Host+request.URL.Path
		if err := c.outage.unreachable(20 * c.Settings.FirstPause); err != nil {
			return nil, err
		}
		return library.RoundTrip(request)
	})
}

// pause backs off, and waits longer when the server asks for that.
func pause(first, longest time.Duration, retries int, response *http.Response) time.Duration {
	wait := retryablehttp.DefaultBackoff(first, longest, retries, nil)
	if response != nil {
		return max(wait, retryAfter(response.Header))
	}
	return wait
}

// retryAfter is zero when an answer names no time. A date is measured on the server's clock.
func retryAfter(header http.Header) time.Duration {
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(text, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	until, err := http.ParseTime(text)
	if err != nil {
		return 0
	}
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(until.Sub(now), 0)
}

func (c *Client) shouldRetry(ctx context.Context, response *http.Response, err error) (bool, error) {
	state := callOf(ctx)
	transient, unsent := classify(response, state.body, err)
	if !state.isRead() && !unsent && (transient || err != nil || response.StatusCode >= http.StatusInternalServerError) {
		state.mayHaveLanded = true
	}
	if !transient {
		c.outage.end()
		return false, nil
	}
	if ctx.Err() != nil {
		return false, nil //nolint:nilerr // the caller gets the last outcome, which says more than the context
	}
	if err != nil {
		state.last = state.failure(err)
	} else {
		state.last = AsError((&Response{Status: response.StatusCode, Header: response.Header, Body: state.body, call: state}).refusal())
	}
	if state.request.Retry == RetryNever || state.request.Retry == RetryUnsent && !unsent && !state.request.ReadOnly || state.last.RetryAfter > MaxRetryAfter {
		return false, nil
	}
	// A write that may have landed always gets its retries: they are how it reaches state.
	if !state.mayHaveLanded && c.outage.going() {
		return false, nil
	}
	if !state.mayHaveLanded && state.attempts > max(c.Settings.MaxRetries, 1) {
		c.outage.start(err)
	}
	return true, nil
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

// IsTLSError reports a certificate that does not verify, or a server that does not speak TLS.
func IsTLSError(err error) bool {
	_, unverified := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	operation, _ := errors.AsType[*net.OpError](err)
	return unverified || notTLS || errors.Is(err, http.ErrSchemeMismatch) || operation != nil && operation.Op == "remote error"
}

func neverConnected(err error) bool {
	operation, ok := errors.AsType[*net.OpError](err)
	return ok && (operation.Op == "dial" || operation.Op == "proxyconnect")
}

// outage stops hundreds of resources from each waiting out the same dead server. Once one request has used up its
// retries, the others get a single attempt until the server answers again.
type outage struct {
	mutex   sync.Mutex
	since   time.Time
	dialErr error
}

func (o *outage) start(err error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.since, o.dialErr = time.Now(), nil
	if neverConnected(err) {
		o.dialErr = err
	}
}

func (o *outage) end() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.since, o.dialErr = time.Time{}, nil
}

func (o *outage) going() bool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return !o.since.IsZero()
}

// unreachable spares even the single attempt just after a failure to connect, since that can be a long timeout.
func (o *outage) unreachable(window time.Duration) error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if time.Since(o.since) < window {
		return o.dialErr
	}
	return nil
}
