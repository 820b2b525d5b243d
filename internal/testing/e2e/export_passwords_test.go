package e2e

import (
	"regexp"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestAnExportWithPasswordsIsAdoptedWithoutAWrite(t *testing.T) {
	t.Parallel()
	const password = "hunter2 ${and} more"
	server := clitest.Server(t)
	secret := server.Insert(emulator.Secrets, emulator.Object{"name": "reader", "provider": "awx", "auth_method": "bearer_token"})
	server.Insert(emulator.PluginAssignments, emulator.Object{
		"agent_uid": "edge-1", "plugin_package_id": server.Objects(emulator.PluginPackages)[1]["id"],
		"params": emulator.Object{"url": "https://app.example.com", "password": password, "sources": []emulator.Object{
			{"api_token": password}, {"api_token": "credentialref:network-credential-secret:" + secret},
		}},
	})
	owned := server.Insert(emulator.EventRules, emulator.Object{"name": "packed", "pack_id": "example.pack"})
	w := clitest.NewWorkspace(t, server)
	exported := w.Exec(clitest.Binary(), "export", "-out", w.Dir).Succeeds("Wrote 2 resources")
	for _, name := range regexp.MustCompile(`sensitive variable (\w+)`).FindAllStringSubmatch(exported.Output, -1) {
		w.Env["TF_VAR_"+name[1]] = password
	}
	w.Write("owned.tf", "import {\nto = serviceradar_event_rule.packed\nid = \""+owned+"\"\n}\n"+`resource "serviceradar_event_rule" "packed" { name = "packed" }`)
	// The one change is Terraform's own: it marks params as sensitive. OpenTofu shows none.
	plan := []string{"3 to import, 0 to add, 1 to change, 0 to destroy", "The value is unchanged"}
	if clitest.IsOpenTofu() {
		plan = []string{"3 to import, 0 to add, 0 to change, 0 to destroy"}
	}
	w.Apply().Succeeds(append(plan, "Something else owns")...).WithoutValues("hunter2")
	w.Settled()
	if writes := clitest.Writes(server); len(writes) > 0 {
		t.Errorf("adopting sent %s %s", writes[0].Method, writes[0].Path)
	}
}
