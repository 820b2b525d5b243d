package client

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// The largest responses that are read. A full page of rules, each with a long CA bundle, is about 8 MiB.
const (
	MaxListBytes   = 64 << 20
	MaxObjectBytes = 8 << 20
)

// ErrTooLarge marks a response past MaxListBytes or MaxObjectBytes.
var ErrTooLarge = errors.New("the answer is too large")

// ProxyRefusal is a proxy's refusal to open a tunnel.
type ProxyRefusal struct{ Status int }

func (e *ProxyRefusal) Error() string {
	return fmt.Sprintf("the proxy refused the connection with %d %s", e.Status, http.StatusText(e.Status))
}

// Proxy returns the proxy that HTTPS_PROXY and NO_PROXY choose for the endpoint; nil for none.
func (s Settings) Proxy() (*url.URL, error) {
	return httpproxy.FromEnvironment().ProxyFunc()(s.Endpoint)
}

func refuseRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

// attempt sends a request once and reads the whole response, so that a body that breaks off is retried too.
type attempt struct {
	transport *http.Transport
	userAgent string
	headers   http.Header
	log       func(context.Context, Attempt)
}

func newAttempt(s Settings, mutual *mutualTLS) attempt {
	connectTimeout := min(s.RequestTimeout/2, 10*time.Second)
	return attempt{
		userAgent: "terraform-provider-serviceradar/" + s.Version,
		headers:   s.Headers,
		log:       s.Log,
		// HTTP/1.1 only: over HTTP/2, every retry would go down the one connection that has silently died.
		transport: &http.Transport{
			Proxy: func(*http.Request) (*url.URL, error) { return s.Proxy() },
			OnProxyConnectResponse: func(_ context.Context, _ *url.URL, _ *http.Request, response *http.Response) error {
				if response.StatusCode != http.StatusOK {
					return &ProxyRefusal{response.StatusCode}
				}
				return nil
			},
			DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSClientConfig:     &tls.Config{RootCAs: s.Roots, GetClientCertificate: mutual.present, MinVersion: tls.VersionTLS12},
			MaxIdleConnsPerHost: 128, // above any -parallelism in use
			IdleConnTimeout:     30 * time.Second,
		},
	}
}

func (a attempt) RoundTrip(request *http.Request) (*http.Response, error) {
	started := time.Now()
	response, err := a.exchange(request)
	if a.log != nil {
		made := Attempt{Method: request.Method, Path: request.URL.EscapedPath(), Elapsed: time.Since(started)}
		if err == nil {
			made.Status = response.StatusCode
		}
		a.log(request.Context(), made)
	}
	return response, err
}

func (a attempt) exchange(request *http.Request) (*http.Response, error) {
	state := callOf(request.Context())
	request = request.Clone(request.Context())
	maps.Copy(request.Header, a.headers)
	request.Header.Set("User-Agent", a.userAgent)
	request.Header.Set("Accept", "application/json")
	if request.Header.Get("Idempotency-Key") != "" {
		// With GetBody, net/http silently repeats a request that has an idempotency key. If that repeat failed to
		// connect, a write that the server had received would pass for one that was never sent.
		request.GetBody = nil
	}
	state.attempts++
	state.body = nil

	response, err := a.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	limit := int64(MaxObjectBytes)
	if state.request.List {
		limit = MaxListBytes
	}
	body, err := readBody(response, limit)
	if err != nil {
		return nil, err
	}
	state.body = body
	buffered := *response
	buffered.Body = io.NopCloser(bytes.NewReader(body))
	return &buffered, nil
}

// readBody reads a whole body, unless it has more bytes than the limit.
func readBody(response *http.Response, limit int64) ([]byte, error) {
	tooLarge := fmt.Errorf("%w: the limit is %d MiB", ErrTooLarge, limit>>20)
	if response.ContentLength > limit {
		return nil, tooLarge
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(body)) > limit {
		return nil, tooLarge
	}
	return body, nil
}
