package acceptance

import (
	"reflect"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// The tests in this file are of the harness, and always use an emulator.
func emulatorOnly(t *testing.T) *emulator.Server {
	if live {
		t.Skip("a test of the harness, which `make test` runs")
	}
	return emulate(t)
}

func TestSweepTakesOnlyItsOwn(t *testing.T) {
	server := emulatorOnly(t)
	populate := func(r *run) {
		name := r.prefix + "-left"
		secret := server.Insert(emulator.Secrets, emulator.Object{"name": name, "provider": "snmp", "auth_method": "community"})
		server.Insert(emulator.Rules, emulator.Object{
			"name": name, "provider": "snmp", "auth_method": "community", "purpose": "snmp_monitoring", "target_query": "in:devices",
			"scope_type": "agent", "scope_value": "edge-1", "secret_id": secret, "enabled": true,
		})
		server.Insert(emulator.Checks, emulator.Object{
			"slug": name, "name": name, "nodes": []emulator.Object{{"id": "out", "kind": "alert_output"}},
			"credential_bindings": []emulator.Object{{"slot": "gone", "credential_secret_id": secret}},
		})
		server.Insert(emulator.AlertRules, emulator.Object{"name": name})
		server.Insert(emulator.PluginAssignments, emulator.Object{
			"agent_uid": "edge-1", "plugin_id": "http-probe", "plugin_package_id": server.Objects(emulator.PluginPackages)[0].Text("id"),
			markAttribute: family.Members(r.mark()),
		})
	}
	everything := func() (objects []emulator.Object) {
		for _, f := range families.All {
			objects = append(objects, server.Objects(clitest.Collection(f))...)
		}
		return objects
	}
	populate(&run{prefix: "tfacc-another"})
	before := everything()
	t.Run("a run that leaves objects", func(t *testing.T) { populate(newRun(t)) })
	if after := everything(); !reflect.DeepEqual(after, before) {
		t.Errorf("the server holds\n%v, want\n%v", after, before)
	}
}

func TestWhatIsNotAllowedIsSkipped(t *testing.T) {
	for name, c := range map[string]struct {
		family *family.Family
		limit  func(*testing.T, *emulator.Server)
	}{
		"older server": {families.AlertRule, func(_ *testing.T, server *emulator.Server) {
			server.Configure(func(b *emulator.Behavior) { b.Missing = []emulator.Collection{emulator.AlertRules} })
		}},
		"API key": {families.RoleProfile, func(t *testing.T, server *emulator.Server) {
			t.Setenv("SERVICERADAR_API_TOKEN", "")
			t.Setenv("SERVICERADAR_API_KEY", server.APIKey)
		}},
		"read-only account": {families.AnsibleRepository, func(t *testing.T, server *emulator.Server) {
			t.Setenv("SERVICERADAR_API_TOKEN", server.Account(emulator.Account{Role: "viewer"}).APIToken)
		}},
		"users not asked for": {families.User, func(t *testing.T, _ *emulator.Server) { t.Setenv(usersVariable, "") }},
		"SSO not asked for":   {families.AuthorizationSettings, func(t *testing.T, _ *emulator.Server) { t.Setenv(ssoVariable, "false") }},
		"no agent named":      {families.PluginAssignment, func(t *testing.T, _ *emulator.Server) { t.Setenv(agentVariable, "") }},
	} {
		t.Run(name, func(t *testing.T) {
			c.limit(t, emulatorOnly(t))
			r, skipped := newRun(t), false
			t.Run(c.family.Name, func(t *testing.T) {
				defer func() { skipped = t.Skipped() }()
				r.test(t, c.family)
			})
			if !skipped {
				t.Error("it was not skipped")
			}
		})
	}
}

func TestSweepUndoesWhatCannotBeDeleted(t *testing.T) {
	server, f := emulatorOnly(t), families.AuthorizationSettings
	store := newRun(t).store
	users := clitest.Collection(families.User)
	other := server.Insert(users, emulator.Object{"email": "tfacc-another-user@example.com"})
	var own string
	t.Run("a run that leaves a user and a mapping", func(t *testing.T) {
		r := newRun(t)
		own = server.Insert(users, emulator.Object{"email": r.prefix + "-user@example.com"})
		both, err := mappings.Decode([]byte(`[{"source":"groups","value":"` + r.prefix + `-left","role":"viewer"},{"source":"groups","value":"staff","role":"admin"}]`))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := store.Write(t.Context(), f, f.Update, family.Call{Values: family.Record{mappings.Name: both}}); err != nil {
			t.Fatal(err)
		}
	})
	for _, user := range server.Objects(users) {
		if want, ok := map[string]string{own: "inactive", other: "active"}[user.Text("id")]; ok {
			clitest.Has(t, user, emulator.Object{"status": want})
		}
	}
	settings, err := store.Get(t.Context(), f, nil)
	if left := mappingsIn(settings).Elements(); err != nil || len(left) != 1 || family.RecordOf(left[0]).Text("value") != "staff" {
		t.Errorf("the mappings are %v (%v), want only that of staff", left, err)
	}
}
