package emulator

import (
	"cmp"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// conditionsOf tells the evaluator what a probe, or one step of a journey, met.
func conditionsOf(signal Object) graph.Conditions {
	number := func(field string) *float64 {
		if value, found := signal[field].(float64); found {
			return &value
		}
		return nil
	}
	met := graph.Conditions{
		StatusCode: number("status_code"), LatencyMs: number("latency_ms"), DaysRemaining: number("leaf_days_remaining"), Rcode: number("rcode"),
		Body: new(signal.Text("body")), Fields: signal.only([]string{"not_after", "subject_cn", "issuer_cn"}),
	}
	met.Headers, _ = signal["headers"].(map[string]string)
	if answers, isLookup := signal["answers"].([]string); isLookup {
		met.Answers = append([]string{}, answers...) // to the evaluator, nil is a sound target's
	}
	steps, _ := signal["steps"].([]Object)
	for _, step := range steps {
		met.Steps = append(met.Steps, conditionsOf(step))
	}
	if signal.Text("failure_reason") == timedOut {
		met.Failure = graph.Timeout
	} else if signal.flag("probe_failed") && len(steps) == 0 {
		met.Failure = graph.Refused
	}
	return met
}

// snapshotOf is what a result keeps of a probe. It leaves out bodies and headers, which the runner cuts short and masks.
func snapshotOf(signal Object) Object {
	kept, status := signal.with(nil), monitoring.Healthy
	for _, field := range []string{"body", "headers", "steps"} {
		delete(kept, field)
	}
	if signal["failure_reason"] != nil {
		status = monitoring.Down
	}
	return Object{"status": status, "summary": cmp.Or(signal.Text("failure_reason"), "the target answered"), "signal": kept}
}
