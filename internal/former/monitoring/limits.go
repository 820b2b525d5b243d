package monitoring

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Unreachable says why nothing can reach one of a threshold's limits, which may be nil; "" when something can.
func (c *Check) Unreachable(n *Node, limit *Condition) string {
	if limit == nil {
		return ""
	}
	r := &run{Check: c, onAgent: c.OnAgent()}
	bound, isNumber := number(r.filled(limit.Value))
	// holdsUpTo tries the values around the limit, of those that do not pass a ceiling.
	holdsUpTo := func(ceiling float64, also func(float64) bool) bool {
		return slices.ContainsFunc([]float64{bound, bound + 1e-6, bound - 1e-6, ceiling, 0}, func(x float64) bool {
			holds, _ := r.holds(limit, x)
			return holds && x <= ceiling && also(x)
		})
	}
	whatever := func(float64) bool { return true }
	switch parent := r.parent(n); {
	case !isNumber || parent == nil || !holdsUpTo(math.MaxInt32, whatever):
	case limit == n.Warn && !holdsUpTo(math.MaxInt32, func(x float64) bool { crit, _ := r.holds(n.Crit, x); return !crit }):
		return "Whatever reaches it has passed the critical limit, so the check is never degraded. Swap the two."
	case parent.Kind == SRQLQuery && (n.Field == "count" || n.Field == "row_count" || cmp.Or(n.Field, "value") == "value" && parent.ResultMode != "first_row"):
		if rows := cmp.Or(parent.Limit, DefaultLimit); !holdsUpTo(float64(rows), whatever) {
			return fmt.Sprintf("The query fetches at most %d rows, and counts no more. Raise its limit, to 1000 at most.", rows)
		}
	case parent.Kind.IsProbe() && n.ReadsLatency(parent) && parent.TimeoutMs != nil && !holdsUpTo(c.Timeout(parent), whatever):
		return "The probe times out sooner. Raise its timeout_ms, or lower the limit."
	}
	return ""
}
