package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
)

func TestAPipelineWaitsForAHealthyCheck(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	server.Insert(emulator.Checks, overlaytest.Check("shop", ""))
	server.Insert(emulator.Checks, overlaytest.Check("idle", ""))
	afterLooks(server, families.DeclarativeCheck.Path+"/shop", 1, func() { server.EvaluateOnAgent("shop", "singleton", "healthy") })
	w := clitest.NewWorkspace(t, server)
	w.Configure(dataBlock("declarative_check_status", "shop", `slug = "shop"`, "wait = true") + dataBlock("declarative_check_status", "idle", `slug = "idle"`) + `
output "seen" {
  value = join(" ", [for s in [data.serviceradar_declarative_check_status.shop, data.serviceradar_declarative_check_status.idle] :
    "${s.healthy}/${s.rollup.total}/${s.rollup.healthy}/${join(",", s.instances[*].target_key)}"])
}`)
	w.Run("plan").Succeeds("true/1/1/singleton false/0/0/")
}

// startShop serves 200 at / and 503 anywhere else, on loopback.
func startShop(t *testing.T) string {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	t.Cleanup(shop.Close)
	return shop.URL
}

func checkAndStatus(label, url string, status ...string) string {
	return clitest.Block("declarative_check", label, fmt.Sprintf("slug = %q", label), fmt.Sprintf("name = %q", label),
		fmt.Sprintf(`http = { url = %q, agent_id = "edge-1" }`, url), "alert_policy = { open_on_statuses = [] }") +
		dataBlock("declarative_check_status", label, append(status, "slug = serviceradar_declarative_check."+label+".slug")...)
}

func TestAWaitPassesOnceTheCheckHasRun(t *testing.T) {
	t.Parallel()
	server, shop := clitest.Server(t, emulator.Options{Checks: 50 * time.Millisecond, AgentPoll: 200 * time.Millisecond}), startShop(t)
	server.ApproveRunner()
	w := clitest.NewWorkspace(t, server)
	for _, url := range []string{shop, shop + "/?edited"} {
		w.Configure(checkAndStatus("shop", url, "wait = true", `timeout = "1m"`))
		w.Apply().Succeeds()
		clitest.Has(t, w.State()["data.serviceradar_declarative_check_status.shop"], emulator.Object{"healthy": true})
	}
	if events := server.Events(); len(events) != 1 || events[0].Attributes["to_status"] != "healthy" {
		t.Errorf("got the events %v", events)
	}
}

func TestAWaitRefusesTheOldGraphsVerdictAndGivesTheProbesReason(t *testing.T) {
	t.Parallel()
	server, shop := clitest.Server(t), startShop(t)
	server.ApproveRunner()
	w := clitest.NewWorkspace(t, server)
	w.Configure(checkAndStatus("shop", shop))
	w.Apply().Succeeds()
	server.RunChecks()

	// The agent has not fetched the edit, so the old graph goes on being healthy after it.
	server.Advance(time.Second)
	server.Inject(emulator.Fault{Method: http.MethodPut, Effect: emulator.After(server.RunChecks)})
	w.Configure(checkAndStatus("shop", shop+"/broken", "wait = true", `timeout = "3s"`))
	w.Apply().Fails("1 healthy", "may be the old graph's verdict: an agent can take 5m0s", "can be 10m0s away")

	server.Advance(5 * time.Minute)
	server.RunChecks()
	w.Run("plan").Fails("1 down", `Probe "probe" of "singleton": "unexpected status 503"`)
}

func TestABadStatusNamesTheAgentsLimit(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	server.ApproveRunner()
	w := clitest.NewWorkspace(t, server)
	w.Configure(checkAndStatus("private", server.URL) + `output "summary" { value = data.serviceradar_declarative_check_status.private.summary }`)
	w.Apply().Succeeds("no instances", "An agent reports nothing when a target hangs")
	server.RunChecks()
	w.Run("plan").Succeeds("transport error", "plugin_http_trusted_ca_files")

	w.Env["SERVICERADAR_AGENT_POLL"] = "soon"
	w.Run("plan").Fails(`SERVICERADAR_AGENT_POLL is "soon"`)
}
