package client

import (
	"compress/gzip"
	"crypto/tls"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestCertificateErrorIsNotRetried(t *testing.T) {
	t.Parallel()
	server := faultyServer(t, nil)
	_, err := fastRetryClient(t, server, func(s *Settings) { s.Roots = nil }).Do(t.Context(), createSecretRequest(RetryTransient))
	if got := AsError(err); !IsTLSError(err) || got.Transient || got.MayHaveLanded || !strings.Contains(got.Remedy, "ca_certificate") {
		t.Errorf("got %#v, want a lasting TLS error that names ca_certificate", got)
	}
	if server.Connections() != 1 || len(server.Requests()) != 0 {
		t.Errorf("%d connections and %d requests, want one handshake alone", server.Connections(), len(server.Requests()))
	}
}

func TestPlainHTTPServerIsNotRetried(t *testing.T) {
	t.Parallel()
	plain := httptest.NewServer(http.NotFoundHandler())
	defer plain.Close()
	c := fastRetryClient(t, faultyServer(t, nil), func(s *Settings) { s.Endpoint.Host = plain.Listener.Addr().String() })
	var attempts atomic.Int64
	ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{GetConn: func(string) { attempts.Add(1) }})
	if _, err := c.Do(ctx, listSecretsRequest()); !IsTLSError(err) || attempts.Load() != 1 || strings.Contains(err.Error(), "attempts") {
		t.Errorf("got %v after %d attempts, want a TLS error after one", err, attempts.Load())
	}
}

func TestRequestTimeoutEndsAnAttemptAndNotTheRequest(t *testing.T) {
	t.Parallel()
	server := faultyServer(t, nil)
	server.Inject(emulator.Fault{Effect: emulator.After(func() { <-t.Context().Done() })})
	c := fastRetryClient(t, server, func(s *Settings) { s.RequestTimeout = time.Second })
	if _, err := c.Do(t.Context(), createSecretRequest(RetryTransient)); err != nil {
		t.Fatal(err)
	}
	if requests, secrets := len(server.Requests()), len(server.Objects(emulator.Secrets)); requests < 2 || secrets != 1 {
		t.Errorf("%d requests made %d secrets, want a retry and one secret", requests, secrets)
	}
}

func TestServerThatDiesAfterAWriteMayHaveCarriedItOut(t *testing.T) {
	t.Parallel()
	server := faultyServer(t, nil)
	c := fastRetryClient(t, server)
	// net/http repeats a request by itself only on a connection that it has used before.
	if _, err := c.Do(t.Context(), listSecretsRequest()); err != nil {
		t.Fatal(err)
	}
	server.Inject(emulator.Fault{Effect: emulator.After(server.Close)})
	if _, err := c.Do(t.Context(), createSecretRequest(RetryTransient)); !AsError(err).MayHaveLanded {
		t.Errorf("got %#v, though the server has %d secrets", AsError(err), len(server.Objects(emulator.Secrets)))
	}
}

func TestAnswerJustWithinTheLimitIsRead(t *testing.T) {
	t.Parallel()
	server := faultyServer(t, emulator.Oversized(MaxObjectBytes-100))
	if _, err := fastRetryClient(t, server).Do(t.Context(), listSecretsRequest()); err != nil {
		t.Error(err)
	}
}

// This test is not parallel, because it measures the whole process's memory.
func TestOversizedAnswerIsRefusedInBoundedMemory(t *testing.T) {
	const endless = 1 << 40
	declared := func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Length", "1099511627776")
	}
	compressed := func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Encoding", "gzip")
		stream, spaces := gzip.NewWriter(w), []byte(strings.Repeat(" ", 1<<20))
		for range 4 * MaxObjectBytes >> 20 {
			_, _ = stream.Write(spaces)
		}
		_ = stream.Close()
	}
	for name, c := range map[string]struct {
		effect emulator.Effect
		list   bool
		limit  string
		budget uint64
	}{
		"streamed object": {emulator.Oversized(endless), false, "8 MiB", 6 * MaxObjectBytes},
		"streamed list":   {emulator.Oversized(endless), true, "64 MiB", 6 * MaxListBytes},
		"compressed":      {compressed, false, "8 MiB", 6 * MaxObjectBytes},
		"declared":        {declared, true, "64 MiB", MaxObjectBytes},
	} {
		t.Run(name, func(t *testing.T) {
			var attempts atomic.Int32
			server := faultyServer(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				attempts.Add(1)
				c.effect(w, r, next)
			})
			client, request := fastRetryClient(t, server), listSecretsRequest()
			request.List = c.list
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := client.Do(t.Context(), request)
			runtime.ReadMemStats(&after)
			if !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), c.limit) || attempts.Load() != 1 {
				t.Errorf("got %v after %d attempts, want one that is refused at %s", err, attempts.Load(), c.limit)
			}
			if allocated := after.TotalAlloc - before.TotalAlloc; allocated > c.budget {
				t.Errorf("allocated %d MiB in all, want at most %d", allocated>>20, c.budget>>20)
			}
		})
	}
}

func TestARetryAfterSilenceGetsANewConnection(t *testing.T) {
	t.Parallel()
	var silent atomic.Value // the first connection's address
	ingress := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if silent.CompareAndSwap(nil, r.RemoteAddr); silent.Load() == r.RemoteAddr {
			<-r.Context().Done()
		}
		_, _ = w.Write([]byte("[]"))
	}))
	ingress.EnableHTTP2 = true
	ingress.TLS = &tls.Config{NextProtos: []string{"h2", "http/1.1"}}
	ingress.StartTLS()
	defer ingress.Close()
	c := fastRetryClient(t, faultyServer(t, nil), func(s *Settings) {
		s.Endpoint.Host, s.RequestTimeout = ingress.Listener.Addr().String(), 500*time.Millisecond
		s.Roots.AddCert(ingress.Certificate())
	})
	if _, err := c.Do(t.Context(), listSecretsRequest()); err != nil {
		t.Error(err)
	}
}
