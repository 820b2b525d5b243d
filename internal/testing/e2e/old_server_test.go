package e2e

import (
	"fmt"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestAServerTooOldForARouteSaysSo(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	server.Configure(func(b *emulator.Behavior) {
		b.Missing = []emulator.Collection{
			emulator.AlertRules, emulator.EventRules, emulator.RoleProfiles, emulator.PluginAssignments, emulator.PluginPackages, emulator.Agents,
			emulator.Users, emulator.AuthorizationSettings, emulator.EdgeSites,
		}
	})
	w := clitest.NewWorkspace(t, server)
	w.Configure(dataBlock("agents", "all") + dataBlock("plugin_package", "probe", `plugin_id = "http-probe"`) + dataBlock("plugin_assignments", "all") +
		dataBlock("event_rule", "test", fmt.Sprintf("id = %q", unknownUUID)) + dataBlock("users", "all") +
		dataBlock("authorization_settings", "test") + dataBlock("edge_sites", "all") + bearerOnlyBlocks() + assignmentBlock(unknownUUID))
	w.Run("plan").Fails(
		"/api/admin/agents answered 404 Not Found: Not Found The server is too old", "/api/admin/plugin-packages answered 404 Not Found: Not Found The server is too old",
		"/catalog answered 404 Not Found: Not Found The server is too old", "too old for serviceradar_plugin_assignment", "too old for serviceradar_event_rule", "too old for plugins",
		"too old for serviceradar_user", "too old for serviceradar_authorization_settings", "too old for serviceradar_edge_site",
	)

	w.Configure(clitest.Environment() + clitest.AlertRule("test"))
	w.Apply().Fails(`Cannot create alert rule "test"`, "too old for serviceradar_alert_rule")
	w.Configure(clitest.Environment())
	w.Settled()
	clitest.Has(t, server.Objects(emulator.Controllers)[0], emulator.Object{"name": "test"})
}
