package contractcheck

import (
	"fmt"
	"strings"
)

// maxListedOperations is how many operations of other collections are listed, before they are only counted.
const maxListedOperations = 30

// sections has the heading of each kind, and the form of its findings.
var sections = []struct {
	heading string
	render  func([]Finding) string
}{
	Mismatch:          {"Mismatches", bullets},
	Unread:            {"Could not be read", bullets},
	Drift:             {"Differences that the provider tolerates", bullets},
	Obsolete:          {"No longer needed in " + knownFile, bullets},
	Unmapped:          {"Operations that the contract lacks, in collections that it has", byPath},
	UnmappedElsewhere: {"Operations that the contract lacks, in other collections", byPathOrCollection},
	Known:             {"Known disagreements", byReason},
	Undocumented:      {"Operations of the contract that are not published", byPath},
	Unchecked:         {"Not checked", bullets},
	Checked:           {"Checked", bullets},
}

// Markdown is the report for a terminal, a job's summary or an issue.
func (r *Report) Markdown() string {
	text := fmt.Sprintf("## Contract check of %s\n\n%s\n", r.Subject, r.verdict())
	for kind, section := range sections {
		if findings := r.of(Kind(kind)); len(findings) > 0 {
			text += "\n### " + section.heading + "\n\n" + section.render(findings)
		}
	}
	if len(r.excusable) > 0 {
		text += "\n### If the document is wrong\n\nPaste the lines that it has wrong into `" + knownFile + "`, with the reason.\n\n"
		text += "```yaml\n" + entryFor(r.excusable) + "```\n"
	}
	return text
}

func (r *Report) verdict() string {
	subject := "server"
	if r.Offline {
		subject = "document"
	}
	switch {
	case r.has(Mismatch):
		return "**The " + subject + " does not match the contract.**"
	case r.has(Unread):
		return "**The check is incomplete.**"
	}
	return "The " + subject + " matches the contract, as far as it was checked."
}

func bullets(findings []Finding) string {
	var text strings.Builder
	for _, finding := range findings {
		fmt.Fprintf(&text, "- `%s`: %s\n", finding.Place, finding.Text)
	}
	return text.String()
}

func byReason(findings []Finding) string {
	var text strings.Builder
	for _, group := range groupBy(findings, func(f Finding) string { return f.Reason }) {
		fmt.Fprintf(&text, "- %s\n", group[0].Reason)
		for line := range strings.Lines(bullets(group)) {
			text.WriteString("  " + line)
		}
	}
	return text.String()
}

// byPath gives each path one line, with its methods.
func byPath(operations []Finding) string {
	var lines []Finding
	for _, group := range groupBy(operations, func(f Finding) string { return f.Place }) {
		var methods []string
		for _, operation := range group {
			methods = append(methods, operation.Text)
		}
		lines = append(lines, Finding{Place: group[0].Place, Text: strings.Join(methods, ", ")})
	}
	return bullets(lines)
}

// byPathOrCollection keeps hundreds of operations to one paragraph.
func byPathOrCollection(operations []Finding) string {
	if len(operations) <= maxListedOperations {
		return byPath(operations)
	}
	var counts []string
	for _, group := range groupBy(operations, func(f Finding) string { return collectionOf(f.Place) }) {
		counts = append(counts, fmt.Sprintf("`%s` (%d)", collectionOf(group[0].Place), len(group)))
	}
	return fmt.Sprintf("%d operations, by collection: %s.\n", len(operations), strings.Join(counts, ", "))
}

// groupBy keeps the order in which the keys first appear.
func groupBy(findings []Finding, keyOf func(Finding) string) [][]Finding {
	var groups [][]Finding
	index := map[string]int{}
	for _, finding := range findings {
		key := keyOf(finding)
		if _, seen := index[key]; !seen {
			index[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], finding)
	}
	return groups
}
