package graph

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// WhyUnreachable says why nothing can reach one of a threshold's conditions; "" when something can.
func (c *Check) WhyUnreachable(n *Node, condition Condition) string {
	r := &run{Check: c, assumed: newAssumptions(), onAgent: c.Evaluator == OnAgent}
	source := r.parent(n)
	reached := r.valuesThatReach(condition, math.MaxInt32)
	if source == nil || len(reached) == 0 {
		return ""
	}
	isNotCritical := func(x float64) bool {
		isCritical, _ := r.holds(n.Crit, x)
		return !isCritical
	}
	if condition.Status == monitoring.Degraded && !slices.ContainsFunc(reached, isNotCritical) {
		return "Whatever reaches it has passed the critical limit, so the check is never degraded. Swap the two."
	}
	if n.countsRowsOf(source) && len(r.valuesThatReach(condition, float64(source.rowLimit()))) == 0 {
		return fmt.Sprintf("The query fetches at most %d rows, and counts no more. Raise its limit, to 1000 at most.", source.rowLimit())
	}
	hasTimeout := source.IsProbe() && source.TimeoutMs.IsKnown()
	if hasTimeout && n.readsLatencyOf(source) && len(r.valuesThatReach(condition, c.Timeout(source))) == 0 {
		return "The probe times out sooner. Raise its timeout_ms, or lower the limit."
	}
	return ""
}

// IsOnlyWayDown reports that nothing makes the check down, and that reaching one of a threshold's conditions would.
func (c *Check) IsOnlyWayDown(n *Node, condition Condition) bool {
	if len(c.NodesOf(VantagePoint, DeviceMetadata))+len(c.Probes()) > 0 { // these can fail in ways that no search tries
		return false
	}
	isNeverDown := func(given map[*Node]result) bool {
		assumed := newAssumptions()
		isUp := func() bool {
			r := c.newRun(Situation{}, assumed)
			maps.Copy(r.results, given)
			return r.verdict().Status != monitoring.Down
		}
		return isUp() && assumed.tryAll(isAboutAnything, isUp)
	}
	return isNeverDown(nil) && !isNeverDown(map[*Node]result{n: thresholdResult(n, condition.Status)})
}

// valuesThatReach tries the numbers around a condition's own, up to a ceiling. It has none for a condition on text.
func (r *run) valuesThatReach(condition Condition, ceiling float64) []float64 {
	bound, isNumber := numberOf(r.filled(condition.Operand.Value))
	if !isNumber {
		return nil
	}
	return slices.DeleteFunc([]float64{bound, bound + rounding, bound - rounding, ceiling, 0}, func(x float64) bool {
		holds, _ := r.holds(condition, x)
		return !holds || x > ceiling
	})
}

// countsRowsOf reports a threshold that compares how many rows a query found.
func (t Threshold) countsRowsOf(source *Node) bool {
	field := t.ComparedField()
	valueIsCount := field == "value" && source.ResultMode != "first_row"
	return source.Kind == SRQLQuery && (field == "count" || field == "row_count" || valueIsCount)
}
