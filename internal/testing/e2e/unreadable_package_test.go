package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestAnAssignmentOutlivesItsPackageBeingUnreadable(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	w.Configure(clitest.Block("plugin_assignment", "test", `agent_uid = "edge-1"`,
		fmt.Sprintf("plugin_package_id = %q", packageID(t, server, "1.1.0")), `params = jsonencode({ url = "https://a.example.com" })`))
	w.Apply().Succeeds()
	server.Inject(emulator.Fault{Path: "/plugin-packages", Times: -1, Effect: emulator.Respond(http.StatusForbidden, "application/json", `{"errors":{"detail":"Forbidden"}}`)})
	w.Settled()

	w.Plan("-destroy")
	id := server.Objects(emulator.PluginAssignments)[0].Text("id")
	server.SaveInUI(id, emulator.Object{"url": "https://b.example.com"})
	w.Run("apply", "tfplan").Fails("Someone changed", "params")
	w.Apply().Fails("Cannot read the plugin package")
	clitest.Has(t, server.Objects(emulator.PluginAssignments)[0], emulator.Object{"params": emulator.Object{"url": "https://b.example.com", "retries": 3, "verify_tls": true}})

	w.Apply("-destroy").Succeeds()
	if left := server.Objects(emulator.PluginAssignments); len(left) > 0 {
		t.Errorf("destroy left %v", left)
	}
}
