package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
)

func TestANewProbeIsWarnedOfOnce(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	const byName, unsent = "may deny a probe by host name", "may not send the probe's credential"
	config := func(host, line string) string {
		return clitest.Secret("test") + shopWith("credential_secret_id = "+clitest.SecretAddress+".id", line) +
			checkBlock("tls", `tls = { host = "shop.example.com", agent_id = "edge-1" }`, line) +
			checkBlock("accepted", `tcp = { host = "db.example.com", port = 22, agent_id = "edge-1" }`, `accepted_findings = ["probe_by_name"]`) +
			checkBlock("dns", fmt.Sprintf(`dns = { hostname = "example.com", nameserver = "%s:53", agent_id = "edge-1" }`, host))
	}
	w.Configure(config("192.0.2.53", ""))
	created := w.Apply().Succeeds(byName+` (check "tls")`, "put the name in sni", unsent)
	if got := strings.Count(created.Output, byName); got != 1 {
		t.Errorf("%d probes are said to dial a name, want 1:\n%s", got, created.Output)
	}
	w.Configure(config("ns.example.com", `description = "Edited"`))
	w.Run("plan").Succeeds("3 to change", byName+` (check "dns")`).Without(unsent, "put the name in sni")
}
