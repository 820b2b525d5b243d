package contractcheck

import (
	"fmt"
	"slices"
)

// Kind sorts the findings.
type Kind int

// The kinds, in the order of the report. The first two fail the check.
const (
	Mismatch  Kind = iota // the provider can fail on it
	Unread                // a route that every server has gave no answer to check
	Drift                 // the provider tolerates it, and the contract could learn it
	Unchecked             // nothing to look at
	Checked
)

var headings = []string{"Mismatches", "Could not be read", "Differences that the provider tolerates", "Not checked", "Checked"}

// Finding is one line of the report.
type Finding struct {
	Kind        Kind
	Place, Text string
}

// Report is the outcome of a check.
type Report struct {
	Endpoint string
	Findings []Finding
}

func (r *Report) add(kind Kind, place, format string, arguments ...any) {
	if finding := (Finding{kind, place, fmt.Sprintf(format, arguments...)}); !slices.Contains(r.Findings, finding) {
		r.Findings = append(r.Findings, finding)
	}
}

func (r *Report) has(kind Kind) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Kind == kind })
}

// Failed reports whether the server differs from the contract in a way that matters, or kept that from being known.
func (r *Report) Failed() bool { return r.has(Mismatch) || r.has(Unread) }

// Markdown is the report for a terminal or a job's summary.
func (r *Report) Markdown() string {
	verdict := "The server matches the contract, as far as it was checked."
	if r.has(Mismatch) {
		verdict = "**The server does not match the contract.**"
	} else if r.has(Unread) {
		verdict = "**The check is incomplete.**"
	}
	text := fmt.Sprintf("## Contract check of %s\n\n%s\n", r.Endpoint, verdict)
	for kind, heading := range headings {
		if r.has(Kind(kind)) {
			text += "\n### " + heading + "\n\n"
		}
		for _, finding := range r.Findings {
			if finding.Kind == Kind(kind) {
				text += fmt.Sprintf("- `%s`: %s\n", finding.Place, finding.Text)
			}
		}
	}
	return text
}
