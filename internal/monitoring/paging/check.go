package paging

import (
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

// Check is what paging needs to know of a check.
type Check struct {
	ID, Slug, Name string
	Enabled        bool
	// Emits says that a change of verdict writes an event.
	Emits bool
	// TargetKey is that of the first target, which stands for them all.
	TargetKey string
	// PolicyStatuses are those for which its alert_policy asks for an alert.
	PolicyStatuses []monitoring.Status
	// KeptRules are those that the provider writes for it. They take the place of the estate's rules of its names.
	KeptRules map[monitoring.Status]Rule
}

// NewCheck sums up a check as the server holds it, with no rules of its own.
func NewCheck(check *graph.Check) Check {
	statuses, _ := check.PolicyStatuses()
	return Check{
		ID:             check.ID.Value,
		Slug:           check.Slug.Value,
		Name:           check.Name.Value,
		Enabled:        check.IsEnabled(),
		Emits:          check.Alerting.Emits.Value,
		TargetKey:      firstTargetKey(check.Target),
		PolicyStatuses: statuses,
	}
}

// NewManagedCheck sums up a check of a plan or a state, with the rules that the provider keeps for it.
func NewManagedCheck(check *graph.Check) Check {
	summary := NewCheck(check)
	summary.KeptRules = map[monitoring.Status]Rule{}
	for _, status := range check.AlertStatuses() {
		summary.KeptRules[status] = keptRule(check, status)
	}
	return summary
}

func firstTargetKey(target graph.TargetBinding) string {
	switch target.Mode {
	case graph.Devices:
		return devicePrefix + "any"
	case graph.ServiceTargets:
		if ids := monitoring.KnownItems(target.TargetIDs); len(ids) > 0 {
			return ServiceTargetKey(ids[0])
		}
		return ServiceTargetKey("any")
	}
	return graph.Singleton
}

// ChangeTo is the check's first target going from healthy to a status.
func (c Check) ChangeTo(status monitoring.Status) StatusChange {
	return StatusChange{
		CheckID: c.ID, Slug: c.Slug, Name: c.Name, TargetKey: c.TargetKey,
		From: monitoring.Healthy, FromVerdict: string(monitoring.Healthy),
		To: status, Verdict: string(status),
	}
}

// overwrites reports a rule that the provider rewrites or deletes when it writes the check's own.
func (c Check) overwrites(ruleName string) bool {
	return len(c.KeptRules) > 0 && slices.Contains(KeptRuleNames(c.Slug), ruleName)
}
