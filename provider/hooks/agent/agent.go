// Package agent checks the agent IDs that objects of any family name.
package agent

import (
	"context"
	"fmt"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/accepted"
)

// WarnUnlessEnrolled warns unless an agent is enrolled. It passes over "", which is how an unknown value reads.
// Call it only for a value that the plan sets, so that a plan without changes lists nothing.
func WarnUnlessEnrolled(ctx context.Context, c *lifecycle.Change, at path.Path, uid string) {
	// Terraform plans each object again during the apply. The plan has warned already, so a write stays one request.
	if uid == "" || c.Store.HasWritten() {
		return
	}
	agents, err := catalog.AgentsOnce(ctx, c.Store)
	if err != nil || slices.ContainsFunc(agents, func(agent api.Agent) bool { return agent.Uid == uid }) {
		return
	}
	detail := "ServiceRadar accepts any agent ID, and does nothing for this one until an agent enrolls under it. " + Suggest(uid, agents)
	if c.Planned.Has(codec.AcceptedFindingsArgument) {
		accepted.Warn(c, findings.Finding{Code: findings.UnknownAgent, Path: codec.MonitoringPath(at), Summary: fmt.Sprintf("Agent %q is not enrolled", uid), Detail: detail})
	} else {
		c.Diags.AddAttributeWarning(at, fmt.Sprintf("Agent %q of %s is not enrolled", uid, c.Subject(c.Planned)), detail)
	}
}

// Suggest says which of the enrolled agents an unknown ID may have meant.
func Suggest(uid string, agents []api.Agent) string {
	if len(agents) == 0 {
		return "No agent is enrolled yet."
	}
	uids := make([]string, len(agents))
	for i, agent := range agents {
		if uids[i] = agent.Uid; agent.Name.GetOrEmpty() == uid {
			return fmt.Sprintf("That is the name of an agent: write its ID, %q.", agent.Uid)
		}
	}
	return fmt.Sprintf("The nearest enrolled agent is %q; the serviceradar_agents data source lists them all.", spelling.Nearest(uid, uids, 1)[0])
}
