package monitoring

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
)

// JSON is a decoded JSON value, with numbers as float64.
type JSON = any

// Object is a decoded JSON object.
type Object = map[string]JSON

// AsText is a value as ServiceRadar compares it with text. Null is empty, and an array or an object is its JSON.
func AsText(v JSON) string {
	switch v := v.(type) {
	case nil:
		return ""
	case string:
		return v
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	document, _ := json.Marshal(v) // what cannot be written has no text
	return string(document)
}

// AsNumber reads a finite number, or text that is one.
func AsNumber(v JSON) (number float64, isNumber bool) {
	number, err := strconv.ParseFloat(strings.TrimSpace(AsText(v)), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, false
	}
	return number, true
}

// Alternatives returns the elements of an array, or else the one value.
func Alternatives(v JSON) []JSON {
	if list, isList := v.([]JSON); isList {
		return list
	}
	return []JSON{v}
}

// TextsIn returns a string, or the strings of an array.
func TextsIn(v JSON) []string {
	var texts []string
	for _, element := range Alternatives(v) {
		if text, isText := element.(string); isText {
			texts = append(texts, text)
		}
	}
	return texts
}

// TextAt returns an object's member if it is a string, and otherwise "".
func TextAt(object Object, key string) string {
	text, _ := object[key].(string)
	return text
}

// ObjectAt returns an object's member if it is an object, and otherwise nil.
func ObjectAt(object Object, key string) Object {
	member, _ := object[key].(Object)
	return member
}
