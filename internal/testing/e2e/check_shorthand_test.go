package e2e

import (
	"encoding/json"
	"fmt"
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

func TestAShorthandPlansTheRealGraph(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.server.ApproveRunner()
	shop := func(arguments string) string {
		return clitest.Secret("test") + checkBlock("shop", `http = { url = "https://shop.example.com", agent_id = "edge-1", `+arguments+` }`) +
			checkBlock("ssh", `tcp = { host = "192.0.2.7", port = 22, agent_id = "edge-1" }`) +
			clitest.Block("alert_rule", "shop", `name = "shop"`, `signal = "event"`, "threshold = 1", "match = "+shopCheck+".alert_match", "group_by = "+shopCheck+".alert_group_by")
	}
	const credential = "credential_secret_id = " + clitest.SecretAddress + ".id, "
	w.Configure(shop(credential + "warn_latency_ms = 800"))
	created := w.Apply().Succeeds("threshold_assert", "will raise no alert", "alert_group_by", "4 added").Without("similar warning")
	if count := strings.Count(created.Output, "will raise no alert"); count != 1 {
		t.Errorf("%d warnings that there is no rule, want 1", count)
	}
	holdsJSON(t, w.server, "shop", "decision_table", "takes more than 800 ms")
	const events = `"subject_prefix":"declarative_check.health.state_change","attribute_equals":{"check_slug":"shop","to_status":`
	clitest.Has(t, w.object(emulator.AlertRules, "shop"), emulator.Object{
		"match": json.RawMessage(`{` + events + `["down"]},"recovery":{` + events + `["healthy"]}}}`), "group_by": []string{"check_slug", "target_key"},
	})
	clitest.Has(t, w.object(emulator.Checks, "shop"), emulator.Object{"state": "enabled", "credential_slots": []emulator.Object{{"slot": "credential"}}})
	id := w.id(emulator.Checks, "shop")

	// A saved plan outlives an evaluation and a move in the editor, and not an edit of the graph.
	w.Configure(strings.Replace(shop(credential+"warn_latency_ms = 800"), `name = "ssh"`, `name = "SSH"`, 1))
	w.Plan()
	graph := w.object(emulator.Checks, "ssh")["nodes"]
	w.server.Edit(emulator.Checks, "ssh", emulator.Object{"nodes": json.RawMessage(strings.Replace(family.Document(graph), `"port":22`, `"port":23`, 1))})
	w.Apply("tfplan").Fails(`Someone changed check "SSH"`, "saw in nodes")
	w.Run("plan", "-out=tfplan").Succeeds("23 -> 22", "1 to change")
	layout := emulator.Object{"nodes": emulator.Object{"probe": emulator.Object{"x": 1, "y": 2}}}
	w.server.Edit(emulator.Checks, "ssh", emulator.Object{"last_evaluated_at": w.server.Now(), "ui_layout": layout})
	w.Apply("tfplan").Succeeds()
	clitest.Has(t, w.object(emulator.Checks, "SSH"), emulator.Object{"nodes": graph, "ui_layout": layout})

	w.Configure(shop(""))
	w.Apply().Succeeds("must be replaced", "Dropping a credential replaces", "1 added")
	if clitest.Has(t, w.object(emulator.Checks, "shop"), emulator.Object{"credential_bindings": []string{}}); w.id(emulator.Checks, "shop") == id {
		t.Error("the check that lost its binding was not replaced")
	}
	w.Settled()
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
	w.Apply().Succeeds().Without("will raise no alert")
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
