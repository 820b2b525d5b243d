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
	c.Diags.AddError("Cannot tell whether "+question, err.Error()+"\n\nA replacement destroys the old assignment first, so it is not planned unchecked. "+
		"Nothing was changed. Plan again once this can be read. To go on without the check, destroy the assignment first, with `terraform destroy -target`.")
}

// refuseUnknown stops a replacement that cannot be checked yet: Terraform plans it again only after the destroy.
func refuseUnknown(c *lifecycle.Change) {
	for _, argument := range []family.Text{assignmentOf(c.Planned).AgentUID(), assignmentOf(c.Planned).PluginPackageID()} {
		if argument.IsUnknown() {
			c.Diags.AddAttributeError(argument.At(), "Cannot tell whether "+c.Subject(c.Replacement.Prior)+" can be replaced", argument.Name()+
				" is not known until apply, so the assignment would be destroyed before the new one could be checked. Nothing was changed. "+
				"Apply what the value depends on first, with -target, or write the value out.")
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
	if !enrolled && err != nil {
		if c.Replacement != nil {
			refuseUnchecked(c, fmt.Sprintf("agent %q is connected", uid), err)
		}
		return
	}
	status, hint := "not enrolled", " "+agent.Suggest(uid, agents)
	if enrolled {
		status, hint = found.Status().Value(), ""
		if status != string(api.AgentStatusDisconnected) && status != string(api.AgentStatusUnavailable) {
			return
		}
	}
	if c.Replacement == nil {
		c.Diags.AddAttributeWarning(assignment.AgentUID().At(), fmt.Sprintf("Agent %q is %s", uid, status),
			"ServiceRadar assigns plugins only to a connected agent. Check agent_uid, or start the agent before you apply."+hint)
		return
	}
	c.Diags.AddAttributeError(assignment.AgentUID().At(), fmt.Sprintf("Agent %q is %s", uid, status),
		"ServiceRadar assigns plugins only to a connected agent, so this replacement would destroy the assignment and fail to create "+
			"the new one. Nothing was changed. Check agent_uid, or start the agent, and plan again.")
}

// refuseRival stops a replacement whose agent already runs the plugin through another assignment.
func refuseRival(ctx context.Context, c *lifecycle.Change, planned views.PluginPackage) {
	uid := assignmentOf(c.Planned).AgentUID().Canonical()
	if uid.ValueString() == "" || assignmentOf(c.Planned).Enabled().Raw().Equal(types.BoolValue(false)) {
		return
	}
	rivals, err := c.Store.List(ctx, c.Family, family.Record{assignment.AgentUID().Name(): uid})
	if err != nil {
		refuseUnchecked(c, fmt.Sprintf("agent %s already runs %s", uid, planned.PluginID().Value()), err)
	}
	for _, rival := range rivals {
		id := rival.Text(family.ID)
		if id != c.Replacement.Prior.Text(family.ID) && assignmentOf(rival).Enabled().Value() && assignmentOf(rival).PluginID().Value() == planned.PluginID().Value() {
			c.Diags.AddAttributeError(assignment.AgentUID().At(), fmt.Sprintf("Agent %s already runs %s", uid, planned.PluginID().Value()), fmt.Sprintf(
				"This replacement would destroy the assignment and fail to create the new one. Nothing was changed. Disable or destroy assignment %s first.", id))
		}
	}
}
