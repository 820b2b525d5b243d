package client

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

const retriesInTests = 3

// faultyServer starts an emulator whose answers to the API's routes all meet one effect, or none.
func faultyServer(t *testing.T, effect emulator.Effect) *emulator.Server {
	t.Helper()
	server, err := emulator.Start(emulator.Options{SkipContractCheck: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	if effect != nil {
		server.Inject(emulator.Fault{Path: "/api/", Times: -1, Effect: effect})
	}
	return server
}

// fastRetryClient pauses for a millisecond where the provider pauses for 250.
func fastRetryClient(t *testing.T, server *emulator.Server, changes ...func(*Settings)) *Client {
	t.Helper()
	settings, err := Resolve(Arguments{Endpoint: server.URL, APIToken: server.APIToken, CACertificate: server.CACertificate}, "test")
	if err != nil {
		t.Fatal(err)
	}
	settings.FirstPause, settings.MaxRetries, settings.RequestTimeout = time.Millisecond, retriesInTests, DefaultRequestTimeout
	for _, change := range changes {
		change(&settings)
	}
	return New(settings)
}

func listSecretsRequest() Request {
	return Request{Send: func(ctx context.Context, c *api.Client) (*http.Response, error) {
		return c.ListCredentialSecrets(ctx, nil)
	}}
}

func createSecretRequest(retry Retry) Request {
	return Request{Retry: retry, Status: http.StatusCreated, Send: func(ctx context.Context, c *api.Client) (*http.Response, error) {
		body := `{"name":"lab","provider":"awx","auth_method":"bearer_token","values":{"api_token":"example"}}`
		return c.CreateCredentialSecretWithBody(ctx, nil, "application/json", strings.NewReader(body), func(_ context.Context, r *http.Request) error {
			if retry == RetryTransient {
				r.Header.Set("Idempotency-Key", "0b9d3c52-7e41-4f68-a2c5-91d07e6b4a38")
			}
			return nil
		})
	}}
}

func TestRetryPolicy(t *testing.T) {
	t.Parallel()
	page := func(status int) emulator.Effect { return emulator.Respond(status, "text/html", "<h1>No</h1>") }
	coded := func(status int, code string) emulator.Effect {
		return emulator.Respond(status, "application/json", `{"error":"`+code+`"}`)
	}
	for name, c := range map[string]struct {
		effect                   emulator.Effect
		transient, mayHaveLanded bool
	}{
		"429":                   {emulator.RetryAfter(429, 0), true, false},
		"503 with Retry-After":  {emulator.RetryAfter(503, 0), true, false},
		"a gateway's 503":       {page(503), true, true},
		"502":                   {page(502), true, true},
		"504":                   {page(504), true, true},
		"in progress":           {emulator.InProgress(), true, true},
		"dropped connection":    {emulator.Drop(), true, true},
		"truncated answer":      {emulator.TruncateAnswer(), true, true},
		"500":                   {coded(500, "internal_error"), false, true},
		"a gateway's 524":       {page(524), false, true},
		"a login page with 200": {page(200), false, true},
		"400":                   {coded(400, "invalid_request"), false, false},
		"401":                   {coded(401, "unauthorized"), false, false},
		"403":                   {coded(403, "forbidden"), false, false},
		"404":                   {page(404), false, false},
		"stale version":         {coded(409, "conflict"), false, false},
		"422":                   {coded(422, "validation_error"), false, false},
		"redirect":              {emulator.Redirect("/login"), false, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := faultyServer(t, c.effect)
			for policy, retried := range map[Retry]bool{RetryTransient: c.transient, RetryUnsent: c.transient && !c.mayHaveLanded, RetryNever: false} {
				server.ResetRequests()
				_, err := fastRetryClient(t, server).Do(t.Context(), createSecretRequest(policy))
				if got := AsError(err); err == nil || got.Transient != c.transient || got.MayHaveLanded != c.mayHaveLanded {
					t.Errorf("policy %d: got %#v, want transient %t and may have landed %t", policy, got, c.transient, c.mayHaveLanded)
				}
				want := 1
				if retried {
					want += retriesInTests
				}
				if got := len(server.Requests()); got != want {
					t.Errorf("policy %d: %d attempts, want %d", policy, got, want)
				}
			}
		})
	}
}

func TestPostThatOnlyReadsIsTreatedAsARead(t *testing.T) {
	t.Parallel()
	request := createSecretRequest(RetryUnsent)
	request.ReadOnly = true
	for name, c := range map[string]struct {
		effect   emulator.Effect
		attempts int
		remedy   string
	}{
		"502":          {emulator.Respond(502, "text/html", "No"), 1 + retriesInTests, "raise max_retries"},
		"dropped":      {emulator.Drop(), 1 + retriesInTests, "is up"},
		"a login page": {emulator.Respond(200, "text/html", "Sign in"), 1, notServiceRadar},
		"scope":        {emulator.Respond(403, "application/json", `{"error":"insufficient_scope"}`), 1, "the read scope"},
	} {
		server := faultyServer(t, c.effect)
		_, err := fastRetryClient(t, server).Do(t.Context(), request)
		if got := AsError(err); got.MayHaveLanded || !strings.Contains(got.Remedy, c.remedy) || len(server.Requests()) != c.attempts {
			t.Errorf("%s: got %#v after %d attempts, want %q after %d", name, got, len(server.Requests()), c.remedy, c.attempts)
		}
	}
}

func TestEveryAttemptSendsTheWholeBody(t *testing.T) {
	t.Parallel()
	server := faultyServer(t, nil)
	server.Inject(emulator.Fault{Times: retriesInTests, Effect: emulator.RetryAfter(http.StatusTooManyRequests, 0)})
	if _, err := fastRetryClient(t, server).Do(t.Context(), createSecretRequest(RetryUnsent)); err != nil {
		t.Fatal(err)
	}
	if _, created := server.Named(emulator.Secrets, "lab"); !created || len(server.Requests()) != 1+retriesInTests {
		t.Errorf("created: %t, after %d attempts", created, len(server.Requests()))
	}
}

func TestPause(t *testing.T) {
	t.Parallel()
	const noon = "Sun, 01 Mar 2026 12:00:00 GMT"
	for _, c := range []struct {
		retries    int
		retryAfter string
		want       time.Duration
	}{
		{0, "", 250 * time.Millisecond},
		{3, "", 2 * time.Second},
		{90, "", 8 * time.Second},
		{0, "5", 5 * time.Second},
		{0, "60", time.Minute},
		{2, "0", time.Second},
		{0, "-1", 250 * time.Millisecond},
		{0, "soon", 250 * time.Millisecond},
		{0, "Sun, 01 Mar 2026 12:00:20 GMT", 20 * time.Second},
		{0, "Sun, 01 Mar 2026 11:00:00 GMT", 250 * time.Millisecond},
	} {
		last := &Error{RetryAfter: retryAfter(http.Header{"Retry-After": {c.retryAfter}, "Date": {noon}})}
		pauses := newPauses(Settings{FirstPause: 250 * time.Millisecond}, &call{last: last})
		for range c.retries {
			pauses.NextBackOff()
		}
		if got := pauses.NextBackOff(); got != c.want {
			t.Errorf("after %d retries, with Retry-After %q: %s, want %s", c.retries, c.retryAfter, got, c.want)
		}
	}
}

func TestRetryAfterIsWaitedForUntilTheDeadline(t *testing.T) {
	t.Parallel()
	server := faultyServer(t, emulator.RetryAfter(http.StatusTooManyRequests, 100))
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
	defer cancel()
	_, err := fastRetryClient(t, server).Do(ctx, listSecretsRequest())
	if !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(err.Error(), "429") || len(server.Requests()) != 1 {
		t.Errorf("got %v after %d attempts, want a timeout that tells of the one 429", err, len(server.Requests()))
	}
}

func TestEndlessRetryAfterIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	server := faultyServer(t, emulator.RetryAfter(http.StatusServiceUnavailable, 3600))
	_, err := fastRetryClient(t, server).Do(t.Context(), listSecretsRequest())
	if !strings.Contains(AsError(err).Remedy, "a wait of 1h0m0s") || len(server.Requests()) != 1 {
		t.Errorf("got %v after %d attempts, want one attempt and the wait named", err, len(server.Requests()))
	}
}

func TestOutageIsWaitedOutOnce(t *testing.T) {
	t.Parallel()
	server := faultyServer(t, emulator.RespondAfterHandling(http.StatusBadGateway))
	c := fastRetryClient(t, server)
	attempts := func(situation string, request Request, want int) {
		t.Helper()
		server.ResetRequests()
		_, _ = c.Do(t.Context(), request)
		if got := len(server.Requests()); got != want {
			t.Errorf("%s: %d attempts, want %d", situation, got, want)
		}
	}
	attempts("the first read", listSecretsRequest(), 1+retriesInTests)
	attempts("a later read", listSecretsRequest(), 1)
	attempts("a write that may have landed", createSecretRequest(RetryTransient), 1+retriesInTests)
	server.ClearFaults()
	attempts("the server is back", listSecretsRequest(), 1)
	server.Inject(emulator.Fault{Times: 2, Effect: emulator.RespondAfterHandling(http.StatusBadGateway)})
	attempts("the next failure", listSecretsRequest(), 3)
}

func TestUnreachableServerIsNotDialledByEveryRequest(t *testing.T) {
	t.Parallel()
	server := faultyServer(t, nil)
	c := fastRetryClient(t, server)
	server.Close()
	_, err := c.Do(t.Context(), createSecretRequest(RetryUnsent))
	if got := AsError(err); got.MayHaveLanded || !strings.Contains(got.Reason, "(4 attempts)") || !strings.Contains(got.Remedy, "is up") {
		t.Errorf("got %#v, want four attempts that were never sent", got)
	}
	if c.outage.unreachable(time.Hour) == nil {
		t.Error("a request within the window would dial")
	}
	if err := c.outage.unreachable(0); err != nil {
		t.Errorf("a request after the window would not dial: %v", err)
	}
}

func TestElapsedCoversAnAttemptWithAnEarlierToken(t *testing.T) {
	t.Parallel()
	server := faultyServer(t, nil)
	c := fastRetryClient(t, server, func(s *Settings) { s.APIToken, s.ClientID, s.ClientSecret = "", server.ClientID, server.ClientSecret })
	arrivals := make(chan time.Time, 2)
	server.Inject(emulator.Fault{Path: "/api/", Effect: emulator.Before(func() {
		arrivals <- time.Now()
		time.Sleep(200 * time.Millisecond)
		server.ExpireTokens()
	})})
	server.Inject(emulator.Fault{Path: "/api/", Effect: emulator.Before(func() { arrivals <- time.Now() })})
	response, err := c.Do(t.Context(), listSecretsRequest())
	if err != nil {
		t.Fatal(err)
	}
	if first, second := <-arrivals, <-arrivals; second.Add(-response.Elapsed).After(first) {
		t.Error("Elapsed leaves out the first attempt, so its create would count as adopted")
	}
}

func TestOnlyTheCatalogProvesAToken(t *testing.T) {
	t.Parallel()
	for _, body := range []string{"{}", "null", "[]", "<form>Sign in</form>", ""} {
		server := faultyServer(t, emulator.Respond(http.StatusOK, "application/json", body))
		if err := fastRetryClient(t, server).verifyToken(t.Context(), server.APIToken); err == nil {
			t.Errorf("the answer %q passed for proof", body)
		}
	}
}
