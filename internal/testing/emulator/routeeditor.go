package emulator

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// SaveRoute is a person opening a route in the UI and saving it with no change. The editor rebuilds the match from the rows
// that it can show, so a match with a not, or with nesting, becomes {}.
func (s *Server) SaveRoute(id string) {
	route, _ := s.Object(Routes, id)
	combinator, rows := editorRows(route.child("match_expression"))
	var tests []Object
	for _, row := range rows {
		tests = append(tests, savedTest(row))
	}
	saved := Object{}
	if len(tests) > 0 {
		saved[combinator] = tests
	}
	s.Edit(Routes, id, Object{"match_expression": saved})
}

// editorRows returns no rows for a match that the editor cannot show.
func editorRows(match Object) (combinator string, rows []Object) {
	for _, combinator := range []string{"all", "any"} {
		if rows := match.children(combinator); len(rows) > 0 {
			if slices.ContainsFunc(rows, func(row Object) bool { return row["field"] == nil }) {
				return "", nil
			}
			return combinator, rows
		}
	}
	switch {
	case match["not"] != nil:
		return "", nil
	case match["field"] != nil:
		return "all", []Object{match}
	}
	for _, field := range slices.Sorted(maps.Keys(match)) {
		rows = append(rows, Object{"field": field, "equals": match[field]})
	}
	return "all", rows
}

// savedTest puts a test's operand through the editor's text box.
func savedTest(row Object) Object {
	saved := row.with(nil)
	for _, operator := range []string{"equals", "contains"} {
		if text, isText := row[operator].(string); isText {
			saved[operator] = typedOperand(text)
		}
	}
	if pattern, isText := row["matches"].(string); isText {
		saved["matches"] = strings.TrimSpace(pattern)
	}
	if items, isList := row["in"].([]any); isList {
		saved["in"] = savedItems(items)
	}
	return saved
}

func savedItems(items []any) (saved []any) {
	for _, item := range items {
		text, isText := item.(string)
		if !isText {
			saved = append(saved, item)
			continue
		}
		for part := range strings.SplitSeq(text, ",") {
			saved = append(saved, typedOperand(part))
		}
	}
	return saved
}

// typedOperand trims text, and makes a number, a boolean or null of what reads as one.
func typedOperand(text string) any {
	text = strings.TrimSpace(text)
	if json.Valid([]byte(text)) && !strings.ContainsAny(text, `"[{`) {
		return json.RawMessage(text)
	}
	return text
}
