package monitoring

import (
	"cmp"
	"slices"
	"strings"
)

// DefaultLimit is how many rows a query fetches unless it says otherwise.
const DefaultLimit = 100

// postureFields lists each evaluator's fields, the one that is the node's value first.
var postureFields = map[string]string{
	"storage.entitlement_utilization": "utilization_percent hard_cap_active billable_bytes plan_bytes hard_limit_bytes hosted applied mode",
	"storage.hold_pin_pressure":       "held_share_percent held_bytes budget_bytes active_hold_count projected_cutoff_days retention_starved",
	"storage.archive_credential_and_usage_health": "report_age_hours report_stale credential_failure unhealthy_roles unhealthy_role_count " +
		"archive_required report_expected max_report_age_hours",
	"camera.continuous_recording_silence": "silent_policy_count silent_policy_refs active_continuous_policy_count suspended silence_window_minutes",
}

// Fields lists those of a server signal that a situation can give.
func (n *Node) Fields() []string {
	return strings.Fields(map[Kind]string{
		SRQLQuery: "count row_count", PlatformPosture: postureFields[n.Evaluator], VantagePoint: "value stale reason", DeviceMetadata: "value stale reason",
	}[n.Kind])
}

func (r *run) serverSignal(n *Node) result {
	met := r.situation.of(n)
	if n.Kind == SRQLQuery {
		return r.query(n, met)
	}
	out := result{status: Healthy, signal: map[string]Value{"evaluator": n.Evaluator}}
	for i, name := range n.Fields() {
		if out.signal[name] = r.open(n, name, 0.0); i == 0 {
			out.value = out.signal[name]
		}
	}
	switch given := met.Fields["value"]; {
	case n.Kind == PlatformPosture:
	case n.Kind == VantagePoint && (given != nil || r.Mode == Devices):
		out.value = cmp.Or(text(given), "available")
		out.status = cmp.Or(map[string]Status{"available": Healthy, "blocked": Down}[text(out.value)], Unknown)
	case given == nil: // there is no device, or the server does not tell its resolver the metadata's type
		return result{status: Unknown, value: string(Unknown)}
	}
	out.signal["value"] = out.value
	return out
}

func (r *run) query(n *Node, met Conditions) result {
	limit := float64(cmp.Or(n.Limit, DefaultLimit))
	rows, areGiven := met.Rows.([]Value)
	var given *float64
	for _, count := range []Value{met.Rows, met.Fields["row_count"], met.Fields["count"]} {
		if size, ok := number(count); ok {
			given = &size
		}
	}
	if areGiven {
		given = new(float64(len(rows)))
	}
	count := min(r.measure(n, "count", given, 1, 0, limit, 1.0, 0.0), limit)
	if !areGiven {
		rows = slices.Repeat([]Value{members(func(column string) Value { return r.open(n, "column "+column) })}, int(max(count, 0)))
	}
	first := append(slices.Clone(rows), nil)[0]
	out := result{status: Healthy, value: count, signal: map[string]Value{"count": count, "row_count": count, "rows": rows[:int(max(count, 0))], "first_row": first}}
	if n.ResultMode == "first_row" {
		out.value = first
	}
	out.signal["value"] = out.value
	return out
}
