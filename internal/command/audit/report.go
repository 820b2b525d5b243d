package audit

import (
	"fmt"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// Report is the result, and what -json prints. No list in it is null.
type Report struct {
	Gaps    int      `json:"gaps"`
	Notes   []string `json:"notes"` // what the server lacks or hides, and the agents that nothing watches
	Objects []Object `json:"objects"`
	// DisabledChecks has their names.
	DisabledChecks []string `json:"disabled_checks"`

	// ListsAll has Text and Markdown list what they would only count.
	ListsAll bool `json:"-"`
}

// Object is an enabled check, alert rule, event rule or route, or an open alert that belongs to none.
type Object struct {
	Type     string    `json:"type"`
	ID       string    `json:"id"`
	Name     string    `json:"name"`
	Slug     string    `json:"slug"`    // empty for all but a check
	Address  string    `json:"address"` // empty for an object that no given state holds
	Ignored  Reason    `json:"ignored"` // empty for an object that decides the exit code
	Alerts   []Alert   `json:"alerts"`
	Outages  []Outage  `json:"outages"`
	Findings []Finding `json:"findings"`
	family   *family.Family
}

// Reason says why an object's findings are no gaps.
type Reason string

// The reasons.
const (
	OwnedElsewhere Reason = "owned_elsewhere"
	NotInState     Reason = "not_in_state"
)

// Alert is what one rule raises.
type Alert struct {
	Status   monitoring.Status `json:"status"` // the check's; empty under a rule
	Rule     string            `json:"rule"`
	Severity string            `json:"severity"`
	Unsure   bool              `json:"unsure"` // the alert may reach nobody, by something that only the server or the apply can tell
	Told     []Message         `json:"told"`   // the first round, earliest first
}

// Message is one channel being told.
type Message struct {
	Channel      string `json:"channel"` // empty where the server hides it
	Route        string `json:"route"`
	AfterSeconds int64  `json:"after_seconds"`
	Condition    string `json:"condition"`
	Scheduled    bool   `json:"scheduled"` // the route sends only within a schedule, which the API does not show
	Sure         bool   `json:"sure"`      // false where only the server can tell whether the route gets the alert
}

// Finding is one fault of an object.
type Finding struct {
	Code     string         `json:"code"`
	Level    findings.Level `json:"level"`
	Summary  string         `json:"summary"`
	Detail   string         `json:"detail"`
	Accepted bool           `json:"accepted"`
	Gap      bool           `json:"gap"`
}

func (f Finding) text() string {
	switch {
	case f.Gap:
		return fmt.Sprintf("GAP %s: %s. %s", f.Code, f.Summary, f.Detail)
	case f.Accepted:
		return fmt.Sprintf("accepted %s: %s.", f.Code, f.Summary)
	}
	return fmt.Sprintf("%s %s: %s. %s", f.Level, f.Code, f.Summary, f.Detail)
}

// HasGaps reports whether the audit fails.
func (r Report) HasGaps() bool { return r.Gaps > 0 }

// Text is the report for a terminal.
func (r Report) Text() string { return r.document().text() }

// Markdown is the report for a job summary.
func (r Report) Markdown() string { return r.document().markdown() }

// Summary gives the outcome.
func (r Report) Summary() string {
	if !r.HasGaps() {
		return "No gap.\n"
	}
	return fmt.Sprintf("Gaps: %d. Mend each, or put its code in the object's accepted_findings and give -state.\n", r.Gaps)
}
