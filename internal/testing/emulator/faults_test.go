package emulator

import (
	"net/http"
	"testing"
)

func TestEffects(t *testing.T) {
	const noAnswer = 0
	for name, c := range map[string]struct {
		effect   Effect
		status   int
		fragment string
		written  bool
	}{
		"drop":        {Drop(), noAnswer, "", false},
		"lose":        {LoseAnswer(), noAnswer, "", true},
		"truncate":    {TruncateAnswer(), noAnswer, "", true},
		"respond":     {Respond(200, "text/html", "<p>Sign in"), 200, "<p>Sign in", false},
		"gateway":     {RespondAfterHandling(504), 504, "Gateway Timeout", true},
		"retry after": {RetryAfter(429, 1), 429, "Too Many", false},
		"in progress": {InProgress(), 409, "idempotency_in_progress", false},
		"redirect":    {Redirect("/login"), 307, "", false},
		"echo":        {EchoRequest(400), 400, "api_token", false},
		"oversized":   {Oversized(100_000), 200, `xx"}`, false},
		"before":      {Before(func() {}), 201, "awx", true},
		"after":       {After(func() {}), 201, "awx", true},
	} {
		t.Run(name, func(t *testing.T) {
			h := start(t, Options{})
			h.Inject(Fault{Effect: c.effect})
			got, err := h.try(http.MethodPost, urlOf(Secrets), h.valid(Secrets))
			if (err != nil) != (c.status == noAnswer) {
				t.Fatalf("error: %v", err)
			}
			if err == nil {
				got.expect(c.status, c.fragment)
				equal(t, h.Requests()[0].Status, c.status)
			}
			equal(t, h.Requests()[0].Changed, c.written)
			equal(t, len(h.Objects(Secrets)) == 1, c.written)
		})
	}
}

func TestFaultsChooseTheirRequests(t *testing.T) {
	h := start(t, Options{})
	statuses := func() (all []int) {
		for range 4 {
			all = append(all, h.get(urlOf(Rules)).status)
		}
		return all
	}
	h.Inject(Fault{Method: http.MethodPost, Times: -1, Effect: Drop()})
	h.Inject(Fault{Path: string(Secrets), Effect: Drop()})
	h.Inject(Fault{Path: string(Rules), Skip: 1, Times: 2, Effect: RetryAfter(503, 0)})
	equal(t, statuses(), []int{200, 503, 503, 200})

	h.Intercept(func(*http.Request) Effect { return InProgress() })
	h.Inject(Fault{Skip: 1, Times: -1, Effect: RetryAfter(502, 0)})
	equal(t, statuses(), []int{409, 502, 502, 502})
	h.ClearFaults()
	equal(t, statuses(), []int{200, 200, 200, 200})
	equal(t, h.FaultsFired(), 6)
	equal(t, h.Connections(), 1)
}
