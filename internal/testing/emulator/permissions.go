package emulator

import (
	"net/http"
	"slices"
	"strings"
)

const adminRole = "admin"

var (
	baseRoles = []string{adminRole, "operator", "helpdesk", "viewer"}
	operators = baseRoles[:2]
	admins    = baseRoles[:1]
)

type permission struct {
	key, label string
	roles      []string
}

// permissionCatalog is in sections, each named by the first part of its keys.
var permissionCatalog = []permission{
	{"ansible.catalog.view", "View the playbook catalog", baseRoles},
	{"ansible.controllers.manage", "Manage controllers", admins},
	{"ansible.repositories.manage", "Manage repositories", admins},
	{"declarative_checks.view", "View checks", []string{adminRole, "operator", "viewer"}},
	{"declarative_checks.manage", "Manage checks", operators},
	{"declarative_checks.evaluate", "Run checks", operators},
	{"devices.view", "View devices", baseRoles},
	{"devices.update", "Change devices", operators},
	{"notifications.channels.view", "View channels", operators},
	{"notifications.deliveries.view", "View deliveries", baseRoles[:3]},
	{"notifications.routes.view", "View routes and policies", operators},
	{"notifications.routes.manage", "Manage routes and policies", admins},
	{"observability.rules.view", "View rules", baseRoles},
	{"observability.rules.create", "Create rules", operators},
	{"observability.rules.update", "Change rules", operators},
	{"observability.rules.delete", "Delete rules", operators},
	{"plugins.view", "View plugins", operators},
	{"plugins.assign", "Assign plugins", admins},
	{"settings.auth.manage", "Manage sign-in and users", admins},
	{"settings.credentials.manage", "Manage credentials", admins},
	{"settings.edge.manage", "Manage agents and sites", admins},
	{"settings.plugins.manage", "Manage plugins", admins},
	{"settings.rbac.manage", "Manage role profiles", admins},
}

func permissionsOfRole(role string) []string {
	keys := []string{}
	for _, p := range permissionCatalog {
		if slices.Contains(p.roles, role) {
			keys = append(keys, p.key)
		}
	}
	return keys
}

func (c *call) listPermissions() *reply {
	var names []string
	members := map[string][]Object{}
	for _, p := range permissionCatalog {
		name, _, _ := strings.Cut(p.key, ".")
		if members[name] == nil {
			names = append(names, name)
		}
		members[name] = append(members[name], c.extended(Object{
			"key": p.key, "label": p.label, "description": p.label + ".", "default_roles": p.roles,
		}))
	}
	sections := make([]Object, len(names))
	for i, name := range names {
		sections[i] = Object{"section": name, "label": capitalized(name), "permissions": members[name]}
	}
	return jsonReply(http.StatusOK, sections)
}

func capitalized(word string) string {
	return strings.ToUpper(word[:1]) + word[1:]
}
