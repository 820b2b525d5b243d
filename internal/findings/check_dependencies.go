package findings

import (
	"fmt"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

// OfMissingRunner is the finding of a check that has probes, on a server that has no approved package of the runner.
func OfMissingRunner(c *graph.Check) Finding {
	return Finding{
		Code:    NoRunner,
		Path:    c.Probes()[0].Config,
		Summary: "The check runner is not approved",
		Detail: "Agents run probes through the plugin " + graph.RunnerPlugin + ", and the server has no approved package of it. " +
			"ServiceRadar accepts the check, and never runs its probes. Import and approve the package in ServiceRadar.",
	}
}

// OfUnknownAgent is the finding of an agent ID that is not enrolled. suggestion says which may have been meant.
func OfUnknownAgent(agent monitoring.Text, suggestion string) Finding {
	return Finding{
		Code:    UnknownAgent,
		Path:    agent.At,
		Summary: fmt.Sprintf("Agent %q is not enrolled", agent.Value),
		Detail:  "ServiceRadar accepts any agent ID, and does nothing for this one until an agent enrolls under it. " + suggestion,
	}
}
