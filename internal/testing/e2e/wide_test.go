package e2e

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// TestAWideApply runs many objects of each family through the overlays at once, in this process, for `make test-race`.
func TestAWideApply(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	server.Configure(func(b *emulator.Behavior) { b.NoRateLimits = true })
	const copies = 4
	config := func(note string) string {
		many := func(lines ...string) []string {
			return append(lines, fmt.Sprint("count = ", copies), `name = "copy ${count.index}"`, `description = "`+note+`"`)
		}
		count := fmt.Sprint("count = ", copies)
		return clitest.Secret("test") + clitest.Secret("many", many()...) + clitest.Rule("many", many()...) + clitest.Controller("many", many()...) +
			clitest.Repository("many", many(`git_ref = "v${count.index}"`)...) + checkBlock("many", many(`slug = "copy-${count.index}"`, tcpProbe)...) +
			clitest.Block("role_profile", "many", many(`permissions = ["devices.view"]`)...) +
			clitest.Block("alert_rule", "many", many(`signal = "event"`, "group_by = []", `match = jsonencode({ subject_prefix = "x" })`)...) +
			userBlock("many", count, `email = "user-${count.index}@example.com"`, `display_name = "`+note+`"`) +
			clitest.Block("edge_site", "many", count, `name = "`+note+` ${count.index}"`) +
			`data "serviceradar_plugin_package" "probe" {
			  plugin_id = "http-probe"
			  version   = "1.1.0"
			}
			` + clitest.Block("plugin_assignment", "many", "count = 2", `agent_uid = "edge-${count.index + 1}"`, "plugin_package_id = data.serviceradar_plugin_package.probe.id",
			`params = jsonencode({ url = "https://`+note+`.example.com" })`)
	}
	clitest.Steps(t, server, resource.TestStep{Config: config("first")}, resource.TestStep{Config: config("second"), Check: func(*terraform.State) error {
		for _, collection := range []emulator.Collection{emulator.Rules, emulator.Controllers, emulator.Repositories, emulator.Checks} {
			if held := server.Objects(collection); len(held) != copies || held[0].Text("description") != "second" {
				return fmt.Errorf("the server's %s are %v", collection, held)
			}
		}
		return nil
	}})
}
