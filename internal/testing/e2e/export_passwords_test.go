package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestAnExportWithPasswordsIsAdoptedWithoutAWrite(t *testing.T) {
	t.Parallel()
	const password = "https://a.example.com/?api_key=hunter2"
	server := clitest.Server(t)
	secret := server.Insert(emulator.Secrets, emulator.Object{"name": "reader", "provider": "awx", "auth_method": "bearer_token"})
	server.Insert(emulator.PluginAssignments, emulator.Object{
		"agent_uid": "edge-1", "plugin_package_id": server.Objects(emulator.PluginPackages)[1]["id"],
		"params": emulator.Object{"url": "https://app.example.com", "password": password, "sources": []emulator.Object{
			{"api_token": password}, {"api_token": "credentialref:network-credential-secret:" + secret},
		}},
	})
	check := plainCheck("login", "Login")
	check["inputs"] = []emulator.Object{{"key": "word", "type": "string", "default": "hunter2"}, {"key": "db_password", "type": "string", "default": "hunter2"}}
	check["parameter_overrides"] = emulator.Object{"word": "hunter2"}
	check["target_binding"] = emulator.Object{"mode": "singleton", "url": password, "metadata": emulator.Object{"db_token": "hunter2"}}
	check["nodes"].([]emulator.Object)[0] = emulator.Object{"id": "devices", "kind": "http_journey", "config": emulator.Object{"agent_id": "edge-1", "steps": []emulator.Object{{
		"url": password, "method": "POST", "body": `{"password": "hunter2"}`,
		"headers": emulator.Object{"Cookie": "hunter2", "Private-Token": "hunter2", "X-Token": "Bearer {{inputs.word}}"},
	}}}}
	server.Insert(emulator.Checks, check)
	server.Insert(emulator.Checks, plainCheck("plain", "Plain"))
	server.Insert(emulator.EventRules, emulator.Object{"name": "hooked", "event": emulator.Object{"message": password}})
	owned := server.Insert(emulator.EventRules, emulator.Object{"name": "packed", "pack_id": "example.pack", "match": emulator.Object{"service_name": "lab"}})
	w := clitest.NewWorkspace(t, server)
	exported := w.Exec(clitest.Binary(), "export", "-out", w.Dir).Succeeds("Wrote 5 resources")
	for _, name := range regexp.MustCompile(`sensitive variable (\w+)`).FindAllStringSubmatch(exported.Output, -1) {
		switch w.Env["TF_VAR_"+name[1]] = password; {
		case strings.HasSuffix(name[1], "_body"):
			w.Env["TF_VAR_"+name[1]] = `{"password": "hunter2"}`
		case strings.HasPrefix(name[1], "login_") && !strings.HasSuffix(name[1], "_url"):
			w.Env["TF_VAR_"+name[1]] = "hunter2"
		}
	}
	if text := w.Read("declarative_checks.tf") + w.Read("event_rules.tf") + w.Read("plugin_assignments.tf"); strings.Contains(text, "hunter2") || !strings.Contains(text, "Bearer {{inputs.word}}") {
		t.Errorf("the export holds:\n%s", text)
	}
	w.Write("owned.tf", "import {\nto = serviceradar_event_rule.packed\nid = \""+owned+"\"\n}\n"+clitest.EventRule("packed"))
	// The changes are Terraform's own: it marks arguments as sensitive. OpenTofu shows none.
	plan := []string{"6 to import, 0 to add, 3 to change, 0 to destroy", "The value is unchanged"}
	if clitest.IsOpenTofu() {
		plan = []string{"6 to import, 0 to add, 0 to change, 0 to destroy"}
	}
	w.Apply().Succeeds(append(plan, "Something else owns")...).WithoutValues("hunter2")
	w.Settled()
	if writes := clitest.Writes(server); len(writes) > 0 {
		t.Errorf("adopting sent %s %s", writes[0].Method, writes[0].Path)
	}
}

func TestAQueryLeavesOutObjectsWithPasswords(t *testing.T) {
	t.Parallel()
	clitest.NeedsTerraform(t, "1.14")
	server := clitest.Server(t)
	check := plainCheck("login", "Login")
	check["target_binding"] = emulator.Object{"mode": "singleton", "url": "https://a.example.com/?api_key=hunter2"}
	server.Insert(emulator.Checks, check)
	server.Insert(emulator.Checks, plainCheck("plain", "Plain"))
	assignment := server.Insert(emulator.PluginAssignments, emulator.Object{
		"agent_uid": "edge-1", "plugin_package_id": server.Objects(emulator.PluginPackages)[1]["id"],
		"params": emulator.Object{"url": "https://app.example.com", "password": "hunter2"},
	})
	w := clitest.NewWorkspace(t, server)
	w.Configure("")
	w.Write("all.tfquery.hcl", listBlock(families.DeclarativeCheck, "all")+listBlock(families.PluginAssignment, "all"))
	w.Run("query", "-generate-config-out=generated.tf").Succeeds(`"Login" (login)`, assignment, "terraform-provider-serviceradar export").WithoutValues("hunter2")
	if text := w.Read("generated.tf"); strings.Contains(text, "hunter2") || !strings.Contains(text, `"plain"`) {
		t.Errorf("the query wrote:\n%s", text)
	}
}
