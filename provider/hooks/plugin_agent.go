package hooks

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

const agentUID = "agent_uid"

// refuseAbsentAgent stops a replacement that would destroy the old assignment and then fail to create the new one.
func refuseAbsentAgent(ctx context.Context, store *remote.Store, planned family.Record) (diags diag.Diagnostics) {
	uid := families.PluginAssignment.SendableText(planned, agentUID)
	if uid == "" {
		return nil
	}
	agents, err := remote.Cached(store, "agents", func() ([]api.Agent, error) { return store.Agents(ctx) })
	// Listing agents takes a permission that assigning does not, so a failure must not stop the plan.
	if err != nil {
		return nil
	}
	status := "not enrolled"
	if i := slices.IndexFunc(agents, func(agent api.Agent) bool { return agent.Uid == uid }); i >= 0 {
		if agents[i].Status != api.AgentStatusDisconnected && agents[i].Status != api.AgentStatusUnavailable {
			return nil
		}
		status = string(agents[i].Status)
	}
	diags.AddAttributeError(path.Root(agentUID), fmt.Sprintf("Agent %q is %s", uid, status),
		"ServiceRadar assigns plugins only to a connected agent, so this replacement would destroy the assignment and fail to create "+
			"the new one. Nothing was changed. Check agent_uid, or start the agent, and plan again.")
	return diags
}
