package hooks

import (
	"context"
	"fmt"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// refuseAbsentAgent stops a replacement that would destroy the old assignment and then fail to create the new one.
func refuseAbsentAgent(ctx context.Context, c *lifecycle.Change) {
	uid := assignment.AgentUid.Canonical(c.Planned).ValueString()
	if uid == "" {
		return
	}
	agents, err := remote.Cached(c.Store, "agents", func() ([]api.Agent, error) { return Agents(ctx, c.Store) })
	// Listing agents takes a permission that assigning does not, so a failure must not stop the plan.
	if err != nil {
		return
	}
	status := "not enrolled"
	if i := slices.IndexFunc(agents, func(agent api.Agent) bool { return agent.Uid == uid }); i >= 0 {
		if agents[i].Status != api.AgentStatusDisconnected && agents[i].Status != api.AgentStatusUnavailable {
			return
		}
		status = string(agents[i].Status)
	}
	c.Diags.AddAttributeError(assignment.AgentUid.Path(), fmt.Sprintf("Agent %q is %s", uid, status),
		"ServiceRadar assigns plugins only to a connected agent, so this replacement would destroy the assignment and fail to create "+
			"the new one. Nothing was changed. Check agent_uid, or start the agent, and plan again.")
}
