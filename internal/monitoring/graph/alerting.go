package graph

import (
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// Alerting says which alert rules a check keeps.
type Alerting struct {
	// Policy is the place of alert_policy.
	Policy   monitoring.Place
	Emits    monitoring.Bool // whether a change of verdict writes an event
	OpenOn   monitoring.List[monitoring.Text]
	Manage   monitoring.Bool
	Labels   monitoring.Map[monitoring.Text]
	Severity monitoring.Text
	Runbook  monitoring.Text

	Priority, Threshold, WindowSeconds, CooldownSeconds, RenotifySeconds Bounded
}

// Bounded is a number that the check stores as it is written, and that its alert rule gets within limits.
type Bounded struct {
	monitoring.Int
	Least, Most int64
}

// Clamped is the number that the rule gets.
func (b Bounded) Clamped() int64 { return min(max(b.Value, b.Least), b.Most) }

// BucketSeconds is the bucket of a check's rules, of which their window must be a multiple.
const BucketSeconds = 60

const daySeconds = 86400

// SetNumbers gives the policy its numbers, each with the server's limits.
func (a *Alerting) SetNumbers(priority, threshold, window, cooldown, renotify monitoring.Int) {
	a.Priority = Bounded{Int: priority, Least: 1, Most: 100}
	a.Threshold = Bounded{Int: threshold, Least: 1, Most: 1000}
	a.WindowSeconds = Bounded{Int: window, Least: BucketSeconds, Most: daySeconds}
	a.CooldownSeconds = Bounded{Int: cooldown, Most: daySeconds}
	a.RenotifySeconds = Bounded{Int: renotify, Most: 7 * daySeconds}
}

// Numbers lists the policy's numbers.
func (a *Alerting) Numbers() []Bounded {
	return []Bounded{a.Priority, a.Threshold, a.WindowSeconds, a.CooldownSeconds, a.RenotifySeconds}
}

// ManagesRules reports whether the provider writes the check's rules. It is false while that is not known.
func (a *Alerting) ManagesRules() bool { return a.Manage.IsNull() || a.Manage.Value }

// DefaultStatuses are those that open an alert when the policy names none. Whoever writes a limit wants to hear of it.
func (c *Check) DefaultStatuses() (statuses []monitoring.Status, known bool) {
	switch c.degradedLimit() {
	case monitoring.Present:
		return []monitoring.Status{monitoring.Down, monitoring.Degraded}, true
	case monitoring.Pending:
		return nil, false
	}
	return []monitoring.Status{monitoring.Down}, true
}

// degradedLimit says whether the configuration writes something that makes the check degraded.
func (c *Check) degradedLimit() monitoring.Presence {
	if c.Shorthand != nil {
		return c.Shorthand.Warn.Presence
	}
	mayHaveOne := !c.KindsAreKnown() && !c.Nodes.IsNull()
	for _, n := range c.Nodes.Items {
		if n.Warn.IsKnown() {
			return monitoring.Present
		}
		mayHaveOne = mayHaveOne || n.Warn.IsUnknown() || n.Rows.IsUnknown()
		for _, row := range n.Rows.Items {
			if row.Status.Value == monitoring.Degraded {
				return monitoring.Present
			}
			mayHaveOne = mayHaveOne || row.Status.IsUnknown()
		}
	}
	if mayHaveOne {
		return monitoring.Pending
	}
	return monitoring.Absent
}

// PolicyStatuses are those that the policy names, or else the default ones.
func (c *Check) PolicyStatuses() (statuses []monitoring.Status, known bool) {
	if c.Alerting.OpenOn.IsNull() {
		return c.DefaultStatuses()
	}
	for _, status := range monitoring.KnownItems(c.Alerting.OpenOn) {
		statuses = append(statuses, monitoring.Status(status))
	}
	return statuses, monitoring.IsFullyKnown(c.Alerting.OpenOn)
}

// RuleStatuses are all that a check can keep a rule for, in the order in which its rules are written.
var RuleStatuses = []monitoring.Status{monitoring.Down, monitoring.Degraded, monitoring.Unknown, monitoring.Healthy}

// AlertStatuses returns the statuses for which the check keeps a rule.
func (c *Check) AlertStatuses() []monitoring.Status {
	if !c.Alerting.ManagesRules() || !c.Alerting.Emits.Value {
		return nil
	}
	asked, _ := c.PolicyStatuses()
	return slices.DeleteFunc(slices.Clone(RuleStatuses), func(status monitoring.Status) bool { return !slices.Contains(asked, status) })
}
