package plugin

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/agent"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// refuseUnchecked stops a replacement for which a read that could rule out a loss has failed.
func refuseUnchecked(c *lifecycle.Change, question string, err error) {
	c.Diags.AddError("Cannot tell whether "+question, err.Error()+
		"\n\nA replacement destroys the old assignment first, so it is not planned unchecked. Nothing was changed. "+
		"Plan again once this can be read. To go on without the check, destroy the assignment first, with `terraform destroy -target`.")
}

// refuseUnknown stops a replacement that cannot be checked yet: Terraform plans it again only after the destroy.
func refuseUnknown(c *lifecycle.Change) {
	planned := assignmentOf(c.Planned)
	for _, argument := range []family.Text{planned.AgentUID(), planned.PluginPackageID()} {
		if argument.IsUnknown() {
			c.Diags.AddAttributeError(argument.At(), "Cannot tell whether "+c.Subject(c.Replacement.Prior)+" can be replaced",
				argument.Name()+" is not known until apply, so the assignment would be destroyed before the new one could be checked. "+
					"Nothing was changed. Apply what the value depends on first, with -target, or write the value out.")
		}
	}
}

// validateAgent stops a replacement that would destroy the old assignment and then fail to create the new one. A first
// assignment only gets a warning, since its agent may connect before the apply.
func validateAgent(ctx context.Context, c *lifecycle.Change) {
	uid := assignmentOf(c.Planned).AgentUID().Value()
	if uid == "" {
		return
	}
	agents, err := catalog.AgentsOnce(ctx, c.Store)
	found, enrolled := catalog.FindAgent(agents, uid)
	status := found.Status().Value()
	switch {
	case !enrolled && err != nil:
		if c.Replacement != nil {
			refuseUnchecked(c, fmt.Sprintf("agent %q is connected", uid), err)
		}
	case !enrolled:
		reportAgent(c, uid, "not enrolled", " "+agent.Suggest(uid, agents))
	case status == string(api.AgentStatusDisconnected), status == string(api.AgentStatusUnavailable):
		reportAgent(c, uid, status, "")
	}
}

// reportAgent reports an agent that is not connected.
func reportAgent(c *lifecycle.Change, uid, status, hint string) {
	if c.Replacement == nil {
		c.Diags.AddAttributeWarning(assignment.AgentUID().At(), fmt.Sprintf("Agent %q is %s", uid, status),
			"ServiceRadar assigns plugins only to a connected agent. Check agent_uid, or start the agent before you apply."+hint)
		return
	}
	c.Diags.AddAttributeError(assignment.AgentUID().At(), fmt.Sprintf("Agent %q is %s", uid, status),
		"ServiceRadar assigns plugins only to a connected agent, so this replacement would destroy the assignment and fail to create "+
			"the new one. Nothing was changed. Check agent_uid, or start the agent, and plan again.")
}

// refuseSecondAssignment stops a replacement whose agent already runs the plugin through another assignment.
func refuseSecondAssignment(ctx context.Context, c *lifecycle.Change, planned views.PluginPackage) {
	uid := assignmentOf(c.Planned).AgentUID().Canonical()
	disabled := assignmentOf(c.Planned).Enabled().Raw().Equal(types.BoolValue(false))
	if uid.ValueString() == "" || disabled {
		return
	}
	pluginID := planned.PluginID().Value()
	rows, err := c.Store.List(ctx, c.Family, family.Record{assignment.AgentUID().Name(): uid})
	if err != nil {
		refuseUnchecked(c, fmt.Sprintf("agent %s already runs %s", uid, pluginID), err)
	}
	for _, row := range rows {
		id := row.Text(family.ID)
		other := assignmentOf(row)
		runsPlugin := other.Enabled().Value() && other.PluginID().Value() == pluginID
		if runsPlugin && id != c.Replacement.Prior.Text(family.ID) {
			c.Diags.AddAttributeError(assignment.AgentUID().At(), fmt.Sprintf("Agent %s already runs %s", uid, pluginID),
				fmt.Sprintf("This replacement would destroy the assignment and fail to create the new one. Nothing was changed. "+
					"Disable or destroy assignment %s first.", id))
		}
	}
}
