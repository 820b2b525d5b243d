package audit

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// PlanReport is what a plan changes, and what -plan -json prints. No list in it is null.
type PlanReport struct {
	Gaps     int           `json:"gaps"` // those that the plan opens
	Notes    []string      `json:"notes"`
	Changes  []Change      `json:"changes"`
	Findings []PlanFinding `json:"findings"` // those that the server does not have today
}

// Named is a check, a rule or a route.
type Named struct {
	Kind    paging.Kind `json:"kind"`
	Name    string      `json:"name"`
	Address string      `json:"address"` // empty for an object that the plan has no block for
}

func (n Named) title() string { return fmt.Sprintf("%s %q", n.Kind, n.Name) }

// Change is a change of who is told of an alert.
type Change struct {
	Named
	When   string `json:"when"`
	Before string `json:"before"`
	After  string `json:"after"`
	Gap    bool   `json:"gap"`
}

// PlanFinding is a finding that the plan brings.
type PlanFinding struct {
	Named
	Finding
}

// HasGaps reports whether the plan opens a gap.
func (r PlanReport) HasGaps() bool { return r.Gaps > 0 }

// Text has a line for each change, and then for each finding.
func (r PlanReport) Text() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	for _, c := range r.Changes {
		_, _ = fmt.Fprintf(table, "%s, when %s:\t%s  ->  %s\n", c.title(), c.When, c.Before, c.After) // a Builder cannot fail
	}
	_ = table.Flush()
	if len(r.Changes) > 0 && len(r.Findings) > 0 {
		text.WriteString("\n")
	}
	for _, f := range r.Findings {
		fmt.Fprintf(&text, "%s: %s\n", f.title(), f.text())
	}
	return text.String()
}

// Markdown is the report for a job summary or a pull request.
func (r PlanReport) Markdown() string {
	var rows [][]string
	for _, c := range r.Changes {
		rows = append(rows, []string{escape(c.title()), escape(c.When), escape(c.Before), strongIf(c.Gap, escape(c.After))})
	}
	var items []string
	for _, f := range r.Findings {
		items = append(items, strongIf(f.Gap, escape(f.title()))+": "+escape(f.text()))
	}
	return paragraphs("## Who is told after this plan", strongIf(r.HasGaps(), r.outcome()),
		table([]string{"Alert of", "When", "Today", "After this plan"}, rows), list(items), list(escapeAll(r.Notes)))
}

func (r PlanReport) outcome() string {
	switch {
	case r.HasGaps():
		return fmt.Sprintf("Gaps that this plan opens: %d.", r.Gaps)
	case len(r.Changes) == 0:
		return "This plan does not change who is told."
	}
	return "This plan opens no gap."
}

// Summary gives the notes and the outcome.
func (r PlanReport) Summary() string {
	outcome := r.outcome()
	if r.HasGaps() {
		outcome += " Mend each, or put its code in the object's accepted_findings."
	}
	return strings.Join(append(slices.Clone(r.Notes), outcome), "\n") + "\n"
}
