package contractdiff

import (
	"fmt"
	"slices"
	"strings"
)

// Report is the outcome of a comparison.
type Report struct {
	Base              string
	Surface, Contract []Change
}

// Breaks returns the breaks that no reason on record excuses.
func (r Report) Breaks() []Change { return unexcused(slices.Concat(r.Surface, r.Contract)) }

func unexcused(all []Change) []Change { return slices.Concat(only(Forbidden, all), only(Break, all)) }

func only(verdict Verdict, all []Change) []Change {
	return slices.DeleteFunc(slices.Clone(all), func(c Change) bool { return c.Verdict != verdict })
}

// foldAbove is the most compatible changes that a pull request shows unfolded.
const foldAbove = 12

// Markdown is the report for a pull request.
func (r Report) Markdown() string {
	text := "## Contract diff against " + code(r.Base) + "\n\n"
	breaks := r.Breaks()
	switch {
	case len(r.Surface)+len(r.Contract) == 0:
		return text + "No changes.\n"
	case len(breaks) == 0:
		text += "No unintended breaks.\n"
	default:
		text += fmt.Sprintf("**Breaking changes: %d.**\n", len(breaks))
	}
	text += section("What Terraform users see", r.Surface) + section("The API contract", r.Contract)
	excusable := only(Break, breaks)
	if len(excusable) == 0 {
		return text
	}
	text += "\nIf a break is intended, add it to " + code(intendedFile) + " with its reason:\n\n```yaml\n- reason:\n  changes:\n"
	for _, change := range excusable {
		text += fmt.Sprintf("    - %q\n", change)
	}
	return text + "```\n"
}

func section(title string, all []Change) string {
	if len(all) == 0 {
		return ""
	}
	var breaking, compatible string
	for _, change := range unexcused(all) {
		breaking += fmt.Sprintf("- **Break:** %s: %s\n", code(change.Subject), change.Text)
	}
	for _, change := range only(Intended, all) {
		breaking += fmt.Sprintf("- Intended break: %s: %s. Reason: %s\n", code(change.Subject), change.Text, change.Reason)
	}
	others := only(Compatible, all)
	for _, change := range others {
		compatible += fmt.Sprintf("- %s: %s\n", code(change.Subject), change.Text)
	}
	if len(others) > foldAbove {
		compatible = fmt.Sprintf("\n<details><summary>%d additions and compatible changes</summary>\n\n%s\n</details>\n", len(others), compatible)
	}
	return "\n### " + title + "\n\n" + strings.TrimPrefix(breaking+compatible, "\n")
}

func code(text string) string {
	if text == "" {
		return "none"
	}
	return "`" + text + "`"
}
