package e2e

import (
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// Without a refresh, every CLI plans as Terraform 1.11 always does for a deleted block: from the older state.
func TestTheRemedyForAStaleDestroyOfADeletedBlockWorks(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	w.Configure(clitest.Secret("test") + clitest.Repository("test") + clitest.AlertRule("test"))
	w.Apply().Succeeds()
	collections := []emulator.Collection{emulator.Secrets, emulator.Repositories, emulator.AlertRules}
	left := func(want int) {
		t.Helper()
		for _, collection := range collections {
			if got := len(server.Objects(collection)); got != want {
				t.Fatalf("%d %s are left, want %d", got, collection, want)
			}
		}
	}
	for _, collection := range collections {
		server.Edit(collection, server.Objects(collection)[0].Text("id"), emulator.Object{"description": "by hand"})
	}
	server.Rotate(server.Objects(emulator.Secrets)[0].Text("id"), map[string]string{"api_token": "by hand"})

	w.Configure("")
	w.Apply("-refresh=false").Fails(`Someone changed secret "test"`, `Someone changed repository "test"`, `Someone changed alert rule "test"`,
		"terraform apply -refresh-only")
	left(1)
	w.Apply("-refresh-only").Succeeds()
	w.Apply().Succeeds("3 destroyed")
	left(0)
}
