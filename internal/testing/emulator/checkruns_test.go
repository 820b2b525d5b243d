package emulator

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/net/dns/dnsmessage"
)

// target is a web server on loopback.
type target struct {
	*httptest.Server
	port                string
	status, connections atomic.Int64
}

func startTarget(t *testing.T) *target {
	site := &target{}
	site.status.Store(http.StatusOK)
	site.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/hang":
			<-r.Context().Done()
		case "/away":
			http.Redirect(w, r, "http://0.0.0.0:"+site.port, http.StatusFound)
		case "/login":
			w.WriteHeader(http.StatusCreated)
			_, _ = w.Write([]byte(`{"next":"cart"}`))
		case "/plan":
			w.Header()["Vary"] = []string{"Origin", "Accept"}
			_, _ = w.Write([]byte(`{"plan":"Basic plan","pages":{"200":"cart"}}`))
		case "/", "/cart":
			w.WriteHeader(int(site.status.Load()))
		default:
			http.NotFound(w, r)
		}
	}))
	_, site.port, _ = net.SplitHostPort(site.Listener.Addr().String())
	site.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			site.connections.Add(1)
		}
	}
	site.Start()
	t.Cleanup(site.Close)
	return site
}

// enableCheck stores a check that is down whenever its one probe or signal meets the limit.
func (h harness) enableCheck(slug, kind string, config, limit Object, more ...Object) {
	h.Insert(Checks, Object{
		"slug": slug, "name": slug, "state": "enabled",
		"nodes": []Object{{"id": "probe", "kind": kind, "config": config}, {"id": "limit", "kind": "threshold_assert", "config": limit}, {"id": "out", "kind": "alert_output"}},
		"edges": []Object{{"id": "a", "source": "probe", "target": "limit"}, {"id": "b", "source": "limit", "target": "out"}},
	}.with(append(more, nil)[0]))
}

func downWhen(field, op string, value any) Object {
	return Object{"field": field, "crit": Object{"op": op, "value": value}, "fail_closed_field": "probe_failed"}
}

var downUnless200 = downWhen("status_code", "!=", 200)

// results gives each target's status, followed by its probe's reason.
func (h harness) results(slug string) (results []string) {
	h.t.Helper()
	found := h.send(http.MethodPost, "/api/query", Object{"query": "in:declarative_check_results check_slug:" + slug}, "Content-Type", "application/json")
	for _, result := range found.expect(http.StatusOK).object().children("results") {
		reason := result.child(snapshotsField).child("probe").child("signal").Text("failure_reason")
		results = append(results, strings.TrimSpace(result.Text("status")+" "+reason))
	}
	return results
}

func startWithRunner(t *testing.T) (harness, *target) {
	h := start(t, Options{})
	h.ApproveRunner()
	return h, startTarget(t)
}

func TestAnOutageOpensOneAlertAndItsEndResolvesIt(t *testing.T) {
	h, site := startWithRunner(t)
	h.enableCheck("shop", "http_request", Object{"url": site.URL}, downUnless200)
	to := func(status string) Object { return Object{"attribute_equals": Object{"to_status": status}} }
	h.Insert(AlertRules, Object{
		"name": "outage", "signal": "event", "threshold": 1, "group_by": []string{"check_slug"}, "match": to("down").with(Object{"recovery": to("healthy")}),
	})
	for _, step := range []struct {
		answer         int64
		result, alerts string
	}{
		{200, "healthy", ""}, {500, "down unexpected status 500", "pending"}, {503, "down unexpected status 503", "pending"}, {200, "healthy", "resolved"},
	} {
		site.status.Store(step.answer)
		h.RunChecks()
		equal(t, h.results("shop"), []string{step.result})
		alerts := ""
		for _, alert := range h.Alerts() {
			alerts += alert.Text("status")
		}
		equal(t, alerts, step.alerts)
	}
	var changes []string
	for _, event := range h.Events() {
		changes = append(changes, fmt.Sprint(event.Attributes["from_status"], ">", event.Attributes["to_status"]))
	}
	equal(t, changes, []string{"<nil>>healthy", "healthy>down", "down>healthy"})
	h.get(checksURL+"/shop").expect(http.StatusOK, `"last_evaluated_at":null`, "!"+snapshotsField)
}

// A dial of 0.0.0.0 would reach the test's own target, which shows whether one was made.
func TestOnlyLoopbackIsDialled(t *testing.T) {
	h, site := startWithRunner(t)
	address := "0.0.0.0:" + site.port
	probes := map[string]Object{
		"http_request": {"url": "http://" + address}, "http_journey": {"steps": []Object{{"url": "http://" + address}}},
		"tcp_connect": {"host": "0.0.0.0", "port": site.port}, "tls_handshake": {"host": "0.0.0.0", "port": site.port},
		"dns_lookup": {"hostname": "shop.test", "nameserver": address},
	}
	for kind, config := range probes {
		h.enableCheck(kind, kind, config, Object{"fail_closed_field": "probe_failed"})
	}
	h.enableCheck("redirect", "http_request", Object{"url": site.URL + "/away"}, downUnless200)
	h.RunChecks()
	for _, check := range h.Objects(Checks) {
		if got := fmt.Sprint(h.results(check.Text("slug"))); !strings.HasPrefix(got, "[down") || !strings.Contains(got, errNotLoopback.Error()) {
			t.Errorf("%s: got %s", check.Text("slug"), got)
		}
	}
	equal(t, site.connections.Load(), 1) // the request that was redirected

	for given, want := range map[string]string{"LocalHost:1": "127.0.0.1:1", "[::1]:1": "[::1]:1", "192.0.2.1:1": "", "localhost.example.com:1": "", ":1": ""} {
		got, _ := onLoopback(given)
		equal(t, got, want)
	}
}

func TestEachKindOfProbeMeetsItsTarget(t *testing.T) {
	h, site := startWithRunner(t)
	_, ownPort, _ := net.SplitHostPort(h.address)
	h.enableCheck("tcp", "tcp_connect", Object{"host": "127.0.0.1", "port": site.port}, downWhen("connected", "==", false))
	h.enableCheck("tls", "tls_handshake", Object{"host": "127.0.0.1", "port": ownPort}, downWhen("leaf_days_remaining", "<", 0))
	h.enableCheck("misnamed", "tls_handshake", Object{"host": "127.0.0.1", "port": ownPort, "sni": "shop.test"}, downWhen("leaf_days_remaining", "<", 0))
	h.enableCheck("untrusted", "http_request", Object{"url": h.URL}, downUnless200)
	h.enableCheck("bounded", "http_request", Object{"url": site.URL + "/hang", "timeout_ms": 50}, downUnless200)
	h.enableCheck("journey", "http_journey", Object{"steps": []Object{
		{"url": site.URL + "/login", "expected_statuses": []int{201}, "extract": Object{"page": "$.next"}},
		{"url": site.URL + "/{{vars.page}}", "expected_statuses": []int{200}},
	}}, downWhen("value", "==", "down"))
	h.RunChecks()
	for slug, want := range map[string]string{
		"tcp": "[healthy]", "tls": "[healthy]", "journey": "[healthy]", "misnamed": "[down x509", "untrusted": "[down transport error]", "bounded": "[down timeout]",
	} {
		if got := fmt.Sprint(h.results(slug)); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", slug, got, want)
		}
	}
	site.status.Store(http.StatusCreated)
	h.RunChecks()
	equal(t, h.results("journey"), []string{"down step_2: unexpected status 201"})
}

func TestAGraphSeesWhatTheAgentShows(t *testing.T) {
	h, site := startWithRunner(t)
	request := Object{"url": site.URL + "/plan"}
	h.enableCheck("hidden", "http_request", request, downWhen("body", "contains", "Basic [REDACTED]"))
	h.enableCheck("digits", "http_journey", Object{"steps": []Object{
		request.with(Object{"extract": Object{"page": "$.pages.200"}}), {"url": site.URL + "/{{vars.page}}"},
	}}, downWhen("value", "==", "down"))
	h.RunChecks()
	equal(t, h.results("hidden"), []string{"down"})
	equal(t, h.results("digits"), []string{"down ${vars.page} has no value"})

	signal, err := new(prober).request(t.Context(), request)
	equal(t, err, nil)
	equal(t, conditionsOf(signal).Headers["Vary"], "Origin,Accept")
	equal(t, answerText(&dnsmessage.AAAAResource{AAAA: [16]byte{15: 1}}), "0:0:0:0:0:0:0:1")
	equal(t, answerText(&dnsmessage.MXResource{Pref: 10, MX: dnsmessage.MustNewName("mx.test.")}), "mx.test")
}

func TestAnEditWaitsForTheAgentsPoll(t *testing.T) {
	h, site := startWithRunner(t)
	h.enableCheck("shop", "http_request", Object{"url": "{{target.url}}"}, downUnless200, Object{"target_binding": Object{"mode": "singleton", "url": site.URL}})
	h.RunChecks()
	h.Edit(Checks, "shop", Object{"target_binding": Object{"mode": "singleton", "url": site.URL + "/gone"}})
	h.RunChecks()
	equal(t, h.results("shop"), []string{"healthy"})
	h.Advance(defaultAgentPoll)
	h.RunChecks()
	equal(t, h.results("shop"), []string{"down unexpected status 404"})
}

func TestWhatGivesNoVerdict(t *testing.T) {
	h, site := start(t, Options{}), startTarget(t)
	events := func() int {
		h.Advance(defaultAgentPoll)
		h.RunChecks()
		return len(h.Events())
	}
	h.enableCheck("shop", "http_request", Object{"url": site.URL}, downUnless200)
	equal(t, events(), 0) // there is no runner

	h.ApproveRunner()
	h.SeedDevices("lab")
	h.enableCheck("fleet", "http_request", Object{"url": site.URL}, downUnless200, Object{"target_binding": Object{"mode": "srql_devices", "scope_query": "in:devices"}})
	equal(t, events(), 0) // a probe over devices stops every probe

	h.Remove(Checks, "fleet")
	h.enableCheck("draft", "http_request", Object{"url": site.URL}, downUnless200, Object{"state": "draft"})
	h.enableCheck("offline", "http_request", Object{"url": site.URL, "agent_id": "edge-offline"}, downUnless200)
	h.enableCheck("hang", "http_request", Object{"url": site.URL + "/hang"}, downUnless200, Object{"schedule": Object{"timeout_seconds": 1}})
	equal(t, events(), 1)
	equal(t, h.results("shop"), []string{"healthy"})
}

func TestTheServerEvaluatesItsOwnSignals(t *testing.T) {
	h := start(t, Options{})
	h.Configure(func(b *Behavior) { b.RedactorTakesTimestamps = true })
	h.SeedChecks()
	h.enableCheck("empty", "srql_query", Object{"query": "in:devices"}, Object{"field": "count", "crit": Object{"op": "==", "value": 0}},
		Object{"target_binding": Object{"mode": "service_targets", "target_ids": []string{"a", "b"}}})
	h.RunChecks()
	equal(t, h.results(PackCheck), []string{"healthy"})
	equal(t, h.results("empty"), []string{"down", "down"})
	h.SeedDevices("lab")
	h.Edit(Checks, "empty", Object{"target_binding": Object{"mode": "service_targets", "target_ids": []string{"a"}}})
	h.RunChecks()
	equal(t, h.results("empty"), []string{"healthy"})
	h.get(checksURL+"/empty").expect(http.StatusOK, `!"last_evaluated_at":null`)
}
