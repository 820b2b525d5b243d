package clitest

import (
	"strings"
	"testing"
)

// Snippet is a block of code on a page of the docs.
type Snippet struct {
	// Heading is that of the second-level section which holds it.
	Heading  string
	Language string
	Code     string
}

// Snippets returns the blocks of code on a page, given by its path from Root, in order.
func Snippets(t testing.TB, page string) (snippets []Snippet) {
	t.Helper()
	var heading string
	var open *Snippet
	for line := range strings.Lines(ProjectFile(t, page)) {
		language, isFence := strings.CutPrefix(line, "```")
		switch {
		case isFence && open == nil:
			open = &Snippet{Heading: heading, Language: strings.TrimSpace(language)}
		case isFence:
			snippets = append(snippets, *open)
			open = nil
		case open != nil:
			open.Code += line
		case strings.HasPrefix(line, "## "):
			heading = strings.TrimSpace(strings.TrimPrefix(line, "## "))
		}
	}
	return snippets
}

// FromGuide returns the code in one language that stands under a heading of a guide.
func FromGuide(t testing.TB, guide, heading, language string) (code string) {
	t.Helper()
	for _, snippet := range Snippets(t, "docs/guides/"+guide+".md") {
		if snippet.Heading == heading && snippet.Language == language {
			code += snippet.Code
		}
	}
	if code == "" {
		t.Fatalf("%s has no %s under %q", guide, language, heading)
	}
	return code
}
