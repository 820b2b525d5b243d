package family

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// parseJSON keeps the digits of numbers and, of two members with one key, the last.
func parseJSON(document string) (value any, err error) {
	if !json.Valid([]byte(document)) {
		return nil, errors.New("the value is not JSON")
	}
	decoder := json.NewDecoder(strings.NewReader(document))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

// canonicalJSON is compact, has sorted keys, and is left as it is by the NFC in which Terraform holds every string.
func canonicalJSON(document string) (string, error) {
	if document == "{}" {
		return document, nil
	}
	value, err := parseJSON(document)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, c := range Document(value) {
		// NFC would replace such a character or merge it with the one before, which may be the end of an escape.
		if c < utf8.RuneSelf || norm.NFC.PropertiesString(string(c)).BoundaryBefore() && norm.NFC.IsNormalString(string(c)) {
			text.WriteRune(c)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, c) {
			fmt.Fprintf(&text, `\u%04x`, unit)
		}
	}
	return text.String(), nil
}

// SameJSON reports whether two texts are the same JSON value. Text is compared in NFC, integers exactly, and
// fractions as the doubles that the server makes of them.
func SameJSON(x, y string) bool {
	if x == y {
		return true
	}
	left, leftErr := parseJSON(x)
	right, rightErr := parseJSON(y)
	return leftErr == nil && rightErr == nil && reflect.DeepEqual(meaning(left), meaning(right))
}

// meaning gives all spellings of a parsed JSON value one form.
func meaning(value any) any {
	switch v := value.(type) {
	case string:
		return norm.NFC.String(v)
	case json.Number:
		switch number, fits := double(v); {
		case fits && number == 0:
			return json.Number("0")
		case fits && strings.ContainsAny(string(v), ".eE"):
			return json.Number(strconv.FormatFloat(number, 'f', -1, 64))
		}
	case []any:
		for i := range v {
			v[i] = meaning(v[i])
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			v[key] = meaning(v[key])
		}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			// Two keys that NFC would merge are still two members.
			composed := norm.NFC.String(key)
			if _, taken := v[composed]; !taken {
				v[composed] = v[key]
				delete(v, key)
			}
		}
	}
	return value
}

// double reports false for a number that is too large for a double, or so small that it would become zero.
func double(literal json.Number) (float64, bool) {
	number, err := literal.Float64()
	digits, _, _ := strings.Cut(strings.ToLower(string(literal)), "e")
	return number, err == nil && (number != 0 || !strings.ContainsAny(digits, "123456789"))
}

// ComposedJSON returns the same JSON value with its keys and strings in NFC, which Terraform's own types insist on.
func ComposedJSON(document string) string {
	value, err := parseJSON(document)
	if err != nil {
		return document
	}
	return Document(meaning(value))
}
