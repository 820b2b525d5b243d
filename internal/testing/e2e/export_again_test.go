package e2e

import (
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestExportInTheSecondWeek(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	secret := server.Insert(emulator.Secrets, emulator.Object{"name": "reader", "provider": "awx", "auth_method": "bearer_token", "values": map[string]string{"api_token": "stays-put"}})
	add := func(agent string) string {
		server.Insert(emulator.PluginAssignments, emulator.Object{"agent_uid": agent, "plugin_package_id": server.Objects(emulator.PluginPackages)[1]["id"], "params": emulator.Object{"url": "https://app.example.com"}})
		return server.Insert(emulator.Rules, emulator.Object{
			"name": "lab", "provider": "awx", "auth_method": "bearer_token", "purpose": "inventory", "secret_id": secret,
			"target_query": "in:devices", "scope_type": "agent", "scope_value": agent,
		})
	}
	older := add("edge-9")
	server.Insert(emulator.Checks, plainCheck("disk", "Disk"))
	server.Edit(emulator.AuthorizationSettings, "", emulator.Object{"role_mappings": []emulator.Object{{"source": "groups", "value": "ops", "role": "viewer"}}})
	server.Insert(emulator.EdgeSites, emulator.Object{"name": "North depot"})
	w := exportAndAdopt(t, server, 6)
	before := w.Read("network_credential_rules.tf")

	newer := add("edge-1")
	again := []string{"export", "-out", w.Dir, "-state", "terraform.tfstate"}
	w.Exec(clitest.Binary(), again...).Succeeds("Wrote 2 resources")
	piped := w.Command(clitest.Binary(), "export", "-out", w.Dir, "-state", "-")
	piped.Stdin = strings.NewReader(w.Read("terraform.tfstate"))
	if output, err := piped.CombinedOutput(); err != nil || !strings.Contains(string(output), "Nothing was written") {
		t.Errorf("a repeat before the apply gives %v: %s", err, output)
	}
	if w.Read("network_credential_rules.tf") != before {
		t.Error("the first export's file changed")
	}
	if added := w.Read("network_credential_rules_2.tf"); !strings.Contains(added, "= serviceradar_network_credential_secret.reader.id") {
		t.Errorf("the new rule does not refer to the managed secret:\n%s", added)
	}
	w.Apply().Succeeds("Plan: 2 to import, 0 to add, 0 to change, 0 to destroy.")

	state := w.State()
	clitest.Has(t, state["serviceradar_network_credential_rule.lab"], emulator.Object{"id": older})
	clitest.Has(t, state["serviceradar_network_credential_rule.lab_2"], emulator.Object{"id": newer})
	live, _ := server.Object(emulator.Rules, older)
	clitest.Has(t, live, emulator.Object{"scope_value": "edge-9"})
	if writes := clitest.Writes(server); len(writes) > 0 {
		t.Errorf("adopting sent %s %s", writes[0].Method, writes[0].Path)
	}

	w.Exec(clitest.Binary(), "export", "-out", "whole").Succeeds()
	if whole := w.Read("whole/network_credential_rules.tf"); !strings.Contains(whole, before) {
		t.Errorf("a whole export relabels the older rule:\n%s", whole)
	}
}
