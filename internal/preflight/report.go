package preflight

import (
	"fmt"
	"strings"
)

// Status is the result of a step.
type Status string

// The statuses.
const (
	OK      Status = "ok"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Finding is one step's result.
type Finding struct {
	Step   string `json:"step"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"` // only for the first that failed
}

// Report has a finding for every step.
type Report struct {
	OK       bool      `json:"ok"`
	Endpoint string    `json:"endpoint"`
	Findings []Finding `json:"findings"`

	permanent bool // something failed that waiting cannot cure
}

func (r *Report) add(step string, status Status, format string, args ...any) {
	r.Findings = append(r.Findings, Finding{Step: step, Status: status, Detail: fmt.Sprintf(format, args...)})
}

// fail adds a step that failed. retryable says that waiting may cure it.
func (r *Report) fail(step, detail, remedy string, retryable bool) {
	finding := Finding{Step: step, Status: Failed, Detail: detail}
	if r.OK {
		finding.Remedy = remedy
	}
	r.Findings = append(r.Findings, finding)
	r.OK = false
	if !retryable {
		r.permanent = true
	}
}

// finish marks the steps that were never reached.
func (r *Report) finish() Report {
	for _, step := range steps()[len(r.Findings):] {
		r.add(step, Skipped, "not reached")
	}
	return *r
}

// FirstFailure is the zero Finding when nothing failed.
func (r Report) FirstFailure() Finding {
	for _, finding := range r.Findings {
		if finding.Status == Failed {
			return finding
		}
	}
	return Finding{}
}

// String has a line for each step, and then the remedy.
func (r Report) String() string {
	var text strings.Builder
	for _, finding := range r.Findings {
		fmt.Fprintf(&text, "%-8s %-27s %s\n", finding.Status, finding.Step, finding.Detail)
	}
	if remedy := r.FirstFailure().Remedy; remedy != "" {
		fmt.Fprintf(&text, "\nRemedy: %s\n", remedy)
	}
	return text.String()
}
