package family

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

const maxJSONBytes = 4 << 20

// MaxJSONDepth bounds the nesting of a document, since the cost of converting one grows with the square of its depth.
const MaxJSONDepth = 100

// wayOut ends the refusal of a value that the server may already hold. Terraform validates before a destroy too.
const wayOut = ". To destroy an object that already holds it, first remove the argument from the configuration"

const (
	tooDeep  = "is nested more than 100 levels deep" + wayOut
	holdsNUL = "holds a NUL character, which ServiceRadar cannot store"
)

func tooLarge(text string) string {
	return fmt.Sprintf("holds %d bytes, and the most allowed is 4 MiB%s", len(text), wayOut)
}

func jsonObjectProblem(text string) string {
	const wanted = `must be a JSON object, such as jsonencode({ key = "value" })`
	if problem := jsonLimitProblem(text); problem != "" {
		return problem
	}
	// The parser's own words are left out, because they quote the text.
	err := json.Unmarshal([]byte(text), new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + strings.Count(text[:max(syntax.Offset-1, 0)], "\n")
		return fmt.Sprintf("%s, and has a syntax error on its line %d", wanted, line)
	}
	if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return wanted
	}
	return ""
}

// jsonLimitProblem returns the first limit that a document breaks before any syntax error, or "".
func jsonLimitProblem(document string) string {
	for token, depth := range jsonTokens(document) {
		if depth > MaxJSONDepth {
			return tooDeep
		}
		switch v := token.(type) {
		case json.Number:
			if _, fits := double(v); !fits {
				return "holds a number beyond the range of a double" + wayOut
			}
		case string:
			if strings.ContainsRune(v, 0) {
				return holdsNUL
			}
		}
	}
	return ""
}

// IsTooDeep reports whether a JSON document is nested more than MaxJSONDepth levels deep.
func IsTooDeep(document string) bool {
	for _, depth := range jsonTokens(document) {
		if depth > MaxJSONDepth {
			return true
		}
	}
	return false
}
