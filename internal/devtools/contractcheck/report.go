package contractcheck

import (
	"fmt"
	"slices"
)

// Kind sorts the findings.
type Kind int

// The kinds, in the order of the report. The first two fail the check.
const (
	Mismatch          Kind = iota // the provider can fail on it, or the contract says what upstream contradicts
	Unread                        // a route that every server has gave no answer to check
	Drift                         // the provider tolerates it, and the contract could learn it
	Obsolete                      // a known disagreement that the document no longer has
	Unmapped                      // an operation that the contract lacks, in a collection that it has
	UnmappedElsewhere             // an operation of a collection that the contract lacks
	Known                         // a known disagreement
	Undocumented                  // an operation of the contract that the document need not have
	Unchecked                     // nothing to look at
	Checked
)

// Finding is one line of the report. That of a whole operation has its path as Place and its method as Text.
type Finding struct {
	Kind        Kind
	Place, Text string
	// Reason is why a known disagreement passes.
	Reason string
}

// line is the finding as the file of known disagreements names it.
func (f Finding) line() string { return f.Place + ": " + f.Text }

// Report is the outcome of a check.
type Report struct {
	// Subject is the server's endpoint or, when Offline, the document's name.
	Subject  string
	Offline  bool
	Findings []Finding
	// excusable holds the lines of the mismatches that are a document's, and not an answer's.
	excusable []string
}

func (r *Report) add(kind Kind, place, format string, arguments ...any) {
	finding := Finding{Kind: kind, Place: place, Text: fmt.Sprintf(format, arguments...)}
	if !slices.Contains(r.Findings, finding) {
		r.Findings = append(r.Findings, finding)
	}
}

func (r *Report) of(kind Kind) []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Kind != kind })
}

func (r *Report) has(kind Kind) bool { return len(r.of(kind)) > 0 }

// Failed reports whether the subject differs from the contract in a way that matters, or kept that from being known.
func (r *Report) Failed() bool { return r.has(Mismatch) || r.has(Unread) }
