package emulator

import (
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestOnlyLoopbackAddressesAreAccepted(t *testing.T) {
	for address, want := range map[string]bool{
		"127.0.0.1:0": true, "localhost:0": true, "[::1]:0": true,
		":0": false, "0.0.0.0:0": false, "192.0.2.1:0": false, "example.com:0": false, "127.0.0.1": false,
	} {
		if _, err := loopbackAddress(address); (err == nil) != want {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestBehaviors(t *testing.T) {
	h := start(t, Options{Latency: time.Microsecond})
	id := h.create(Controllers, nil)
	h.get("/health/ready", "Authorization", "").expect(200, "ready")
	h.get("/api/admin/unheard").expect(404, "Not Found")

	h.Configure(func(b *Behavior) {
		b.ExtraFields, b.Missing = Object{"status": "asleep", "added": 1}, []Collection{Repositories}
	})
	h.get(urlOf(Controllers, id)).expect(200, "asleep", `"added":1`)
	h.get(urlOf(Repositories)).expect(404, "Not Found")
	h.get(publishedPath).expect(200, "!"+string(Repositories), string(Controllers))

	h.Configure(func(b *Behavior) { *b = Behavior{Migrating: true} })
	h.get("/health/ready").expect(503)
	equal(t, h.get(urlOf(Secrets)).expect(503).header.Get("Retry-After"), "5")
}

func TestViolations(t *testing.T) {
	server, err := Start(Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	h := harness{server, t}
	for _, c := range []Collection{Secrets, Rules, Controllers, Repositories, AlertRules, EventRules, RoleProfiles, PluginAssignments} {
		h.patch(c, h.create(c, nil), Object{}).expect(200)
		h.get(urlOf(c)).expect(200)
	}
	h.exchange(h.Credentials, "").expect(200)
	h.post(Rules, Object{"priority": -1}).expect(422)
	equal(t, h.Violations(), nil)

	h.get(urlOf(Secrets) + "?limit=501").expect(200)
	h.get(urlOf(Controllers, h.Insert(Controllers, Object{"status": "asleep"}))).expect(200)
	if found := h.Violations(); len(found) != 2 || !strings.Contains(found[0], "limit") || !strings.Contains(found[1], "/status") {
		t.Errorf("violations: %q", found)
	}
}

func TestTheDateHeaderFollowsTheClock(t *testing.T) {
	h := start(t, Options{})
	h.Advance(48 * time.Hour)
	date, err := http.ParseTime(h.get("/health/ready").header.Get("Date"))
	if err != nil || time.Until(date) < 24*time.Hour {
		t.Errorf("date %v: %v", date, err)
	}
}

func TestRestoreAndFailover(t *testing.T) {
	h, standby := start(t, Options{}), start(t, Options{})
	body := h.valid(Secrets)
	id := h.post(Secrets, body, idempotencyHeader, unknownID).object().Text("id")
	before, backup := h.stored(Secrets, id), h.Snapshot()
	h.Rotate(id, map[string]string{"api_token": "later"})
	h.stored(Secrets, id).child("metadata")["changed"] = "only in the copy"

	for _, restored := range []harness{h, standby} {
		restored.Restore(backup)
		equal(t, restored.Objects(Secrets), []Object{before})
		equal(t, restored.Material(id)["api_token"], "example")
		restored.post(Secrets, body, idempotencyHeader, unknownID).expect(201, id)
		restored.Remove(Secrets, id)
	}
	standby.get(urlOf(Secrets), "Authorization", "Bearer "+h.APIToken).expect(401)
}

func TestJobs(t *testing.T) {
	h := start(t, Options{})
	enabled, disabled := h.create(Controllers, nil), h.create(Controllers, Object{"enabled": false})
	repository := h.create(Repositories, nil)
	syncPath := urlOf(Repositories, repository, "sync")
	h.send(http.MethodPost, syncPath, nil).expect(202, "already_scheduled", "pending")
	h.RunJobs()
	h.get(urlOf(Controllers, enabled, "readiness")).expect(200, `"observed_health":"ok"`, `"sync":true`, `"execution":false`)
	h.get(urlOf(Controllers, disabled, "readiness")).expect(200, `"observed_health":"unknown"`)

	h.Configure(func(b *Behavior) { b.SyncResult, b.SyncsWait = "error", true })
	h.send(http.MethodPost, syncPath, nil).expect(202, "already_scheduled")
	h.RunJobs()
	h.patch(Repositories, repository, Object{"git_ref": "gone"}).expect(200, `"last_sync_status":"ok"`)
	h.Configure(func(b *Behavior) { b.SyncsWait = false })
	h.send(http.MethodPost, syncPath, nil).expect(202, `"scheduled"`)
	h.RunJobs()
	h.get(syncPath).expect(200, `"status":"ok"`)
	h.Configure(func(b *Behavior) { b.EagerSyncs = true })
	h.patch(Repositories, repository, Object{"git_ref": "lost"}).expect(200)
	h.RunJobs()
	h.get(syncPath).expect(200, `"status":"error"`, `"diagnostic_count":1`)

	h.Configure(func(b *Behavior) { *b = Behavior{} })
	h.Advance(600 * time.Second)
	h.RunJobs()
	h.send(http.MethodPost, syncPath, nil).expect(202, `"scheduled"`, `"status":"ok"`)
}

func TestConcurrentWritersAndJobs(t *testing.T) {
	h := start(t, Options{Jobs: time.Millisecond})
	var writers sync.WaitGroup
	body := h.valid(Controllers)
	for range 8 {
		writers.Go(func() {
			for range 10 {
				for _, method := range []string{http.MethodPost, http.MethodGet} {
					if _, err := h.try(method, urlOf(Controllers), body); err != nil {
						t.Error(err)
					}
				}
				h.Configure(func(b *Behavior) { b.Newer = !b.Newer })
			}
		})
	}
	writers.Wait()
	equal(t, len(h.Objects(Controllers)), 1)
	for h.Objects(Controllers)[0].Text("status") != "ok" {
		time.Sleep(time.Millisecond)
	}
}

func TestTheProxyLeadsOnlyToItsServer(t *testing.T) {
	h, other := start(t, Options{}), start(t, Options{})
	proxy, err := StartProxy(h.Server)
	if err != nil {
		t.Fatal(err)
	}
	defer proxy.Close()
	transport := h.Client().Transport.(*http.Transport).Clone()
	transport.Proxy = func(*http.Request) (*url.URL, error) { return url.Parse(proxy.URL) }
	for endpoint, reachable := range map[string]bool{proxy.Endpoint: true, h.URL: true, other.URL: false} {
		response, err := (&http.Client{Transport: transport}).Get(endpoint + "/health/ready")
		if (err == nil) != reachable {
			t.Errorf("%s: %v", endpoint, err)
		}
		if err == nil {
			_ = response.Body.Close()
		}
	}
	equal(t, []int{proxy.Tunnels(), other.Connections()}, []int{2, 0})
}
