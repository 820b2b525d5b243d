package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestVerdictInTerraformTest(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.Configure(checkBlock("shop", `http = { url = "https://shop.example.com", agent_id = "edge-1", warn_latency_ms = 800 }`) +
		checkBlock("hand", latencyOnly, throughLimit, `accepted_findings = ["stays_healthy", "no_verdict_on_hang"]`))
	var asserts strings.Builder
	for _, row := range [][3]string{
		{shopCheck, "{}", "healthy"}, {shopCheck, "{ status_code = 500 }", "down"}, {shopCheck, `{ failure = "timeout" }`, "down"},
		{shopCheck, "{ latency_ms = 100, nodes = { probe = { latency_ms = 900 } } }", "degraded"},
		{"serviceradar_declarative_check.hand", "{ status_code = 500 }", "healthy"}, {"serviceradar_declarative_check.hand", `{ failure = "timeout" }`, "none"},
		{`{ tls = { host = ` + shopCheck + `.slug } }`, "{ days_remaining = 20 }", "degraded"},
		{`{ nodes = [{ id = "s", platform_posture = { evaluator = "storage.hold_pin_pressure" } }, { id = "t", threshold_assert = { crit = { op = ">", value = 80 } } },
			{ id = "o", label = ` + shopCheck + `.slug, alert_output = {} }], edges = [{ source = "s", target = "t" }, { source = "t", target = "o" }] }`, "{ nodes = { s = { held_share_percent = 81 } } }", "down"},
	} {
		fmt.Fprintf(&asserts, "assert {\ncondition = provider::serviceradar::verdict(%s, %s).status == %q\nerror_message = \"Another status.\"\n}\n", row[0], row[1], row[2])
	}
	runs := fmt.Sprintf("run \"planned\" {\ncommand = plan\n%s}\nrun \"applied\" {\n%[1]s}\n", &asserts)
	w.Write("real.tftest.hcl", runs)
	w.Write("mocked.tftest.hcl", "mock_provider \"serviceradar\" {}\n"+runs)
	w.Run("test").Succeeds("4 passed, 0 failed")
}

func TestVerdictNeedsNoServerAndNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.Env["SERVICERADAR_ENDPOINT"] = ""
	outputs := func(calls ...string) (config string) {
		for i, call := range calls {
			config += fmt.Sprintf("output \"o%d\" {\nvalue = provider::serviceradar::verdict(%s)\n}\n", i, call)
		}
		return config
	}
	const shop = `{ http = { url = "https://shop.example.com" } }`
	w.Configure(outputs(shop + `, { failure = "Refused" }`))
	w.Run("plan").Succeeds(`"down"`, "shop.example.com")
	w.Configure(outputs(shop+", { status = 500 }", shop+", { nodes = { prob = {} } }", shop+`, { failure = "slow" }`, "{}, {}", shop+", { rows = -1 }", `{ http = { url = "https://a" }, tcp = { host = "a", port = 1 } }, {}`,
		`{ http = { url = "https://shop.example.com", body_contains = "a" } }, {}`,
		`{ nodes = [for i in range(1000) : { id = "n${i}", alert_output = {} }] }, {}`,
		"{\n"+strings.Replace(latencyOnly, `field = "latency_ms", crit = { op = ">", value = 900 }`, `field = "body", crit = { op = "contains", value = "error" }`, 1)+"\n"+throughLimit+"\n}, {}"))
	w.Run("plan").Fails(`Did you mean "status_code"?`, `Unknown node "prob"`, "situation.failure", "The check has no graph", "situation.rows", "two graphs", "Unknown key http.body_contains", "at most 64 elements", "Give a body")
	if requests := w.server.Requests(); len(requests) > 0 {
		t.Errorf("the function sent %v", requests)
	}
}
