package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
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
			{ id = "probe", tls_handshake = { host = "192.0.2.7", sni = "shop.example.com", agent_id = "edge-1" } },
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
	w.Run("plan").Fails(`Did you mean "leaf_days_remaining"?`, `Agent "egde-1"`, "The check runner is not approved", `Error: Targets have no field "ip"`)

	server.ApproveRunner()
	server.AddRoute("everything", nil, server.AddChannel("on-call"))
	w.Configure(certificate("leaf_days_remaining", wired) +
		check("shop", `http = { url = "https://shop.example.com", agent_id = "edge-1", warn_latency_ms = 800 }`) +
		check("web", `http = { url = "http://192.0.2.7/", expected_statuses = [302], agent_id = "edge-1" }`) +
		check("ssh", `target_binding = { mode = "singleton", host = "192.0.2.7" }`, `tcp = { host = "{{target.host}}", port = 22, agent_id = "edge-1" }`) +
		check("tls", `tls = { host = "192.0.2.7", sni = "shop.example.com", agent_id = "edge-1" }`) +
		check("dns", `dns = { hostname = "example.com", nameserver = "192.0.2.53", agent_id = "edge-1" }`))
	output := w.Run("plan").Succeeds("6 to add").Output
	if strings.Count(output, "Warning:") != strings.Count(output, "Warning: Provider development overrides") {
		t.Errorf("sound checks draw a warning:\n%s", output)
	}
}

// latencyOnly calls a fast 500 healthy.
const (
	latencyOnly = `nodes = [{ id = "probe", http_request = { url = "https://shop.example.com/?page=1", agent_id = "edge-1" } },
		{ id = "limit", threshold_assert = { field = "latency_ms", crit = { op = ">", value = 900 } } }, { id = "out", alert_output = {} }]`
	throughLimit = `edges = [{ source = "probe", target = "limit" }, { source = "limit", target = "out" }]`
)

func TestOnlyANewFindingStopsAPlan(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.server.ApproveRunner()
	shop := func(lines ...string) {
		w.Configure(checkBlock("shop", append([]string{latencyOnly, throughLimit}, lines...)...))
	}
	const warning, refusal = "Warning: The check is healthy when", "Error: The check is healthy when"
	shop()
	w.Apply().Fails(refusal, "When shop.example.com answers 500, this check is healthy.", `accepted_findings = ["stays_healthy"]`)
	nothingWasWritten(t, w.server)
	shop(`state = "disabled"`)
	w.Apply().Succeeds(warning)
	shop()
	w.Apply().Fails(refusal)
	shop(`accepted_findings = ["stays_healty"]`)
	w.Run("validate").Fails(`Did you mean "stays_healthy"?`)
	shop(`accepted_findings = ["stays_healthy"]`)
	w.Apply().Succeeds("1 changed").Without("The check is ")

	shop(`name = "Shop"`)
	w.Apply().Succeeds(warning, "1 changed")
	w.Apply("-replace=" + shopCheck).Succeeds("1 added")
	shop(`name = "Shop"`, `target_binding = { mode = "srql_devices", scope_query = "in:devices" }`)
	w.Run("plan").Fails("Error: A probe over devices stops every probe", "for_each")

	adopter := clitest.NewWorkspace(t, w.server)
	adopter.Exec(clitest.Binary(), "export", "-out", ".").Succeeds()
	if file := adopter.Read("declarative_checks.tf"); !clitest.Phrases("# stays_healthy:", `accepted_findings = ["stays_healthy"]`).MatchString(file) {
		t.Errorf("export wrote:\n%s", file)
	}
	adopter.Apply().Succeeds("0 added, 0 changed").Without("The check is ")
}

func TestATimeoutThatIsLeftOutFitsTheRun(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.server.ApproveRunner()
	apply := func(want string, lines ...string) {
		t.Helper()
		w.Configure(checkBlock("tls", append(lines, `tls = { host = "shop.example.com", agent_id = "edge-1" }`)...) + checkBlock("graph", append(lines, throughLimit,
			strings.Replace(latencyOnly, `http_request = { url = "https://shop.example.com/?page=1"`, `tls_handshake = { host = "shop.example.com"`, 1))...))
		w.Apply().Succeeds()
		for _, name := range []string{"tls", "graph"} {
			if got := regexp.MustCompile(`"timeout_ms":\d+`).FindString(family.Document(w.object(emulator.Checks, name)["nodes"])); got != want {
				t.Errorf("with %v, %s has %q, want %q", lines, name, got, want)
			}
		}
		w.Settled()
	}
	apply("", `accepted_findings = ["no_verdict_on_hang"]`)
	apply(`"timeout_ms":12500`, `accepted_findings = ["*"]`)
	apply(`"timeout_ms":5000`, "schedule = { timeout_seconds = 12 }")
	apply("", "schedule = { timeout_seconds = 12 }", `accepted_findings = ["no_verdict_on_hang"]`)
}
