package e2e

import (
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// With a provider block in the test file, Terraform 1.15 configures the provider once for every run and the teardown.
func TestOneProcessServesManyPlansAndApplies(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	w.Configure(`
		variable "copies" { default = 12 }
		variable "note" { default = "first" }
		` + clitest.Environment("description = var.note") +
		clitest.Repository("many", "count = var.copies", `name = "copy ${count.index}"`, `git_ref = "v${count.index}"`, "description = var.note",
			`idempotency_key = uuidv5("dns", "copy-${count.index}.example.com")`))
	w.Write("main.tftest.hcl", `
		provider "serviceradar" { disable_before_destroy = true }
		run "create" {}
		run "update" {
			variables { note = "second" }
		}
		run "shrink" {
			variables { copies = 1 }
		}
		run "grow" {}
		`)
	w.Run("test").Succeeds("4 passed").Without("Error").Withoutf("%s Kept", "Warning:")
	for _, collection := range []emulator.Collection{emulator.Secrets, emulator.Rules, emulator.Controllers, emulator.Repositories} {
		if left := server.Objects(collection); len(left) > 0 {
			t.Errorf("the teardown left %d %s", len(left), collection)
		}
	}
}
