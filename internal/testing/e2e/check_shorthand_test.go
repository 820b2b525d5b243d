package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

const shopCheck = "serviceradar_declarative_check.shop"

func checkBlock(label string, lines ...string) string {
	return clitest.Block("declarative_check", label, append([]string{fmt.Sprintf("slug = %q", label), fmt.Sprintf("name = %q", label)}, lines...)...)
}

var changedLine = regexp.MustCompile(`(?m)^\s+[-+~] `)

func changedLines(plan clitest.Result) int {
	_, actions, _ := strings.Cut(plan.Stdout, "will perform the following actions")
	actions, _, _ = strings.Cut(actions, "Plan:")
	return len(changedLine.FindAllString(actions, -1))
}

func TestThePlanShowsWhatWasWritten(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	const expected, labels = `expected_json = { "$.status" = "ok" }`, `alert_labels = { team = "shop" }`
	w.Configure(shopWith(expected, labels))
	if created := w.Apply().Succeeds("1 added").WithoutValues("nodes", "edges"); changedLines(created) > 50 || changedLines(created) < 10 {
		t.Errorf("the create shows %d changed lines:\n%s", changedLines(created), created.Output)
	}
	clitest.Has(t, w.State()[shopCheck], object{"nodes": nil, "edges": nil, "credential_slots": nil, "credential_bindings": nil})
	for _, config := range []string{
		shopWith(strings.Replace(expected, "ok", "up", 1), labels), shopWith("", labels), shopWith(expected+", warn_latency_ms = 5", labels),
		shopWith(expected), shopWith(expected, labels, `name = "Other"`),
	} {
		w.Configure(config)
		if plan := w.Run("plan").Succeeds("1 to change"); changedLines(plan) > 6 {
			t.Errorf("an edit shows %d changed lines:\n%s", changedLines(plan), plan.Output)
		}
	}

	w.Configure(shopWith(expected, labels))
	stored := w.object(emulator.Checks, "Shop")
	graph := family.Document(stored["nodes"])
	slices.Reverse(stored["nodes"].([]any))
	slices.Reverse(stored["edges"].([]any))
	w.server.Edit(emulator.Checks, "shop", object{"nodes": stored["nodes"], "edges": stored["edges"], "ui_layout": object{"nodes": object{"probe": object{"x": 1, "y": 2}}}})
	editJSON(w.server, emulator.Checks, "shop", "edges", "probe-decide", "drawn")
	w.Settled()
	editJSON(w.server, emulator.Checks, "shop", "nodes", "/healthz", "/ready")
	w.Run("plan", "-out=tfplan").Succeeds(`/ready" -> "https://shop.example.com/healthz"`).WithoutValues("graph_drift")

	// A saved plan does not outlive another edit, whether or not an argument stands for it.
	editJSON(w.server, emulator.Checks, "shop", "nodes", "answers as expected", "hunter2")
	w.Apply("tfplan").Fails(`Someone changed check "Shop"`, "saw in edges, nodes")
	w.Run("plan", "-out=tfplan").Succeeds("graph_drift", "differs in decide").WithoutValues("hunter2")
	editJSON(w.server, emulator.Checks, "shop", "nodes", "hunter2", "hunter3")
	w.Apply("tfplan").Fails(`Someone changed check "Shop"`)
	w.Apply().Succeeds("1 changed")
	clitest.Has(t, w.object(emulator.Checks, "Shop"), object{"nodes": json.RawMessage(graph)})
	w.Settled()
}

func TestAShorthandHidesWhatIsSensitiveAndKeepsItsCredential(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	w.Env["TF_VAR_path"] = "hunter2"
	shop := func(arguments string) {
		w.Configure(`variable "path" { sensitive = true }` + "\n" + clitest.Secret("test") +
			strings.Replace(shopWith(`body = var.path, headers = { X-Path = var.path }, `+arguments), "healthz", "${var.path}", 1))
	}
	shop("credential_secret_id = " + clitest.SecretAddress + ".id")
	w.Apply().Succeeds("2 added").WithoutValues("hunter2", "credential_slots")
	id := w.id(emulator.Checks, "Shop")
	if count := strings.Count(family.Document(w.object(emulator.Checks, "Shop")), "hunter2"); count != 3 {
		t.Errorf("the probe's three values are on the server %d times", count)
	}
	editJSON(w.server, emulator.Checks, "shop", "nodes", "hunter2", "hunter2-edited")
	editJSON(w.server, emulator.Checks, "shop", "credential_slots", `"credential"`, `"credential","label":"Mine"`)
	w.Apply().Succeeds("differs in credential_slots", "1 changed").WithoutValues("hunter2")
	clitest.Has(t, w.object(emulator.Checks, "Shop"), object{"credential_slots": []object{{"slot": "credential"}}})
	w.Settled()

	shop("")
	w.Apply().Succeeds("must be replaced", "Dropping a credential replaces", "1 added").WithoutValues("hunter2")
	if clitest.Has(t, w.object(emulator.Checks, "Shop"), object{"credential_bindings": []string{}}); w.id(emulator.Checks, "Shop") == id {
		t.Error("the check that lost its binding was not replaced")
	}
	w.hasRules(downRule)
	w.Settled()
}

// Each step keeps one argument's meaning while another changes what leaving it out means.
func TestWhatIsWrittenOutSurvivesAChangeOfWhatWasDerived(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	w.deploy(shopWith(""))
	w.deploy(shopWith("warn_latency_ms = 800", `alert_policy = { open_on_statuses = ["down"] }`))
	w.hasRules(downRule)
	for _, policy := range []string{`{ open_on_statuses = ["down", "degraded"] }`, "{}"} {
		w.deploy(shopWith("warn_latency_ms = 800", "alert_policy = "+policy))
		w.hasRules(downRule, degradedRule)
		w.Settled()
	}
	w.deploy(checkBlock("shop", latencyOnly, throughLimit, `accepted_findings = ["*"]`))
	w.deploy(checkBlock("shop", strings.Replace(latencyOnly, "agent_id", "timeout_ms = 25000, agent_id", 1), throughLimit, `accepted_findings = ["*"]`, "schedule = { timeout_seconds = 60 }"))
	holdsJSON(t, w.server, "shop", `"timeout_ms":25000`)
	w.deploy(shopWith(""))
	holdsJSON(t, w.server, "shop", "gave no answer")
	w.Settled()
}

// Terraform proposes no change for these, since the arguments are computed.
func TestDeletingAnArgumentBringsItsDefaultBack(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	lines := []string{"deletion_protection = true", `state = "disabled"`, "schedule = { interval_seconds = 60 }"}
	w.deploy(shopWith("", lines...))
	for i := range lines {
		w.Configure(shopWith("", lines[i+1:]...))
		w.Apply().Succeeds("1 changed")
	}
	holdsJSON(t, w.server, "shop", `"state":"enabled"`, `"interval_seconds":300`)
	w.Apply("-replace=" + shopCheck).Succeeds("1 added")
}

func TestAnExpectationThatCannotFailOrPassIsRefused(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.Configure(shopWith(`expected_json = { "$.a" = "*", "$.b" = "Any", status = "ok", "$.status_code" = 200, "$.items[*]" = 1 },
		expected_headers = { Set-Cookie = "a", X-Empty = "" }, method = "head", expected_body = "`+strings.Repeat(".", 257)+`"`) +
		checkBlock("dns", `dns = { hostname = "example.com", record_type = "TXT", expected_answers = ["any"] }`))
	if output := w.Run("validate").Fails("match everything", "must start with $", "probe's own field", "takes * for a key", "hides a header", "at most 512 bytes", "no body").Output; strings.Count(output, "Cannot expect") != 10 {
		t.Errorf("want 10 refusals:\n%s", output)
	}
}

func TestACheckByHandSettles(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.server.Configure(func(b *emulator.Behavior) { b.CheckRules = true })
	config := func(first string, edges ...string) string {
		return checkBlock("shop", "ui_layout = {}", `accepted_findings = ["outage_is_unknown"]`, `inputs = [{ key = "id", type = "string", default = 5 }, { key = "n", type = "integer", default = 5 }]`,
			`parameter_overrides = { id = "007", n = 7 }`,
			`nodes = [{ id = "probe", tls_handshake = { host = "shop.example.com", agent_id = "edge-1" } }, `+first+`,
			  { id = "days", threshold_assert = { field = "value", crit = { op = "<=", value = 7 } } }, { id = "out", alert_output = {} }]`,
			`edges = [`+strings.Join(edges, ", ")+`, { source = "days", target = "out" }]`)
	}
	extract := `{ id = "take", extract_field = { expression = "leaf_days_remaining" } }`
	w.Configure(config(extract, `{ source = "probe", target = "take" }`, `{ source = "take", target = "days" }`))
	w.Apply().Succeeds()
	edge := func(source, handle, target string) emulator.Object {
		return emulator.Object{"id": source + "-" + target, "source": source, "source_handle": handle, "target": target, "target_handle": "in"}
	}
	clitest.Has(t, w.object(emulator.Checks, "shop"), emulator.Object{
		"edges":  []emulator.Object{edge("probe", "signal", "take"), edge("take", "value", "days"), edge("days", "verdict", "out")},
		"inputs": []emulator.Object{{"key": "id", "type": "string", "default": "5"}, {"key": "n", "type": "integer", "default": 5}}, "parameter_overrides": emulator.Object{"id": "007", "n": 7},
	})
	w.Settled()

	// A node that changes its kind changes the handle of its edge.
	w.Configure(config(`{ id = "take", tcp_connect = { host = "shop.example.com", port = 443, agent_id = "edge-1" } }`, `{ source = "take", target = "days" }`))
	w.Apply().Succeeds("1 changed")
	clitest.Has(t, w.object(emulator.Checks, "shop"), emulator.Object{"edges": []emulator.Object{edge("take", "signal", "days"), edge("days", "verdict", "out")}})

	w.Configure(checkBlock("none") + checkBlock("both", `tls = { host = "a" }`, `tcp = { host = "a", port = 1 }`, "edges = []"))
	w.Run("validate").Fails("The check has no graph", "leave tcp out", "leave edges out")
}
