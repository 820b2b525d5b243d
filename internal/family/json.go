package family

import (
	"encoding/json"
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
	decoder := json.NewDecoder(strings.NewReader(document))
	decoder.UseNumber()
	for {
		token, err := decoder.Token()
		if err != nil {
			return false
		}
		if number, ok := token.(json.Number); ok && strings.ContainsAny(string(number), ".eE") {
			return true
		}
	}
}
