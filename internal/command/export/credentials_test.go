package export_test

import (
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestWritesNoPassword(t *testing.T) {
	t.Parallel()
	const hidden = "hunter2"
	server, folder := clitest.Server(t), t.TempDir()
	secret := server.Insert(emulator.Secrets, emulator.Object{"name": "reader", "provider": "awx"})
	inner := emulator.Object{
		"sources": []emulator.Object{{"api_token": hidden, "host": "kept-1"}, {"API-Token": hidden}},
		"headers": []emulator.Object{{"name": "Authorization", "value": hidden}, {"name": "Accept", "value": "kept-2"}},
		"cookies": emulator.Object{"sid": hidden}, "database": "postgres://app:" + hidden + "@db.example.com/app", "pin": 7654321987,
		"token_url": "kept-3", "bypass": "kept-4", "max_tokens": 4096, "use_password": true, "old_password": "",
		"login_secret": "credentialref:network-credential-secret:" + secret, "other_secret": "credentialref:network-credential-grant:kept-5",
	}
	for _, key := range []string{"api_key", "apiKey", "APIKEY", "X-Api-Key", "api key", "cookie", "PassWord", "db_pass", "clientSecret", "password2", "snmp_community", "${token}"} {
		inner[key] = hidden
	}
	server.Insert(emulator.PluginAssignments, emulator.Object{
		"agent_uid": "edge-1", "plugin_package_id": server.Objects(emulator.PluginPackages)[1]["id"],
		"params": emulator.Object{"url": "https://app.example.com", "password": hidden, "inner": inner},
	})
	progress, err := run(t, server, token(server.Credentials), folder)
	if err != nil {
		t.Fatal(err)
	}
	text := read(t, folder, "plugin_assignments.tf")
	if all := text + progress; strings.Contains(all, hidden) || strings.Contains(all, "7654321987") {
		t.Errorf("a password shows in:\n%s", all)
	}
	for _, kept := range []string{
		"kept-1", "kept-2", "kept-3", "kept-4", "kept-5", "max_tokens = 4096", "use_password = true", `old_password = ""`,
		`"credentialref:network-credential-secret:${serviceradar_network_credential_secret.reader.id}"`,
		"_params_inner_api_key_2\" {", "type = number sensitive = true",
	} {
		says(t, text, kept)
	}
	says(t, progress, `params["inner"]["sources"][0]["api_token"] of serviceradar_plugin_assignment.`, "sensitive variable", "TF_VAR_")
}

func TestLeavesOutWhatTheServerOwns(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	for _, rules := range []emulator.Collection{emulator.AlertRules, emulator.EventRules} {
		for _, rule := range []emulator.Object{
			{"name": "metric:alert:a"}, {"name": "metric:event:a"}, {"name": "packed", "pack_id": "example.pack"}, {"name": "seeded", "managed": true},
			{"name": "metric: mine"},
		} {
			server.Insert(rules, rule)
		}
	}
	const inputs = "serviceradar.plugin_inputs.v1"
	for agent, params := range map[string]emulator.Object{
		"a": {"schema": inputs, "policy_id": "p"}, "b": {"schema": inputs}, "c": {"schema": "public", "policy_id": "p"},
	} {
		server.Insert(emulator.PluginAssignments, emulator.Object{"agent_uid": agent, "plugin_package_id": server.Objects(emulator.PluginPackages)[1]["id"], "params": params})
	}
	progress, err := run(t, server, token(server.Credentials), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	says(t, progress, "alert_rules: 1, and 4 left out", "event_rules: 1, and 4 left out", "plugin_assignments: 2, and 1 left out")
}
