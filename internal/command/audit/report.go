package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// Report is the result, and what -json prints. No list in it is null.
type Report struct {
	Gaps    int      `json:"gaps"`
	Notes   []string `json:"notes"` // what the server lacks or hides
	Objects []Object `json:"objects"`
}

// Object is an enabled check, alert rule, event rule or route.
type Object struct {
	Type     string    `json:"type"`
	ID       string    `json:"id"`
	Name     string    `json:"name"`
	Ignored  Reason    `json:"ignored"` // empty for an object that decides the exit code
	Alerts   []Alert   `json:"alerts"`
	Findings []Finding `json:"findings"`
	noun     string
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

// Text has a paragraph for each object that raises an alert or has a finding.
func (r Report) Text() string {
	var text strings.Builder
	for _, o := range r.Objects {
		if len(o.Alerts) == 0 && len(o.Findings) == 0 {
			continue
		}
		fmt.Fprintf(&text, "%s %q%s\n", o.noun, o.Name, o.Ignored.suffix())
		for _, alert := range o.Alerts {
			for _, m := range alert.Told {
				fmt.Fprintf(&text, "  when %s: %s\n", alert.when(), m.text())
			}
		}
		for _, f := range o.Findings {
			fmt.Fprintf(&text, "  %s\n", f.text())
		}
	}
	return text.String()
}

func (r Reason) suffix() string {
	switch r {
	case OwnedElsewhere:
		return " (the server owns it)"
	case NotInState:
		return " (in no given state)"
	}
	return ""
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

func (m Message) text() string {
	who := "a channel"
	if m.Channel != "" {
		who = strconv.Quote(m.Channel)
	}
	when := "at once"
	if m.AfterSeconds > 0 {
		when = fmt.Sprintf("after %d s", m.AfterSeconds)
		if m.Condition == "if_unacknowledged" {
			when += " unless acknowledged"
		}
	}
	text := fmt.Sprintf("%s is told %s, by route %q", who, when, m.Route)
	if !m.Sure {
		text += ", if that gets the alert"
	}
	if m.Scheduled {
		text += ", within its schedule"
	}
	return text
}

// HasGaps reports whether the audit fails.
func (r Report) HasGaps() bool { return r.Gaps > 0 }

// Markdown is the report for a job summary.
func (r Report) Markdown() string {
	var rows [][]string
	var items []string
	for _, o := range r.Objects {
		title := escape(fmt.Sprintf("%s %q%s", o.noun, o.Name, o.Ignored.suffix()))
		for _, alert := range o.Alerts {
			rows = append(rows, []string{title, escape(alert.when()), escape(audience([]Alert{alert}))})
		}
		for _, f := range o.Findings {
			items = append(items, strongIf(f.Gap, title)+": "+escape(f.text()))
		}
	}
	return paragraphs("## Who is told", strongIf(r.HasGaps(), fmt.Sprintf("Gaps: %d.", r.Gaps)),
		list(items), table([]string{"Alert of", "When", "Told"}, rows), list(escapeAll(r.Notes)))
}

func (a Alert) when() string { return cmp.Or(string(a.Status), "it fires as "+a.Severity) }

// Summary gives the notes and the outcome.
func (r Report) Summary() string {
	outcome := fmt.Sprintf("Gaps: %d. Mend each, or put its code in the object's accepted_findings and give -state.", r.Gaps)
	if r.Gaps == 0 {
		outcome = "No gap."
	}
	return strings.Join(append(slices.Clone(r.Notes), outcome), "\n") + "\n"
}
