package graph

import (
	"cmp"
	"maps"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

func (r *run) threshold(n *Node) result {
	in := r.result(r.parent(n))
	failsClosed, _ := r.field(in.signal, n.FailClosed.Value)
	probeHasFailed := in.status == monitoring.Down && in.signal[probeFailed] == true
	if textOf(failsClosed) == "true" || r.onAgent && probeHasFailed {
		return thresholdResult(n, monitoring.Down)
	}
	field := cmp.Or(textOf(r.filled(n.Field.Value)), "value")
	observed, found := r.field(in.signal, field)
	if !found && (!r.onAgent || field == "value") {
		observed = force(in.value)
		found = textOf(observed) != ""
	}
	_, isNumber := numberOf(observed)
	needsNumber := r.onAgent && len(n.Conditions()) == 0
	if !found || needsNumber && !isNumber {
		return thresholdResult(n, monitoring.Unknown)
	}
	status, tier := r.compare(n, observed)
	out := thresholdResult(n, status)
	if status != monitoring.Unknown {
		out.value = observed
		maps.Copy(out.signal, monitoring.Object{"field": field, "actual": observed, "matched_tier": tier})
	}
	return out
}

func (r *run) compare(n *Node, observed value) (status monitoring.Status, tier string) {
	isCritical, critIsSure := r.holds(n.Crit, observed)
	isWarning, warnIsSure := r.holds(n.Warn, observed)
	switch {
	case isCritical:
		return monitoring.Down, "crit"
	case !r.onAgent && (!critIsSure || !warnIsSure):
		return monitoring.Unknown, ""
	case isWarning:
		return monitoring.Degraded, "warn"
	}
	return monitoring.Healthy, "pass"
}

func thresholdResult(n *Node, status monitoring.Status) result {
	verdict := cmp.Or(n.Verdicts[status], string(status))
	signal := monitoring.Object{"passed": status == monitoring.Healthy, "verdict": verdict}
	return result{status: status, verdict: verdict, value: verdict, signal: signal}
}

// holds is not sure where the two sides do not suit the operator, which the server takes for an error.
func (r *run) holds(condition Condition, observed value) (holds, sure bool) {
	operator := condition.Operator()
	if operator.compare == nil {
		return false, condition.IsNull()
	}
	operand := r.filled(condition.Operand.Value)
	if list, isList := operand.([]value); isList && operator.Takes == ListOperand {
		operand = r.assumed.textSet(list)
	}
	holds, sure = operator.compare(observed, operand, r.onAgent)
	return holds && (!operator.ServerOnly || !r.onAgent), sure
}
