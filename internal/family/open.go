package family

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The JSON types that Limits.Accepts lists. An open value is a Terraform string that stands for any of those listed:
// the text 7 is sent as a number, and the text seven as a string.
const (
	JSONString  = "string"
	JSONNumber  = "number"
	JSONInteger = "integer"
	JSONBoolean = "boolean"
	JSONArray   = "array"
	JSONObject  = "object"
)

// jsonType names the type of a valid JSON value. It is "" for null.
func jsonType(document string) string {
	switch document[0] {
	case '"':
		return JSONString
	case 't', 'f':
		return JSONBoolean
	case '[':
		return JSONArray
	case '{':
		return JSONObject
	case 'n':
		return ""
	}
	return JSONNumber
}

func (l Limits) accepts(typeName string) bool {
	if typeName == JSONNumber && slices.Contains(l.Accepts, JSONInteger) {
		return true
	}
	return slices.Contains(l.Accepts, typeName)
}

// isLiteral reports whether the text of an open value is the JSON of a type that the value may have.
func (l Limits) isLiteral(text string) bool {
	// Only an array or an object may end with a heredoc's line break.
	if strings.IndexAny(text, "[{") == 0 {
		text = strings.TrimRight(text, "\r\n")
	}
	// Most text is a word, for which the parser would build an error.
	mayBeJSON := strings.IndexAny(text, `"[{-0123456789`) == 0 || text == "true" || text == "false"
	if !mayBeJSON || text != strings.TrimSpace(text) || !json.Valid([]byte(text)) {
		return false
	}
	typeName := jsonType(text)
	if !l.accepts(typeName) {
		return false
	}
	// Where text is verbatim, a number must be spelled as it would come back.
	if l.Verbatim && typeName == JSONNumber {
		return text == ComposedJSON(text)
	}
	return true
}

// openJSON returns what the text of an open value is sent as.
func (l Limits) openJSON(text string) json.RawMessage {
	if l.isLiteral(text) {
		return json.RawMessage(text)
	}
	return json.RawMessage(Document(text))
}

// OpenText returns the text for a string that the server holds in an open value: the string itself, or its JSON
// quotation where the bare text would be sent back as something else.
func (l Limits) OpenText(remote string) string {
	changedByCleaning := !l.Verbatim && (remote == "" || remote != trimmed(remote))
	if changedByCleaning || l.isLiteral(remote) {
		return Document(remote)
	}
	return remote
}

// openProblem applies the limits of whichever type the cleaned text stands for.
func (l Limits) openProblem(text string) string {
	document := l.openJSON(text)
	// JSON that is too deep for the parser would otherwise pass for a string.
	if (l.accepts(JSONObject) || l.accepts(JSONArray)) && jsonLimitProblem(text) == tooDeep {
		return tooDeep
	}
	if problem := jsonLimitProblem(string(document)); problem != "" {
		return problem
	}
	switch typeName := jsonType(string(document)); {
	case !l.accepts(typeName):
		return "must be of one of these types: " + strings.Join(l.Accepts, ", ")
	case typeName == JSONString:
		decoded, _ := decodeText(document) // openJSON returns valid JSON
		return l.cleanTextProblem(decoded)
	case typeName == JSONNumber:
		number, _ := strconv.ParseFloat(text, 64) // the range has been checked
		if number != math.Trunc(number) && !slices.Contains(l.Accepts, JSONNumber) {
			return "must not have a fraction"
		}
		return l.NumberProblem(number)
	}
	return ""
}
