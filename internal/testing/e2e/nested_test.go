package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/provider"
)

// handGraph is a sound graph around a probe, which is written as HCL.
func handGraph(probe, condition string) []string {
	return []string{
		`nodes = [` + probe + `,
		  { id = "limit", threshold_assert = { field = "status_code", crit = ` + condition + ` } },
		  { id = "out", alert_output = {} }]`,
		`edges = [{ source = "probe", target = "limit" }, { source = "limit", target = "out" }]`,
	}
}

func TestNestedArgumentsRefuseATypo(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.Configure(checkBlock("a", `http = { url = "https://a.example.com", body_contains = "Welcome" }`, `schedule = { interval = 60, jitter_seconds = 1.5 }`) +
		checkBlock("b", `nodes = [{ id = "p", tcp_conect = {} }, { id = "q", tcp_connect = { host = ["a"] } }, "text", null]`, `alert_policy = []`) +
		clitest.Block("authorization_settings", "c", `role_mappings = [{ source = "groups", value = "ops", rol = "viewer" }]`))
	var report tfjson.ValidateOutput
	if err := json.Unmarshal([]byte(w.Run("validate", "-json").Fails().Stdout), &report); err != nil {
		t.Fatal(err)
	}
	for summary, detail := range map[string]string{
		"Unknown key http.body_contains": `Did you mean "body"?`, "Unknown key schedule.interval": `"interval_seconds"`,
		"Unknown key nodes[0].tcp_conect": `"tcp_connect"`, "Unknown key role_mappings[0].rol": `"role"`,
		"Invalid value for schedule.jitter_seconds": "whole number", "Invalid value for nodes[1].tcp_connect.host": "must be a string",
		"Missing required key nodes[1].tcp_connect.port": "must set port", "Invalid value for nodes[2]": "must be an object",
		"Invalid value for nodes": "must not hold a null", "Invalid value for alert_policy": "must be an object",
	} {
		if !slices.ContainsFunc(report.Diagnostics, func(d tfjson.Diagnostic) bool { return d.Summary == summary && strings.Contains(d.Detail, detail) }) {
			t.Errorf("no %q with %q among %+v", summary, detail, report.Diagnostics)
		}
	}
}

func TestNestedArgumentsConvertAndKeepWhatWasWritten(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	const variables = `
		variable "probe" {
		  type = object({ id = string, label = optional(string), tcp_connect = optional(object({ host = string })),
		    http_request = object({ url = string, agent_id = string, method = optional(string), headers = map(string), expected_statuses = set(number) }) })
		  default = { id = "probe", http_request = { url = "https://shop.example.com", agent_id = "edge-1", headers = { A = 1 }, expected_statuses = [204, 200] } }
		}
		resource "terraform_data" "mapping" { input = { source = "groups", value = "ops", role = "Viewer" } }
		`
	w.Configure(variables + clitest.Block("authorization_settings", "sso", "role_mappings = [terraform_data.mapping.output]") +
		checkBlock("shop", append(handGraph("var.probe", `{ op = "in", value = [500, 503] }`),
			`schedule = csvdecode("interval_seconds,jitter_seconds\n60,0")[0]`, `alert_policy = tomap({ emit_ocsf_transition = "false" })`)...))
	w.Apply().Succeeds("3 added")
	holdsJSON(t, w.server, "shop", `"value":[500,503]`, `"interval_seconds":60`, `"timeout_seconds":30`, `"emit_ocsf_transition":false`, `"headers":{"A":"1"}`, `[200,204]`)
	holdsJSON(t, w.server, "shop", `"id":"probe-limit"`)
	settings, _ := w.server.Object(emulator.AuthorizationSettings, "")
	clitest.Has(t, settings, object{"role_mappings": []object{{"source": "groups", "value": "ops", "role": "viewer"}}})
	w.Settled()
	written := object{
		"schedule": object{"interval_seconds": "60", "jitter_seconds": "0"}, "target_binding": nil,
		"edges": []object{{"source": "probe", "target": "limit"}, {"source": "limit", "target": "out"}},
	}
	clitest.Has(t, w.State()[shopCheck], written)

	before := w.object(emulator.Checks, "shop")
	editJSON(w.server, emulator.Checks, "shop", "schedule", `"timeout_seconds":30`, `"timeout_seconds":45`)
	editJSON(w.server, emulator.Checks, "shop", "nodes", "503", "504")
	repair := w.Apply().Succeeds("1 changed", "- timeout_seconds = 45", "- timeout_ms = 25000", "504", "503")
	if changed := regexp.MustCompile(`(?m)^\s+[-+~] \w+ += [^{[]`).FindAllString(repair.Output, -1); len(changed) != 4 {
		t.Errorf("want one key to change, and the timeout that was fitted to it, besides the fingerprint and the time:\n%s", repair.Output)
	}
	clitest.Has(t, w.object(emulator.Checks, "shop"), object{"schedule": before["schedule"], "nodes": before["nodes"]})
	clitest.Has(t, w.State()[shopCheck], written)
}

func TestNestedSensitiveMembersStayHidden(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.Env["TF_VAR_word"] = "hunter2"
	configure := func(headers string) {
		w.Configure("variable \"word\" { sensitive = true }\n" + checkBlock("shop", handGraph(
			`{ id = "probe", http_request = { url = "https://shop.example.com", agent_id = "edge-1", headers = `+headers+` } }`, `{ op = "!=", value = 200 }`)...))
	}
	configure(`{ X-Word = var.word, Accept = "*/*" }`)
	w.Apply().Succeeds("1 added").Without("hunter2")
	w.server.ResetRequests()

	// A map's entry has another path than an object's attribute, so state has to take the map for the mark to follow.
	configure(`tomap({ X-Word = var.word, Accept = "*/*" })`)
	w.Apply().Succeeds("1 changed").Without("hunter2")
	nothingWasWritten(t, w.server)
	editJSON(w.server, emulator.Checks, "shop", "nodes", "hunter2", "hunter3")
	configure(`tomap({ Accept = "*/*" })`)
	w.Apply().Succeeds("X-Word", "1 changed").WithoutValues("hunter2", "hunter3")
	holdsJSON(t, w.server, "shop", `"headers":{"Accept":"*/*"}`)
}

// State of version 0 marks a header as the entry of a map.
func TestNestedSensitiveMembersSurviveTheUpgrade(t *testing.T) {
	t.Parallel()
	for _, form := range []string{"(%s)", "tomap(%s)"} {
		w := newLiveWorkspace(t)
		w.Env["TF_VAR_word"] = "hunter2"
		configure := func(headers string) {
			w.Configure("variable \"word\" { sensitive = true }\n" + checkBlock("shop", handGraph(
				`{ id = "probe", http_request = { url = "https://shop.example.com", agent_id = "edge-1", headers = `+fmt.Sprintf(form, headers)+` } }`, `{ op = "!=", value = 200 }`)...))
		}
		configure(`{ X-Word = var.word, Accept = "*/*" }`)
		w.Apply().Succeeds()
		attributes := family.Document(w.State()[shopCheck])
		w.Write("terraform.tfstate", `{"version":4,"terraform_version":"1.11.0","serial":9,"lineage":"old","resources":[{"mode":"managed",
			"type":"serviceradar_declarative_check","name":"shop","provider":"provider[\"`+provider.Address+`\"]","instances":[{"schema_version":0,
			"attributes":`+attributes+`,"sensitive_attributes":[[{"type":"get_attr","value":"nodes"},{"type":"index","value":{"value":0,"type":"number"}},
			{"type":"get_attr","value":"http_request"},{"type":"get_attr","value":"headers"},{"type":"index","value":{"value":"X-Word","type":"string"}}]]}]}]}`)
		w.server.ResetRequests()
		w.Run("plan", "-destroy").Succeeds("1 to destroy").Without("hunter2")
		w.Apply().Succeeds("0 added", "0 destroyed").Without("hunter2")
		nothingWasWritten(t, w.server)
		w.Settled()
		configure(`{ Accept = "*/*" }`)
		w.Run("plan").Succeeds("X-Word", "1 to change").Without("hunter2")
	}
}
