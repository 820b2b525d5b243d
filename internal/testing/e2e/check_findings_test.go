package e2e

import (
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
)

func TestCheckFindings(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	check := func(slug string, lines ...string) string {
		return clitest.Block("declarative_check", slug, append(lines, `slug = "`+slug+`"`, `name = "`+slug+`"`)...)
	}
	certificate := func(field, edges string) string {
		return check("certificate", `edges = `+edges, `nodes = [
			{ id = "probe", tls_handshake = { host = "shop.example.com", agent_id = "edge-1" } },
			{ id = "days", threshold_assert = { field = "`+field+`", fail_closed_field = "probe_failed", crit = { op = "<=", value = 7 } } },
			{ id = "out", alert_output = {} },
		]`)
	}
	const wired = `[{ source = "probe", target = "days" }, { source = "days", target = "out" }]`

	w.Configure(certificate("leaf_days_remaining", `[{ source = "probe", target = "out" }]`) + "locals { key = \"hunter2\" }\n" +
		check("shop", "http = {\nurl = \"https://shop.example.com\"\nheaders = { Authorization = join(\" \", [\"Bearer\", local.key]) }\n}"))
	line := "headers = {"
	if clitest.IsOpenTofu() || strings.Contains(w.Run("version").Stdout, "v1.11.") {
		line = `in resource "serviceradar_declarative_check" "shop"` // these show the block for a path that ends in this map's key
	}
	w.Run("validate").Fails("Output is not fed a verdict", `Secret in header "Authorization"`, line).WithoutValues("hunter2")

	w.Configure(certificate("days_remaining", wired) + check("shop", `http = { url = "https://shop.example.com", agent_id = "egde-1" }`) +
		check("ssh", `tcp = { host = "{{target.ip}}", port = 22, agent_id = "edge-1" }`))
	w.Run("plan").Succeeds(`Did you mean "leaf_days_remaining"?`, `Agent "egde-1"`, "The check runner is not approved", `Warning: Targets have no field "ip"`)

	server.ApproveRunner()
	const devices = `target_binding = { mode = "srql_devices", scope_query = "in:devices" }`
	w.Configure(certificate("leaf_days_remaining", wired) +
		check("shop", `http = { url = "https://shop.example.com", agent_id = "edge-1", warn_latency_ms = 800 }`) +
		check("web", devices, `http = { url = "http://{{target.ip}}/", expected_statuses = [302] }`) +
		check("ssh", devices, `tcp = { host = "{{target.ip}}", port = 22 }`) +
		check("tls", devices, `tls = { host = "{{target.hostname}}" }`) +
		check("dns", devices, `dns = { hostname = "example.com", nameserver = "{{target.ip}}" }`))
	output := w.Run("plan").Succeeds("6 to add").Output
	if strings.Count(output, "Warning:") != strings.Count(output, "Warning: Provider development overrides") {
		t.Errorf("sound checks draw a warning:\n%s", output)
	}
}
