package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

const (
	assignmentAddress = "serviceradar_plugin_assignment.test"
	probedURL         = "https://app.example.com"
)

func assignmentBlock(packageID string, lines ...string) string {
	return clitest.Block("plugin_assignment", "test", append([]string{
		`agent_uid = "edge-1"`, fmt.Sprintf("plugin_package_id = %q", packageID), probeParams(""),
	}, lines...)...)
}

func probeParams(more string) string {
	return fmt.Sprintf("params = jsonencode({ url = %q, %s })", probedURL, more)
}

func TestDefaultsInParamsAreNotDrift(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w, probe := clitest.NewWorkspace(t, server), packageID(t, server, "1.1.0")
	filled := emulator.Object{"params": emulator.Object{"url": probedURL, "retries": 3, "verify_tls": true}}
	w.Configure(assignmentBlock(probe, probeParams("retries = null")))
	w.Apply().Succeeds()
	assignment := server.Objects(emulator.PluginAssignments)[0]
	clitest.Has(t, assignment, filled)
	w.Settled()
	w.Configure(assignmentBlock(probe, probeParams(`retries = "3", verify_tls = true`)))
	w.Settled()

	server.Edit(emulator.PluginAssignments, assignment.Text("id"), emulator.Object{"params": emulator.Object{"url": probedURL, "verify_tls": false}})
	w.Configure(assignmentBlock(probe))
	w.Apply().Succeeds("verify_tls = false", "1 changed")
	clitest.Has(t, server.Objects(emulator.PluginAssignments)[0], filled)
}

func TestAnUpdateKeepsTheBlanksThatNoPlanShows(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	plugin := server.Insert(emulator.PluginPackages, emulator.Object{"plugin_id": "blanks", "version": "1.0.0", "status": "approved", "config_schema": json.RawMessage(
		`{"properties":{"url":{},"note":{"type":"string"},"mine":{},"tls":{"properties":{"sni":{}}},"targets":{"items":{"properties":{"host":{},"label":{}}}}}}`)})
	w.Configure(assignmentBlock(plugin, probeParams(`mine = "", targets = [{ host = "a" }]`)))
	w.Apply().Succeeds()
	saved := emulator.Object{"url": probedURL, "mine": "", "note": "", "tls": emulator.Object{"sni": ""}, "targets": []emulator.Object{{"host": "a", "label": ""}}}
	server.Edit(emulator.PluginAssignments, server.Objects(emulator.PluginAssignments)[0].Text("id"), emulator.Object{"params": saved})
	w.Settled()

	w.Configure(assignmentBlock(plugin, probeParams(`targets = [{ host = "b" }]`)))
	// An update that cannot read the blanks must not go ahead without them.
	w.Run("plan", "-out=saved").Succeeds()
	server.Inject(emulator.Fault{Method: http.MethodGet, Path: string(emulator.PluginAssignments), Effect: emulator.Respond(http.StatusForbidden, "application/json", `{"error":"forbidden"}`)})
	w.Run("apply", "saved").Fails("Cannot update")
	clitest.Has(t, server.Objects(emulator.PluginAssignments)[0], emulator.Object{"params": saved})

	w.Apply().Succeeds("- mine", "1 changed").WithoutValues("label", "sni")
	delete(saved, "mine")
	saved["targets"] = []emulator.Object{{"host": "b", "label": ""}}
	clitest.Has(t, server.Objects(emulator.PluginAssignments)[0], emulator.Object{"params": saved})
	w.Settled()
}

func TestSecretParameters(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w, probe := clitest.NewWorkspace(t, server), packageID(t, server, "1.1.0")
	w.Configure(assignmentBlock(probe, probeParams(`api_key = "in-the-open"`), `params_wo = { apikey = "misspelt" }`, "params_version = 1"))
	w.Apply().Fails(`Secret parameter "api_key" in params`, `Parameter "apikey" is not secret`)
	nothingWasWritten(t, server)

	apply := func(given string, version int, held string, lines ...string) {
		t.Helper()
		server.ResetRequests()
		w.Configure(assignmentBlock(probe, append(lines, fmt.Sprintf("params_wo = { api_key = %q }", given), fmt.Sprint("params_version = ", version))...))
		w.Apply().Succeeds().Without(given)
		if got := server.Material(server.Objects(emulator.PluginAssignments)[0].Text("id"))["api_key"]; got != held {
			t.Fatalf("the server holds %q, want %q", got, held)
		}
		if writes := clitest.Writes(server); len(writes) != 1 || strings.Contains(string(writes[0].Body), given) != (given == held) {
			t.Fatalf("want one write, with the material only if it is new; got %d", len(writes))
		}
		if strings.Contains(w.Read("terraform.tfstate"), given) {
			t.Fatal("state holds the material")
		}
	}
	apply("first-material", 1, "first-material")
	apply("second-material", 1, "first-material", "interval_seconds = 30", probeParams("retries = 5"))
	apply("second-material", 2, "second-material", "interval_seconds = 30", probeParams("retries = 5"))
	clitest.Has(t, server.Objects(emulator.PluginAssignments)[0], emulator.Object{"interval_seconds": 30})
	if params, _ := server.Objects(emulator.PluginAssignments)[0]["params"].(map[string]any); params["verify_tls"] != true {
		t.Errorf("a rotation left %v, without the plugin's default", params)
	}
	w.Settled()
}

func TestAnOfflineAgentGetsAClearError(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	w.Configure(assignmentBlock(packageID(t, server, "1.1.0"), `agent_uid = "edge-offline"`))
	w.Apply().Fails(`Cannot create plugin assignment "edge-offline"`, `agent_uid = "edge-offline"`, "The agent is offline")
	if writes := clitest.Writes(server); len(writes) != 1 || writes[0].Changed {
		t.Errorf("want one refused write, got %d", len(writes))
	}
}

func TestAReplacementNeedsItsAgent(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w, probe := clitest.NewWorkspace(t, server), packageID(t, server, "1.1.0")
	setStatus := func(status string) { server.Edit(emulator.Agents, "edge-1", emulator.Object{"status": status}) }
	w.Configure(assignmentBlock(probe))
	w.Apply().Succeeds()
	server.ResetRequests()

	w.Configure(assignmentBlock(probe, `agent_uid = "edge-offline"`))
	w.Apply().Fails(`Agent "edge-offline" is disconnected`, "Nothing was changed")
	w.Configure(assignmentBlock(probe, `agent_uid = "egde-2"`))
	w.Apply().Fails(`Agent "egde-2" is not enrolled`)
	setStatus("unavailable")
	w.Configure(assignmentBlock(probe))
	w.Apply("-replace=" + assignmentAddress).Fails(`Agent "edge-1" is unavailable`)
	nothingWasWritten(t, server)

	// An assignment can leave an agent that is offline, but not where the account cannot see whether the new one is connected.
	w.Configure(assignmentBlock(probe, `agent_uid = "edge-2\n"`))
	w.Apply().Succeeds("1 added, 0 changed, 1 destroyed")
	setStatus("connected")
	admin := w.Env["SERVICERADAR_API_TOKEN"]
	w.Env["SERVICERADAR_API_TOKEN"] = server.Account(emulator.Account{Permissions: []string{"plugins.view", "plugins.assign", "settings.plugins.manage"}}).APIToken
	w.Configure(assignmentBlock(probe))
	w.Apply().Fails("Cannot tell whether", "settings.edge.manage", "destroy the assignment first")
	clitest.Has(t, server.Objects(emulator.PluginAssignments)[0], emulator.Object{"agent_uid": "edge-2"})

	// After the plan it is too late to refuse, and the error must not claim that nothing happened.
	w.Env["SERVICERADAR_API_TOKEN"] = admin
	w.Plan("-replace=" + assignmentAddress)
	setStatus("disconnected")
	w.Run("apply", "tfplan").Fails("The agent is offline").Without("would destroy")
}

func TestAnAutomaticUpgradeIsNotUndone(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w, older := clitest.NewWorkspace(t, server), packageID(t, server, "1.1.0")
	id := server.Insert(emulator.PluginAssignments, emulator.Object{
		"agent_uid": "edge-1", "plugin_package_id": older, "params": emulator.Object{"url": probedURL, "api_key": "probe-material"},
	})
	w.Configure(assignmentBlock(older) + importInto(assignmentAddress, id))
	w.Apply().Succeeds("1 imported, 0 added, 0 changed")

	newer := server.UpgradePlugin("http-probe", "1.10.0")
	const stays = `Plugin assignment "edge-1 http-probe" stays at version 1.10.0`
	w.Settled().Succeeds(stays, newer)
	w.Configure(assignmentBlock(older, "timeout_seconds = 20"))
	w.Apply().Succeeds(stays, "0 added, 1 changed, 0 destroyed")
	clitest.Has(t, server.Objects(emulator.PluginAssignments)[0], emulator.Object{"id": id, "plugin_package_id": newer, "timeout_seconds": 20})

	staged := server.Objects(emulator.PluginPackages)[1].Text("id")
	server.Edit(emulator.PluginPackages, staged, emulator.Object{"status": "approved"})
	w.Configure(assignmentBlock(staged))
	w.Run("plan").Fails("The server copies no secret to a replacement")
	const material = "params_wo = { api_key = \"again\" }\nparams_version = 1"
	w.Configure(assignmentBlock(staged, material))
	w.Run("plan").Succeeds("must be replaced").Without("stays at")

	w.Configure(assignmentBlock(older, material, "plugin_package_id = terraform_data.later.output") + fmt.Sprintf(`resource "terraform_data" "later" { input = %q }`, older))
	w.Run("plan").Fails("plugin_package_id is not known until apply", "-target")

	w.Configure(assignmentBlock(older, material))
	w.Apply("-replace=" + assignmentAddress).Succeeds("1 added, 0 changed, 1 destroyed")
	clitest.Has(t, server.Objects(emulator.PluginAssignments)[0], emulator.Object{"plugin_package_id": older})
}

func TestEditsThatWouldLoseAnAssignmentOrItsSecret(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w, probe := clitest.NewWorkspace(t, server), packageID(t, server, "1.1.0")
	id := server.Insert(emulator.PluginAssignments, emulator.Object{
		"agent_uid": "edge-1", "plugin_package_id": probe, "plugin_id": "http-probe", "params": emulator.Object{"url": probedURL, "api_key": "secretref:api_key:1"},
	})
	w.Configure(assignmentBlock(packageID(t, server, "1.0.0")))
	w.Apply().Fails("already enabled", "import {", id)

	w.Configure(assignmentBlock(probe))
	w.Run("import", assignmentAddress, id).Succeeds()
	server.ResetRequests()
	w.Configure(assignmentBlock(packageID(t, server, "2.0.0")))
	w.Apply().Fails("Plugin package is not approved")
	w.Configure(assignmentBlock(probe, probeParams(`api_key = "in-the-open"`)))
	w.Apply().Fails(`Secret parameter "api_key" in params`)
	w.Configure(assignmentBlock(probe, `agent_uid = "edge-2"`))
	w.Apply().Fails("The server copies no secret to a replacement")
	w.Configure(assignmentBlock(probe))
	w.Apply("-replace=" + assignmentAddress).Fails("The server copies no secret to a replacement")
	nothingWasWritten(t, server)
}
