package emulator

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

func roleProfileFamily() *family {
	return &family{
		dialect:        framework,
		order:          builtInFirst,
		ownTransaction: true,
		unique:         [][]string{{"name"}},
		admit: func(body Object) {
			if _, isList := body["permissions"].([]any); !isList && body["permissions"] != nil {
				body["permissions"] = []any{}
			}
		},
		validate: validateRoleProfile,
		guard:    func(_ *call, stored *row) *reply { return refuseBuiltIn(stored) },
		absent: func(c *call) *reply {
			if c.reads() {
				return unexplainedValidationError()
			}
			return coded(http.StatusBadRequest, "role_profile_not_found")
		},
		operations: map[string]operation{
			"listPermissions":   (*call).listPermissions,
			"deleteRoleProfile": (*call).deleteRoleProfile,
		},
	}
}

func builtInFirst(a, b *row) int {
	switch builtIn := a.fields.flag("system"); {
	case builtIn == b.fields.flag("system"):
		return byText("name")(a, b)
	case builtIn:
		return -1
	}
	return 1
}

func refuseBuiltIn(profile *row) *reply {
	if profile != nil && profile.fields.flag("system") {
		return coded(http.StatusBadRequest, "system_profile_not_mutable")
	}
	return nil
}

func validateRoleProfile(_ *call, before, after *row) *reply {
	if refusal := refuseBuiltIn(before); refusal != nil {
		return refusal
	}
	keys, _ := after.fields["permissions"].([]any)
	var unknown []string
	for _, key := range keys {
		if !slices.ContainsFunc(permissionCatalog, func(p permission) bool { return key == p.key }) {
			unknown = append(unknown, fmt.Sprint(key))
		}
	}
	if len(unknown) > 0 {
		return invalidField("permissions", "contains unknown permissions: "+strings.Join(unknown, ", "))
	}
	return nil
}

func (c *call) deleteRoleProfile() *reply {
	removed, refusal := c.remove()
	if refusal != nil {
		return refusal
	}
	c.server.detachProfile(removed.id())
	return jsonReply(http.StatusOK, Object{"status": "deleted"})
}

func (s *Server) seedRoleProfiles() {
	for _, role := range baseRoles {
		s.Insert(RoleProfiles, Object{
			"name": capitalized(role), "description": "Built in for the " + role + " role.",
			"permissions": permissionsOfRole(role), "system": true, "system_name": role,
		})
	}
}
