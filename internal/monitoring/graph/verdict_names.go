package graph

import (
	"cmp"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// Verdicts lists, for each status that the check can report, what it may call it. It is nil while the graph is not known.
func (c *Check) Verdicts() map[monitoring.Status][]string {
	outputs := c.NodesOf(AlertOutput)
	if !c.IsWired || len(outputs) == 0 {
		return nil
	}
	names := map[monitoring.Status][]string{}
	for _, status := range monitoring.Statuses {
		for _, output := range outputs {
			for _, edge := range output.In {
				for _, verdict := range edge.From.verdictsOf(status) {
					verdict = cmp.Or(output.Verdicts[status], verdict, string(status))
					if !slices.Contains(names[status], verdict) {
						names[status] = append(names[status], verdict)
					}
				}
			}
		}
	}
	return names
}

// verdictsOf lists a node's own names for a status, with "" for the status itself. It has none for one that it never gives.
func (n *Node) verdictsOf(status monitoring.Status) []string {
	if n.Kind != DecisionTable {
		if status == monitoring.Degraded && n.Kind == ThresholdAssert && n.Warn.IsNull() {
			return nil
		}
		return []string{n.Verdicts[status]}
	}
	var verdicts []string
	for _, row := range n.Rows.Items {
		if row.Status.Value == status {
			verdicts = append(verdicts, row.Verdict)
		}
	}
	if status == monitoring.Unknown { // which a table gives when no row matches
		verdicts = append(verdicts, "")
	}
	return verdicts
}
