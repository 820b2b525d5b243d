package audit

import (
	"regexp"
	"slices"
	"strings"
)

// markup is whatever could start a link, a mention, a tag, a cell or a style.
var markup = regexp.MustCompile("[\\\\`*_~\\[\\]<>|&#@!$]|://|www\\.")

// escape keeps a name from the server as text.
func escape(text string) string {
	return markup.ReplaceAllStringFunc(text, func(found string) string {
		last := len(found) - 1
		return found[:last] + `\` + found[last:]
	})
}

func escapeAll(texts []string) []string {
	escaped := make([]string, len(texts))
	for i, text := range texts {
		escaped[i] = escape(text)
	}
	return escaped
}

func strongIf(isStrong bool, markdown string) string {
	if isStrong {
		return "**" + markdown + "**"
	}
	return markdown
}

// table is "" without a row.
func table(head []string, rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}
	var lines []string
	for _, row := range slices.Concat([][]string{head, slices.Repeat([]string{"---"}, len(head))}, rows) {
		lines = append(lines, "| "+strings.Join(row, " | ")+" |")
	}
	return strings.Join(lines, "\n")
}

func list(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "- " + strings.Join(items, "\n- ")
}

// paragraphs leaves out those that are empty.
func paragraphs(blocks ...string) string {
	return strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return block == "" }), "\n\n") + "\n"
}
