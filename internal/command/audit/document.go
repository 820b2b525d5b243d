package audit

import (
	"fmt"
	"strings"
)

// document is a report in plain words, which either format can print. An empty section is left out.
type document []section

type section struct {
	heading string
	entries []entry
}

// entry is a line, and the lines that are set in under it.
type entry struct {
	line  string
	under []string
}

func plainEntries(lines []string) []entry {
	entries := make([]entry, len(lines))
	for i, line := range lines {
		entries[i].line = line
	}
	return entries
}

func (d document) text() string {
	var blocks []string
	for _, s := range d {
		if len(s.entries) == 0 {
			continue
		}
		lines := []string{s.heading}
		for _, e := range s.entries {
			lines = append(lines, "  "+e.line)
			for _, line := range e.under {
				lines = append(lines, "    "+line)
			}
		}
		blocks = append(blocks, strings.Join(lines, "\n"))
	}
	return paragraphs(blocks...)
}

func (d document) markdown() string {
	blocks := []string{"## Audit"}
	for _, s := range d {
		if len(s.entries) == 0 {
			continue
		}
		var items []string
		for _, e := range s.entries {
			lines := append([]string{strongIf(len(e.under) > 0, escape(e.line))}, escapeAll(e.under)...)
			items = append(items, strings.Join(lines, "\n  - "))
		}
		blocks = append(blocks, "### "+s.heading, list(items))
	}
	return paragraphs(blocks...)
}

// count is a number with its noun.
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// group is the items that share a key.
type group[T any] struct {
	key   string
	items []T
}

// groupBy keeps the order in which the keys first appear.
func groupBy[T any](items []T, keyOf func(T) string) []group[T] {
	var groups []group[T]
	position := map[string]int{}
	for _, item := range items {
		key := keyOf(item)
		i, isKnown := position[key]
		if !isKnown {
			i = len(groups)
			position[key] = i
			groups = append(groups, group[T]{key: key})
		}
		groups[i].items = append(groups[i].items, item)
	}
	return groups
}
