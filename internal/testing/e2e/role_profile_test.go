package e2e

import (
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func profileBlock(name, permissions string) string {
	return clitest.Block("role_profile", "test", `name = "`+name+`"`, "permissions = "+permissions)
}

func TestRoleProfile(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	w.Configure(profileBlock("on call", `["device.view", "plugins.view", "plugins.asign"]`))
	w.Apply().Fails(`Unknown permission "device.view"`, "The nearest are devices.view,", `Unknown permission "plugins.asign"`, "The nearest are plugins.assign,")
	nothingWasWritten(t, server)

	w.Configure(profileBlock("on call", `["plugins.view", "devices.view"]`))
	w.Apply().Succeeds().Without("base role")
	profile, _ := server.Named(emulator.RoleProfiles, "on call")
	clitest.Has(t, profile, emulator.Object{"permissions": []string{"devices.view", "plugins.view"}})
	server.Edit(emulator.RoleProfiles, profile.Text("id"), emulator.Object{"permissions": []string{"plugins.view", "devices.view", "plugins.view"}})
	w.Settled()

	w.Run("plan", "-destroy", "-out=tfplan").Succeeds(`This plan deletes role profile "on call"`, "fall back to their base role")
	w.Run("apply", "tfplan").Succeeds("1 destroyed")
	if _, exists := server.Named(emulator.RoleProfiles, "on call"); exists {
		t.Error("the profile is still there")
	}
}

func TestBuiltInProfilesAreLookedUpNotManaged(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	config := dataBlock("role_profile", "viewer", `name = "Viewer"`) + profileBlock("Admin", "[]") +
		`output "role" { value = data.serviceradar_role_profile.viewer.system_name }` + "\n"
	w.Configure(config + importInto("serviceradar_role_profile.test", "name:Admin"))
	w.Apply().Fails(`role = "viewer"`, `Cannot import role profile "Admin"`, "it is built in", "data source")
	nothingWasWritten(t, server)

	w.Configure(config)
	w.Apply().Fails(`Cannot create role profile "Admin"`, "it is built in").Without("import {")
}
