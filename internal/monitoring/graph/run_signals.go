package graph

import (
	"cmp"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// defaultRowLimit is how many rows a query fetches unless it says otherwise.
const defaultRowLimit = 100

func (s Signal) rowLimit() int64 { return cmp.Or(s.RowLimit.Value, defaultRowLimit) }

func (r *run) serverSignal(n *Node) result {
	met := r.situation.of(n)
	if n.Kind == SRQLQuery {
		return r.query(n, met)
	}
	out := result{status: monitoring.Healthy, signal: monitoring.Object{"evaluator": n.Posture}}
	for i, name := range n.SituationFields() {
		out.signal[name] = r.anyField(n, name, 0.0)
		if i == 0 {
			out.value = out.signal[name]
		}
	}
	given := met.Fields["value"]
	switch {
	case n.Kind == PlatformPosture:
	case n.Kind == VantagePoint && (given != nil || r.Target.Mode == Devices):
		availability := cmp.Or(textOf(given), "available")
		statuses := map[string]monitoring.Status{"available": monitoring.Healthy, "blocked": monitoring.Down}
		out.value = availability
		out.status = cmp.Or(statuses[availability], monitoring.Unknown)
	case given == nil: // there is no device, or the server does not tell its resolver the metadata's type
		return result{status: monitoring.Unknown, value: string(monitoring.Unknown)}
	}
	out.signal["value"] = out.value
	return out
}

func (r *run) query(n *Node, met Conditions) result {
	limit := float64(n.rowLimit())
	count := r.measure(n, givenCount(met), quantity{name: "count", step: 1, high: limit, usual: []value{1.0, 0.0}})
	count = min(count, limit)
	fetched := int(max(count, 0))
	rows, areGiven := met.Rows.([]value)
	if !areGiven {
		anyRow := members(func(column string) value { return r.anyField(n, "column "+column) })
		rows = slices.Repeat([]value{anyRow}, fetched)
	}
	var first value
	if len(rows) > 0 {
		first = rows[0]
	}
	out := result{status: monitoring.Healthy, value: count}
	if n.ResultMode == "first_row" {
		out.value = first
	}
	out.signal = monitoring.Object{"count": count, "row_count": count, "rows": rows[:fetched], "first_row": first, "value": out.value}
	return out
}

// givenCount is how many rows a situation says that a query finds; nil if it does not say.
func givenCount(met Conditions) *float64 {
	if rows, areGiven := met.Rows.([]value); areGiven {
		return new(float64(len(rows)))
	}
	for _, count := range []value{met.Fields["count"], met.Fields["row_count"], met.Rows} {
		if size, isNumber := numberOf(count); isNumber {
			return &size
		}
	}
	return nil
}
