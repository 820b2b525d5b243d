// Package contractdiff compares the working tree with a git ref: the API contract, and what Terraform users see.
package contractdiff

import "fmt"

// Verdict says what a change means for those who upgrade.
type Verdict int

// The verdicts.
const (
	Break      Verdict = iota
	Forbidden          // a break that no reason excuses, since users could not open their state
	Intended           // a break whose reason is on record
	Compatible         // an addition, or a change that whatever worked survives
)

// Change is one difference from the base.
type Change struct {
	Verdict Verdict
	Subject string // a type, an attribute, or the contract's operations
	Text    string
	Reason  string // of an intended break
}

// String is how the file of intended breaks names the change.
func (c Change) String() string { return c.Subject + ": " + c.Text }

type changes []Change

func (c *changes) add(verdict Verdict, subject, format string, arguments ...any) {
	*c = append(*c, Change{Verdict: verdict, Subject: subject, Text: fmt.Sprintf(format, arguments...)})
}

func breaksIf(condition bool) Verdict {
	if condition {
		return Break
	}
	return Compatible
}
