package audit

import (
	"fmt"
	"maps"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// unwatchedAgents has a note for each agent that runs checks, and whose death no heartbeat would tell of.
func unwatchedAgents(checks map[string]paging.Check) []string {
	isWatched := map[string]bool{}
	runs := map[string]int{}
	for _, check := range checks {
		// The server goes on giving results for a check that it evaluates itself.
		if watched := checks[check.Watches()]; watched.Enabled && watched.IsOnAgent && len(watched.Agents) == 1 {
			isWatched[watched.Agents[0]] = true
		}
		if check.Enabled {
			for _, agent := range check.Agents {
				runs[agent]++
			}
		}
	}
	var notes []string
	for _, agent := range slices.Sorted(maps.Keys(runs)) {
		if !isWatched[agent] {
			notes = append(notes, fmt.Sprintf("No heartbeat watches agent %q, which runs %d of the checks. If it dies, nothing alerts.", agent, runs[agent]))
		}
	}
	return notes
}
