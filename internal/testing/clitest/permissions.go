package clitest

// FirstReleasePermissions are all that check and export needed in 0.1.0.
var FirstReleasePermissions = []string{
	"ansible.catalog.view", "ansible.controllers.manage", "ansible.repositories.manage", "observability.rules.view",
	"plugins.view", "settings.credentials.manage", "settings.plugins.manage", "settings.rbac.manage",
}
