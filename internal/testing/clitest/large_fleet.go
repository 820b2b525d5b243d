package clitest

import (
	"encoding/json"
	"fmt"

	"github.com/google/uuid"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// Mix says what a fleet holds whose lists pass the server's cap.
type Mix struct {
	Secrets               int // at least one, if there are rules
	Rules, Scopes         int
	Assignments, Packages int // each agent runs every package
	Checks                int // graphs written by hand
	Shorthands            int // checks with their rules, which an apply has to create
}

// NewMixedFleet puts a Mix on a server. Neighbouring rules differ in scope, and neighbouring assignments in package.
func NewMixedFleet(server *emulator.Server, mix Mix) (fleet Fleet) {
	add := func(f *family.Family, label, block string, fields emulator.Object) {
		server.Insert(Collection(f), fields)
		fleet = append(fleet, Member{Family: f, ID: fields.Text(f.Key), Label: label, block: block})
	}
	id := func() string { return uuid.NewString() }
	for i := range mix.Secrets {
		label := fmt.Sprint("secret_", i)
		add(families.NetworkCredentialSecret, label, Secret(label, "values_version = null"),
			emulator.Object{"id": id(), "name": label, "provider": "awx", "auth_method": "bearer_token", "values": map[string]string{"api_token": label}})
	}
	for i := range mix.Rules {
		label, scope, secret := fmt.Sprint("rule_", i), fmt.Sprint("site-", i%mix.Scopes), fleet[i%mix.Secrets]
		add(families.NetworkCredentialRule, label,
			Rule(label, `scope_type = "partition"`, fmt.Sprintf("scope_value = %q", scope), "secret_id = "+secret.Family.TypeName()+"."+secret.Label+".id"),
			emulator.Object{
				"id": id(), "name": label, "provider": "awx", "auth_method": "bearer_token", "purpose": "automation_execution",
				"target_query": "in:devices", "scope_type": "partition", "scope_value": scope, "secret_id": secret.ID,
			})
	}
	packages := make([]string, mix.Packages)
	for i := range packages {
		packages[i] = server.Insert(emulator.PluginPackages, emulator.Object{"plugin_id": fmt.Sprint("plugin-", i), "version": "1.0.0", "status": "approved"})
	}
	for i := range mix.Assignments {
		label, agent, plugin := fmt.Sprint("assignment_", i), fmt.Sprint("agent-", i/mix.Packages), packages[i%mix.Packages]
		add(families.PluginAssignment, label,
			Block("plugin_assignment", label, fmt.Sprintf("agent_uid = %q", agent), fmt.Sprintf("plugin_package_id = %q", plugin)),
			emulator.Object{"id": id(), "agent_uid": agent, "plugin_package_id": plugin})
	}
	for i := range mix.Checks {
		label := fmt.Sprint("check_", i)
		const nodes = `[{"id":"probe","kind":"tcp_connect","config":{"host":"db.example.com","port":5432,"agent_id":"edge-1","timeout_ms":25000}},
			{"id":"limit","kind":"threshold_assert","config":{"field":"latency_ms","fail_closed_field":"probe_failed"}},{"id":"out","kind":"alert_output"}]`
		add(families.DeclarativeCheck, label, Block("declarative_check", label, fmt.Sprintf("slug = %q", label), fmt.Sprintf("name = %q", label),
			`nodes = [{ id = "probe", tcp_connect = { host = "db.example.com", port = 5432, agent_id = "edge-1" } },
			  { id = "limit", threshold_assert = { field = "latency_ms", fail_closed_field = "probe_failed" } }, { id = "out", alert_output = {} }]`,
			"manage_alert_rules = false", `edges = [{ source = "probe", target = "limit" }, { source = "limit", target = "out" }]`),
			emulator.Object{"slug": label, "name": label, "state": "enabled", "nodes": json.RawMessage(nodes), "alert_policy": emulator.Object{"cooldown_seconds": 0, "renotify_seconds": 0},
				"edges": json.RawMessage(`[{"id":"a","source":"probe","target":"limit"},{"id":"b","source":"limit","target":"out"}]`)})
	}
	if mix.Checks+mix.Shorthands > 0 {
		server.AddRoute("Shop team", emulator.Object{"alert.metadata.team": "shop"}, server.AddChannel("shop-oncall"), server.AddChannel("ops-manager"))
	}
	for i := range mix.Shorthands {
		label := fmt.Sprint("shop_", i)
		fleet = append(fleet, Member{Family: families.DeclarativeCheck, Label: label, block: Block("declarative_check", label,
			fmt.Sprintf("slug = %q", label), fmt.Sprintf("name = %q", label), `alert_labels = { team = "shop" }`,
			fmt.Sprintf(`http = { url = "https://shop-%d.example.com/healthz", agent_id = "edge-1", expected_json = { "$.status" = "ok" } }`, i))})
	}
	return fleet
}
