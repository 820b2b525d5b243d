package family

import (
	"encoding/json"
	"iter"
	"strings"
)

// Members splits a JSON object. Anything else has no members.
func Members(document string) map[string]json.RawMessage {
	var members map[string]json.RawMessage
	if json.Unmarshal([]byte(document), &members) != nil || members == nil {
		return map[string]json.RawMessage{}
	}
	return members
}

// Document encodes a value that is known to be encodable: text, or something that came from JSON.
func Document[T any](value T) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

// HasFraction reports whether a JSON text holds a number that is not written as an integer.
func HasFraction(document string) bool {
	for token := range jsonTokens(document) {
		if number, ok := token.(json.Number); ok && isWrittenAsFraction(number) {
			return true
		}
	}
	return false
}

func isWrittenAsFraction(number json.Number) bool { return strings.ContainsAny(string(number), ".eE") }

// jsonTokens yields a document's tokens as far as its first syntax error, each with the number of brackets open after it.
func jsonTokens(document string) iter.Seq2[json.Token, int] {
	return func(yield func(json.Token, int) bool) {
		decoder := json.NewDecoder(strings.NewReader(document))
		decoder.UseNumber()
		depth := 0
		for {
			token, err := decoder.Token()
			if err != nil {
				return
			}
			switch token {
			case json.Delim('{'), json.Delim('['):
				depth++
			case json.Delim('}'), json.Delim(']'):
				depth--
			}
			if !yield(token, depth) {
				return
			}
		}
	}
}
