package family

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

const (
	maxJSONBytes = 4 << 20
	maxJSONDepth = 100
)

// Terraform validates the configuration before a destroy too, so a refusal has to name the way out.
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
	if syntax, found := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); found {
		return fmt.Sprintf("%s, and has a syntax error on its line %d", wanted, 1+strings.Count(text[:max(syntax.Offset-1, 0)], "\n"))
	}
	if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return wanted
	}
	return ""
}

// jsonLimitProblem reads a document as far as its first problem or syntax error.
func jsonLimitProblem(document string) string {
	decoder := json.NewDecoder(strings.NewReader(document))
	decoder.UseNumber()
	for depth := 0; depth <= maxJSONDepth; {
		token, err := decoder.Token()
		if err != nil {
			return ""
		}
		switch v := token.(type) {
		case json.Delim:
			if v == '{' || v == '[' {
				depth++
			} else {
				depth--
			}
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
	return tooDeep
}
