package emulator

import (
	"fmt"
	"net/http"
	"testing"
	"time"
)

func (h harness) queryRows(text string) string {
	h.t.Helper()
	found := h.send(http.MethodPost, "/api/query", Object{"query": text}, "Content-Type", "application/json")
	return string(encode(found.expect(http.StatusOK).object()["results"]))
}

func TestResultsAreFoundByTheirAge(t *testing.T) {
	h := start(t, Options{})
	for slug, age := range map[string]time.Duration{"fresh": 0, "stale": time.Hour, "ahead": -time.Hour, "paused": time.Hour} {
		h.enableCheck(slug, "tcp_connect", Object{"host": "127.0.0.1", "port": 1}, downUnless200)
		h.EvaluateOnAgent(slug, "singleton", "down", h.Now().Add(-age))
	}
	h.Edit(Checks, "paused", Object{"state": "disabled"})
	for terms, want := range map[string]string{
		`state:enabled time:last_89d !evaluated_at:last_10m stats:"count() as n by check_slug"`: `[{"check_slug":"stale","n":1}]`,
		`changed_at:last_5m stats:"count() as n by check_slug,status"`:                          `[{"check_slug":"fresh","n":1,"status":"down"}]`,
		`check_slug:"fresh" status:healthy stats:"count() as n by check_slug"`:                  `[]`,
		`status:healthy stats:"count() as n"`:                                                   `[{"n":0}]`,
	} {
		equal(t, h.queryRows("in:declarative_check_results "+terms), want)
	}
}

func TestADeadAgentLeavesAStaleResult(t *testing.T) {
	h, site := startWithRunner(t)
	h.enableCheck("shop", "http_request", Object{"url": site.URL, "agent_id": "edge-1"}, downUnless200)
	stale := `in:declarative_check_results check_slug:shop !evaluated_at:last_10m stats:"count() as n by check_slug"`
	h.enableCheck("watch", "srql_query", Object{"query": stale}, Object{"field": "count", "crit": Object{"op": ">", "value": 0}})
	h.RunChecks()
	h.KillAgent("edge-1")
	site.status.Store(http.StatusBadGateway)
	h.RunChecks()
	equal(t, h.results("watch"), []string{"healthy"})
	h.Advance(11 * time.Minute)
	h.RunChecks()
	equal(t, append(h.results("shop"), h.results("watch")...), []string{"healthy", "down"})
	h.ReviveAgent("edge-1")
	h.RunChecks()
	h.RunChecks()
	equal(t, append(h.results("shop"), h.results("watch")...), []string{"down unexpected status 502", "healthy"})
}

func TestWhatANewerReleaseMayHaveMended(t *testing.T) {
	h, site := startWithRunner(t)
	h.SeedDevices("lab")
	anyRow := Object{"field": "count", "crit": Object{"op": ">", "value": 0}}
	h.enableCheck("rows", "srql_query", Object{"query": "in:devices is_available:false"}, anyRow)
	h.enableCheck("stats", "srql_query", Object{"query": `in:devices is_available:false stats:"count() as n"`},
		Object{"field": "first_row.n", "crit": Object{"op": "==", "value": 1}})
	h.enableCheck("named", "tcp_connect", Object{"host": "localhost", "port": site.port}, downWhen("connected", "==", false))
	all := func() string {
		h.RunChecks()
		return fmt.Sprint(h.results("rows"), h.results("stats"), h.results("named"))
	}
	equal(t, all(), "[] [down] [down denied]")
	h.Configure(func(b *Behavior) { b.RedactorTakesTimestamps, b.AgentsDialNames = true, true })
	equal(t, all(), "[down] [down] [healthy]")
}
