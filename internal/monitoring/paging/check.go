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
	// IsPaused says that it is disabled, and no draft.
	IsPaused bool
	// Heartbeat is nil for a check that watches no other. LongestGapSeconds is what a heartbeat must allow this one.
	Heartbeat         *graph.Heartbeat
	LongestGapSeconds int64
	// Agents are those that its probes name. IsOnAgent says that one of them gives the verdict, and not the server.
	Agents    []string
	IsOnAgent bool
	// Emits says that a change of verdict writes an event.
	Emits bool
	// TargetKeys has at least one key. Where the targets are not listed, one stands for them all.
	TargetKeys []string
	// Verdicts holds what the graph calls each status that it can give. Without it, each is called by its own name.
	Verdicts map[monitoring.Status][]string
	// PolicyStatuses are those for which its alert_policy asks for an alert.
	PolicyStatuses []monitoring.Status
	// ManagesRules says that the provider writes KeptRules for it, and deletes its others.
	ManagesRules bool
	KeptRules    map[monitoring.Status]Rule
	// IsUndecided says that which rules it keeps is known only after apply.
	IsUndecided bool
}

// NewCheck sums up a check as the server holds it, with no rules of its own.
func NewCheck(check *graph.Check) Check {
	statuses, _ := check.PolicyStatuses()
	agents, _ := check.ProbeAgents()
	return Check{
		ID:             check.ID.Value,
		Slug:           check.Slug.Value,
		Name:           check.Name.Value,
		Enabled:        check.IsEnabled(),
		Emits:          check.Alerting.Emits.Value,
		TargetKeys:     targetKeys(check.Target),
		Verdicts:       check.Verdicts(),
		PolicyStatuses: statuses,

		IsPaused:          check.State.Value == graph.Disabled,
		Heartbeat:         check.Heartbeat(),
		LongestGapSeconds: check.LongestGapSeconds,
		Agents:            agents,
		IsOnAgent:         check.Evaluator == graph.OnAgent,
	}
}

// NewManagedCheck sums up a check of a plan or a state, with the rules that the provider keeps for it.
func NewManagedCheck(check *graph.Check) Check {
	summary := NewCheck(check)
	summary.ManagesRules = check.Alerting.ManagesRules()
	summary.KeptRules = map[monitoring.Status]Rule{}
	for _, status := range check.AlertStatuses() {
		summary.KeptRules[status] = keptRule(check, status)
	}
	return summary
}

// NewPlannedCheck is NewManagedCheck that takes a check to alert on down while it is not known whether it does.
func NewPlannedCheck(check *graph.Check) Check {
	summary := NewManagedCheck(check)
	policy := &check.Alerting
	_, statusesAreKnown := check.PolicyStatuses()
	isSureToKeepNone := policy.Manage.IsKnown() && !policy.Manage.Value || policy.Emits.IsKnown() && !policy.Emits.Value
	if isSureToKeepNone || statusesAreKnown && !policy.Manage.IsUnknown() && !policy.Emits.IsUnknown() {
		return summary
	}
	summary.Emits = true
	summary.ManagesRules = true
	summary.IsUndecided = !policy.OpenOn.IsNull() || policy.Manage.IsUnknown() || policy.Emits.IsUnknown()
	summary.KeptRules[monitoring.Down] = keptRule(check, monitoring.Down)
	return summary
}

// Subject names the check.
func (c Check) Subject() Subject { return Subject{Kind: CheckKind, Key: c.Slug} }

// Watches is the slug of the other check that an enabled heartbeat watches; "" for none, or while it is not known.
func (c Check) Watches() string {
	if !c.Enabled || c.Heartbeat == nil || c.Heartbeat.Check.Value == c.Slug {
		return ""
	}
	return c.Heartbeat.Check.Value
}

func targetKeys(target graph.TargetBinding) []string {
	switch target.Mode {
	case graph.Devices:
		return []string{devicePrefix + "any"}
	case graph.ServiceTargets:
		ids := monitoring.KnownItems(target.TargetIDs)
		if len(ids) == 0 {
			ids = []string{"any"}
		}
		for i, id := range ids {
			ids[i] = ServiceTargetKey(id)
		}
		return ids
	}
	return []string{graph.Singleton}
}

func (c Check) verdictsOf(status monitoring.Status) []string {
	if c.Verdicts == nil {
		return []string{string(status)}
	}
	return c.Verdicts[status]
}

// changesTo lists the ways in which the check can come to a status: from each other one, as its first verdict, under
// each name for it, and for each target.
func (c Check) changesTo(status monitoring.Status) []StatusChange {
	verdicts := c.verdictsOf(status)
	if len(verdicts) == 0 {
		verdicts = []string{string(status)}
	}
	var changes []StatusChange
	for _, verdict := range verdicts {
		first := StatusChange{CheckID: c.ID, Slug: c.Slug, Name: c.Name, TargetKey: c.TargetKeys[0], To: status, Verdict: verdict}
		for _, from := range monitoring.Statuses {
			for _, fromVerdict := range c.verdictsOf(from) {
				if from != status {
					changes = append(changes, first.after(from, fromVerdict))
				}
			}
		}
		changes = append(changes, first)
	}
	for _, key := range c.TargetKeys[1:] {
		change := changes[0]
		change.TargetKey = key
		changes = append(changes, change)
	}
	return changes
}

// wantsAlertOn reports a status of which every case has to raise an alert.
func (c Check) wantsAlertOn(status monitoring.Status) bool {
	return status == monitoring.Down || slices.Contains(c.PolicyStatuses, status)
}
