package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/unmanaged"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
)

func TestUnmanagedListsWhatNoStateHolds(t *testing.T) {
	t.Parallel()
	r := newSubcommandRunner(t)
	repository := func(name string) string {
		return r.server.Insert(emulator.Repositories, emulator.Object{"name": name, "git_url": "https://git.example.com/a.git"})
	}
	byHand := repository("by hand\x1b[2J\n::error::")
	looked := repository("looked up")
	r.server.Insert(emulator.AlertRules, emulator.Object{"name": "seeded", "managed": true})
	r.server.Insert(emulator.Users, emulator.Object{"email": "gone@example.com", "status": "inactive"})
	r.server.Insert(emulator.Checks, overlaytest.Check("disk", ""))
	r.Configure(`
resource "serviceradar_ansible_repository" "each" {
  for_each = toset(["a", "b"])
  name     = "managed ${each.key}"
  git_url  = "https://git.example.com/${each.key}.git"
}
data "serviceradar_ansible_repository" "looked" { name = "looked up" }`)
	r.Apply()
	r.Write("shown.json", r.Run("show", "-json").Succeeds().Stdout)
	r.server.ResetRequests()

	listed := r.run("unmanaged -state terraform.tfstate").Exits(3, byHand, `"by hand\x1b[2J\n::error::"`, looked, "disk", "Unmanaged objects: 3").
		WithoutValues("managed a", "seeded", "gone@example.com", "\x1b")
	if lines := strings.Count(listed.Stdout, "\n"); lines != 3 {
		t.Errorf("want a line for each of 3 objects:\n%s", listed.Stdout)
	}
	var report unmanaged.Report
	if err := json.Unmarshal([]byte(r.run("unmanaged -json -state shown.json -skip declarative_checks").Exits(3).Stdout), &report); err != nil {
		t.Fatal(err)
	}
	want := unmanaged.Object{Kind: "ansible_repositories", Type: "serviceradar_ansible_repository", ID: looked, Name: "looked up"}
	if len(report.Unmanaged) != 2 || report.Unmanaged[1] != want || !slices.Contains(report.NotRead, unmanaged.Gap{Kind: "declarative_checks", Reason: "skipped as asked"}) {
		t.Errorf("the JSON holds %+v", report)
	}

	state := func(name, typeName string, attributes ...string) {
		r.Write(name, `{"version": 4, "lineage": "l", "resources": [{"module": "module.m", "mode": "managed", "type": "`+typeName+
			`", "name": "n", "instances": [{"attributes": {`+strings.Join(attributes, `}}, {"attributes": {`)+`}}]}]}`)
	}
	state("repositories.json", "serviceradar_ansible_repository", `"id": "`+byHand+`"`, `"id": "`+looked+`"`)
	state("checks.json", "serviceradar_declarative_check", `"slug": "disk"`)
	state("foreign.json", "random_id", `"id": "hunter2"`)
	state("elsewhere.json", "serviceradar_ansible_repository", `"id": "hunter2"`)
	r.run("unmanaged -state shown.json -state repositories.json -state checks.json -state foreign.json").Succeeds("Nothing is unmanaged")
	r.run("unmanaged -state foreign.json").Exits(1, "no given state holds a ServiceRadar resource")
	r.run("unmanaged -state elsewhere.json").Exits(3, "None of the state's objects").WithoutValues("hunter2")
	r.run("unmanaged -state shown.json -state -").Exits(1, "standard input", "is empty")
	r.run("unmanaged").Exits(2, "unmanaged needs -state FILE")

	// One provider's secrets fill a list, and no filter divides them.
	for i := range 500 {
		r.server.Insert(emulator.Secrets, emulator.Object{"name": fmt.Sprint("s", i), "provider": "awx", "auth_method": "bearer_token"})
	}
	r.run("unmanaged -state shown.json").Exits(1, "nothing was compared", "-best-effort")
	r.run("unmanaged -state shown.json -best-effort").Exits(3, "network_credential_secrets: may be incomplete", "Unmanaged objects: 503")
	r.run("export -out . -state shown.json -best-effort").Succeeds("network_credential_secrets: may be incomplete", "Wrote 503 resources")
	if writes := clitest.Writes(r.server); len(writes) > 0 {
		t.Errorf("the server was written to: %v", writes)
	}
}
