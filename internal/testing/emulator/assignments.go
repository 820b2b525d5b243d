package emulator

import (
	"net/http"
	"reflect"
	"strings"
)

func assignmentFamily() *family {
	return &family{
		dialect:  framework,
		order:    newestFirst,
		hidden:   []string{"source"},
		validate: validateAssignment,
		complete: func(s *Server, before, after *row) { s.applyPackage(before, after) },
		guard: func(_ *call, stored *row) *reply {
			if ownedByPolicy(stored) {
				return invalidField("source", "an assignment that a policy owns cannot be deleted")
			}
			return nil
		},
		absent: func(c *call) *reply {
			if !isUUID(c.id) {
				return invalidField("id", "is invalid")
			}
			return plainRefusal(http.StatusNotFound)
		},
	}
}

func ownedByPolicy(assignment *row) bool {
	return assignment.fields.Text("source") == "policy"
}

func validateAssignment(c *call, before, after *row) *reply {
	if before == nil {
		agent := c.server.table(Agents).rows[after.fields.Text("agent_uid")]
		if agent == nil || agent.fields.Text("status") != "connected" {
			return invalidField("agent_uid", "the agent has no live authenticated control session")
		}
		if agent.fields.integer("control_sessions") > 1 {
			return invalidField("agent_uid", "the agent is connected in several partitions")
		}
	}
	switch assigned := c.server.packageOf(after); {
	case assigned == nil:
		return invalidField("plugin_package_id", "plugin package not found")
	case assigned.fields.Text("status") != "approved":
		return invalidField("plugin_package_id", "plugin package must be approved")
	}
	if problems := c.server.applyPackage(before, after); len(problems) > 0 {
		return invalidField("params", strings.Join(problems, "; "))
	}
	return c.refuseRival(before, after)
}

func (c *call) refuseRival(before, after *row) *reply {
	rivals := filter{"agent_uid": {after.fields.Text("agent_uid")}, "plugin_id": {after.fields.Text("plugin_id")}}
	for _, rival := range c.matching(rivals, len(c.table.sorted)) {
		samePackage := rival.fields.Text("plugin_package_id") == after.fields.Text("plugin_package_id")
		switch {
		case before == nil && samePackage && ownedByPolicy(rival):
			return invalidField("plugin_package_id", "a policy already assigns this package to the agent")
		case rival != before && rival.fields.flag("enabled") && after.fields.flag("enabled"):
			return invalidField("plugin_package_id", "this plugin is already enabled for the agent")
		}
	}
	return nil
}

func (s *Server) packageOf(assignment *row) *row {
	return s.table(PluginPackages).rows[assignment.fields.Text("plugin_package_id")]
}

// applyPackage fills in what an unstored assignment takes from its package, and returns what is wrong with its params.
func (s *Server) applyPackage(before, after *row) []string {
	assigned := s.packageOf(after)
	if assigned == nil {
		return nil
	}
	after.fields["plugin_id"] = assigned.fields["plugin_id"]
	if before != nil && reflect.DeepEqual(before.fields["params"], after.fields["params"]) {
		return nil
	}
	if s.options.NormalizesParams {
		after.fields["params"] = normalized(assigned.fields.child("config_schema"), map[string]any(after.fields.child("params")))
	}
	return settleParams(assigned.fields.child("config_schema"), before, after)
}
