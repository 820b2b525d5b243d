package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

var serviceKinds = []struct{ yaml, node string }{
	{`http: {url: "https://s%d.example.com", agent_id: edge-1, expected_statuses: [200]}`, "http_request"},
	{`tls: {host: 192.0.2.10, sni: s%d.example.com, agent_id: edge-1}`, "tls_handshake"},
	{`tcp: {host: 192.0.2.11, port: 1%03d, agent_id: edge-1}`, "tcp_connect"},
	{`dns: {hostname: s%d.example.com, nameserver: "192.0.2.53:53", agent_id: edge-1}`, "dns_lookup"},
}

func TestServicesModuleTakesTwoHundredFromYAML(t *testing.T) {
	t.Parallel()
	const count, changed = 200, 8
	w := newLiveWorkspace(t, emulator.Options{SkipContractCheck: true})
	w.server.Configure(func(b *emulator.Behavior) { b.NoRateLimits = true })
	w.server.ApproveRunner()
	w.server.SeedRules()
	w.server.AddChannel("shop-oncall")
	w.server.AddChannel("ops-manager")
	if err := os.CopyFS(filepath.Join(w.Dir, "module"), os.DirFS(filepath.Join(clitest.Root(), "examples/modules/services"))); err != nil {
		t.Fatal(err)
	}
	w.Write("main.tf", strings.Replace(clitest.ProjectFile(t, "examples/services/main.tf"), "../modules/services", "./module", 1))
	w.Write("services.yaml", clitest.ProjectFile(t, "examples/services/services.yaml"))
	w.Run("get").Succeeds()
	w.Run("plan").Succeeds("7 to add").Without("does not exist")

	// The first few services take the next kind when they are shifted.
	apply := func(shifted int, outcome string) {
		t.Helper()
		kinds := make([]int, count)
		var services strings.Builder
		for i := range count {
			kinds[i] = i % len(serviceKinds)
			if i < shifted {
				kinds[i] = (i + 1) % len(serviceKinds)
			}
			fmt.Fprintf(&services, "s%d:\n  team: %s\n  %s\n", i, []string{"shop", "platform"}[i%2], fmt.Sprintf(serviceKinds[kinds[i]].yaml, i))
		}
		w.Write("services.yaml", services.String())
		w.Apply().Succeeds(outcome)
		for i, kind := range kinds {
			holdsJSON(t, w.server, fmt.Sprint("s", i), `"kind":"`+serviceKinds[kind].node+`"`)
		}
		w.Settled().Without("Nobody would be told")
	}
	rulesBefore := len(w.server.Objects(emulator.AlertRules))
	apply(0, "202 added")
	apply(changed, "0 added, 8 changed, 0 destroyed")
	w.Apply("-destroy").Succeeds("202 destroyed")
	if checks, rules := len(w.server.Objects(emulator.Checks)), len(w.server.Objects(emulator.AlertRules)); checks != 0 || rules != rulesBefore {
		t.Errorf("%d checks and %d rules are left", checks, rules-rulesBefore)
	}
}
