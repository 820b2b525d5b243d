// Package agent checks the agent IDs that objects of any family name.
package agent

import (
	"context"
	"fmt"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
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
	_, enrolled := catalog.FindAgent(agents, uid)
	if err != nil || enrolled {
		return
	}
	unknown := findings.OfUnknownAgent(monitoring.Derived(codec.MonitoringPath(at), uid), Suggest(uid, agents))
	if c.Planned.Has(codec.AcceptedFindingsArgument) {
		accepted.Warn(c, unknown)
	} else {
		c.Diags.AddAttributeWarning(at, fmt.Sprintf("Agent %q of %s is not enrolled", uid, c.Subject(c.Planned)), unknown.Detail)
	}
}

// Suggest says which of the enrolled agents an unknown ID may have meant.
func Suggest(uid string, agents []views.Agent) string {
	if len(agents) == 0 {
		return "No agent is enrolled yet."
	}
	uids := make([]string, len(agents))
	for i, agent := range agents {
		uids[i] = agent.UID().Value()
		if agent.Name().Value() == uid {
			return fmt.Sprintf("That is the name of an agent: write its ID, %q.", uids[i])
		}
	}
	return fmt.Sprintf("The nearest enrolled agent is %q; the serviceradar_agents data source lists them all.", spelling.Nearest(uid, uids, 1)[0])
}
