package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// afterLooks runs a function once the provider has asked for an observation that many times.
func afterLooks(server *emulator.Server, path string, looks int, run func()) {
	server.Inject(emulator.Fault{Method: http.MethodGet, Path: path, Skip: looks, Effect: emulator.Before(run)})
}

func syncOf(label, id string, lines ...string) string {
	return dataBlock("ansible_repository_sync", label, append(lines, fmt.Sprintf("repository_id = %q", id))...)
}

func readinessOf(label, id string, lines ...string) string {
	return dataBlock("ansible_controller_readiness", label, append(lines, fmt.Sprintf("controller_id = %q", id))...)
}

// insertObserved returns repositories and controllers by name. Each name says what the server last saw.
func insertObserved(server *emulator.Server) (repositories, controllers map[string]string) {
	repositories, controllers = map[string]string{}, map[string]string{}
	secret := server.Insert(emulator.Secrets, emulator.Object{"name": "awx", "provider": "awx"})
	for _, name := range []string{"good", "bad", "stale", "unseen", "off"} {
		repositories[name] = server.Insert(emulator.Repositories, emulator.Object{"name": name, "git_url": "https://git.example.com/" + name})
		controllers[name] = server.Insert(emulator.Controllers, emulator.Object{
			"name": name, "base_url": "https://awx.example.com", "agent_id": "edge-1", "sync_credential_secret_id": secret, "enabled": name != "off",
		})
	}
	for name, statuses := range map[string][2]string{"good": {"ok", "ok"}, "stale": {"ok", "ok"}, "off": {"error", "ok"}, "bad": {"error", "unauthorized"}} {
		server.Sync(repositories[name], statuses[0])
		server.Probe(controllers[name], statuses[1])
	}
	server.Advance(time.Second)
	server.Edit(emulator.Repositories, repositories["stale"], emulator.Object{"git_ref": "next"})
	server.Edit(emulator.Controllers, controllers["stale"], emulator.Object{"base_url": "https://next.example.com"})
	return repositories, controllers
}

func TestObservationsAreReportedWithoutWaiting(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	repositories, controllers := insertObserved(server)
	w, config := clitest.NewWorkspace(t, server), ""
	for name := range repositories {
		config += syncOf(name, strings.ToUpper(repositories[name])) + readinessOf(name, controllers[name])
	}
	w.Configure(config)
	w.Apply().Succeeds()
	state := w.State()
	for name, statuses := range map[string][2]string{
		"good": {"ok", "ok"}, "stale": {"ok", "ok"}, "bad": {"error", "unauthorized"}, "unseen": {"pending", "unknown"}, "off": {"error", "ok"},
	} {
		repository, _ := server.Object(emulator.Repositories, repositories[name])
		clitest.Has(t, state["data.serviceradar_ansible_repository_sync."+name],
			emulator.Object{"status": statuses[0], "synced": name == "good", "last_sync_at": repository["last_sync_at"]})
		clitest.Has(t, state["data.serviceradar_ansible_controller_readiness."+name], emulator.Object{"observed_health": statuses[1], "ready": name == "good"})
	}
	nothingWasWritten(t, server)
}

func TestAFailedWaitSaysWhatWasLastSeen(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	repositories, controllers := insertObserved(server)
	server.Inject(emulator.Fault{Path: repositories["good"], Times: -1, Effect: emulator.Respond(http.StatusBadGateway, "text/plain", "no upstream")})
	w := clitest.NewWorkspace(t, server)
	const wait, briefly, long = "wait = true", `timeout = "3s"`, `timeout = "1h"`
	w.Configure(syncOf("bad", repositories["bad"], wait, long) + syncOf("stale", repositories["stale"], wait, briefly) +
		syncOf("unreachable", repositories["good"], wait, briefly) + syncOf("gone", unknownUUID, wait, long) +
		readinessOf("off", controllers["off"], wait, long) + readinessOf("bad", controllers["bad"], wait, briefly) +
		readinessOf("unseen", controllers["unseen"], wait, briefly) +
		readinessOf("stale", controllers["stale"], "lifecycle {\npostcondition {\ncondition = self.ready\nerror_message = self.summary\n}\n}"))
	w.Run("plan").Fails(
		`waiting will not change it. Last seen: repository "bad" has status "error"`, "1 diagnostics",
		`(timeout 3s). Last seen: repository "stale" has status "ok"`, "which is before the last change", "can be 10m0s away",
		"no answer from the server", "no upstream", "no repository with the ID "+unknownUUID,
		`waiting will not change it. Last seen: controller "off"`, "it is disabled",
		`(timeout 3s). Last seen: controller "bad" has status "unauthorized"`, `status "unknown", with nothing recorded yet`,
		"postcondition failed", `controller "stale" has status "ok"`,
	)
}

func TestWaitsForTheWorkThatThisRunStarted(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	configure := func(ref string) {
		w.Configure(clitest.Repository("playbooks", fmt.Sprintf("git_ref = %q", ref)) + clitest.Secret("test") + clitest.Controller("awx") +
			clitest.FromGuide(t, "readiness", "Stop the run", "terraform") + clitest.FromGuide(t, "readiness", "Only warn", "terraform") +
			`output "at" { value = data.serviceradar_ansible_repository_sync.playbooks.last_sync_at }`)
	}
	repository := func() emulator.Object { return server.Objects(emulator.Repositories)[0] }
	finish := func(status string) func() { return func() { server.Sync(repository().Text("id"), status) } }

	configure("main")
	afterLooks(server, "/sync", 1, finish("error"))
	w.Apply().Fails(`repository "playbooks" has status "error"`)

	w.Env["SERVICERADAR_DISABLE_BEFORE_DESTROY"] = "true"
	w.Run("plan", "-destroy").Fails(`has status "error"`)
	w.Run("plan", "-destroy", "-refresh=false").Succeeds("3 to destroy")

	// The plan that corrects the repository is not stopped by the failure before it.
	configure("fixed")
	afterLooks(server, "/sync", 1, finish("ok"))
	w.Apply().Succeeds("Check block assertion failed", `controller "awx" has status "unknown"`)

	// An ok from the very instant before the write looks current by its time alone.
	configure("next")
	server.Probe(server.Objects(emulator.Controllers)[0].Text("id"), "ok")
	server.Inject(emulator.Fault{Method: http.MethodPatch, Effect: emulator.After(func() {
		written := repository()
		server.Edit(emulator.Repositories, written.Text("id"), emulator.Object{"last_sync_at": written["updated_at"], "updated_at": written["updated_at"]})
	})})
	afterLooks(server, "/sync", 1, finish("ok"))
	fired := server.FaultsFired()
	w.Apply().Without("Check block").Succeeds(`at = "` + repository().Text("last_sync_at"))
	if server.FaultsFired() != fired+2 {
		t.Error("the run did not wait for a sync after its write")
	}
}

func TestAWaitOutlastsABadProbeAndARestart(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	_, controllers := insertObserved(server)
	server.Inject(emulator.Fault{Path: "/readiness", Effect: emulator.Drop()})
	afterLooks(server, "/readiness", 1, func() { server.Probe(controllers["bad"], "ok") })
	w := clitest.NewWorkspace(t, server)
	w.Env["SERVICERADAR_MAX_RETRIES"] = "0"
	w.Configure(readinessOf("bad", controllers["bad"], "wait = true") + `output "ready" { value = data.serviceradar_ansible_controller_readiness.bad.ready }`)
	w.Run("plan").Succeeds("ready = true")
}
