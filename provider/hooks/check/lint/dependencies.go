package lint

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// RunnerPlugin is the plugin_id of the package that runs probes on an agent.
const RunnerPlugin = "io.serviceradar.declarative-check-runner"

// Dependencies are what a check needs on the server, and the server does not look for when it stores the check.
type Dependencies struct {
	// Probes are the nodes that need an approved package of RunnerPlugin.
	Probes []path.Path
	Agents []AgentReference
}

// AgentReference is an agent_id that is known and is no placeholder.
type AgentReference struct {
	Path path.Path
	UID  string
}

// DependenciesOf lists each agent once, where it is first named.
func DependenciesOf(values family.Record) Dependencies {
	var found Dependencies
	for _, n := range read(values).nodes {
		if n.is(probeKinds...) {
			found.Probes = append(found.Probes, n.config.At())
		}
		agent := n.probe().AgentID()
		if n.VantagePoint().IsKnown() {
			agent = n.VantagePoint().AgentID()
		}
		uid := agent.Text()
		if uid != "" && !placeholderPattern.MatchString(uid) && !slices.ContainsFunc(found.Agents, func(r AgentReference) bool { return r.UID == uid }) {
			found.Agents = append(found.Agents, AgentReference{agent.At(), uid})
		}
	}
	return found
}
