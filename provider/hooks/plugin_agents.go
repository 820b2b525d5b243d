package hooks

import (
	"context"
	"fmt"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// checkAgent stops a replacement that would destroy the old assignment and then fail to create the new one. A first
// assignment only gets a warning, since its agent may connect before the apply.
func checkAgent(ctx context.Context, c *lifecycle.Change) {
	uid := assignment.AgentUid.Canonical(c.Planned).ValueString()
	if uid == "" {
		return
	}
	agents, listed := enrolledAgents(ctx, c.Store)
	if !listed {
		return
	}
	status, hint := "not enrolled", " "+nearestAgent(uid, agents)
	if i := slices.IndexFunc(agents, func(agent api.Agent) bool { return agent.Uid == uid }); i >= 0 {
		if agents[i].Status != api.AgentStatusDisconnected && agents[i].Status != api.AgentStatusUnavailable {
			return
		}
		status, hint = string(agents[i].Status), ""
	}
	if c.Replacement == nil {
		c.Diags.AddAttributeWarning(assignment.AgentUid.Path(), fmt.Sprintf("Agent %q is %s", uid, status),
			"ServiceRadar assigns plugins only to a connected agent. Check agent_uid, or start the agent before you apply."+hint)
		return
	}
	c.Diags.AddAttributeError(assignment.AgentUid.Path(), fmt.Sprintf("Agent %q is %s", uid, status),
		"ServiceRadar assigns plugins only to a connected agent, so this replacement would destroy the assignment and fail to create "+
			"the new one. Nothing was changed. Check agent_uid, or start the agent, and plan again.")
}

// refuseRival stops a replacement whose agent already runs the plugin through another assignment.
func refuseRival(ctx context.Context, c *lifecycle.Change, planned api.PluginPackage) {
	uid := assignment.AgentUid.Canonical(c.Planned)
	if uid.ValueString() == "" || !assignment.Enabled.In(c.Planned).ValueBool() {
		return
	}
	rivals, err := c.Store.List(ctx, c.Family, family.Record{assignment.AgentUid.Name(): uid})
	if err != nil {
		return // without the list, no failure is sure
	}
	for _, rival := range rivals {
		id := rival.Text(family.ID)
		if id != c.Replacement.Prior.Text(family.ID) && assignment.Enabled.In(rival).ValueBool() && assignment.PluginId.In(rival).ValueString() == planned.PluginId {
			c.Diags.AddAttributeError(assignment.AgentUid.Path(), fmt.Sprintf("Agent %s already runs %s", uid, planned.PluginId), fmt.Sprintf(
				"This replacement would destroy the assignment and fail to create the new one. Nothing was changed. Disable or destroy assignment %s first.", id))
		}
	}
}
