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

// parseJSON decodes a document. It keeps the digits of numbers and, of two members with one key, the last.
func parseJSON(document string) (value any, err error) {
	if !json.Valid([]byte(document)) {
		return nil, errors.New("the value is not JSON")
	}
	decoder := json.NewDecoder(strings.NewReader(document))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

// canonicalJSON rewrites a document compactly and with sorted keys. Terraform normalizes every string to NFC, so
// characters that this would change are escaped.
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
		if survivesNFC(c) {
			text.WriteRune(c)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, c) {
			fmt.Fprintf(&text, `\u%04x`, unit)
		}
	}
	return text.String(), nil
}

// survivesNFC reports that NFC neither replaces a character nor merges it with the one before, which may end an escape.
func survivesNFC(c rune) bool {
	if c < utf8.RuneSelf {
		return true
	}
	return norm.NFC.PropertiesString(string(c)).BoundaryBefore() && norm.NFC.IsNormalString(string(c))
}

// SameJSON reports whether two texts are the same JSON value. Text is compared in NFC, integers exactly, and
// fractions as the doubles that the server makes of them.
func SameJSON(x, y string) bool {
	if x == y {
		return true
	}
	left, leftErr := parseJSON(x)
	right, rightErr := parseJSON(y)
	return leftErr == nil && rightErr == nil && reflect.DeepEqual(normalizeJSON(left), normalizeJSON(right))
}

// normalizeJSON gives all spellings of a parsed JSON value one form. It changes arrays and objects in place.
func normalizeJSON(value any) any {
	switch v := value.(type) {
	case string:
		return norm.NFC.String(v)
	case json.Number:
		return normalizeNumber(v)
	case []any:
		for i := range v {
			v[i] = normalizeJSON(v[i])
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			v[key] = normalizeJSON(v[key])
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

// normalizeNumber keeps an integer's digits, and writes a fraction as the double that the server makes of it.
func normalizeNumber(literal json.Number) json.Number {
	number, fits := double(literal)
	switch {
	case fits && number == 0:
		return "0"
	case fits && isWrittenAsFraction(literal):
		return json.Number(strconv.FormatFloat(number, 'f', -1, 64))
	}
	return literal
}

// double converts a number. It does not fit if it is too large for a double, or so small that it would become zero.
func double(literal json.Number) (number float64, fits bool) {
	number, err := literal.Float64()
	digits, _, _ := strings.Cut(strings.ToLower(string(literal)), "e")
	underflows := number == 0 && strings.ContainsAny(digits, "123456789")
	return number, err == nil && !underflows
}

// ComposedJSON returns the same JSON value with its keys and strings in NFC, which Terraform's own types insist on.
func ComposedJSON(document string) string {
	value, err := parseJSON(document)
	if err != nil {
		return document
	}
	return Document(normalizeJSON(value))
}
