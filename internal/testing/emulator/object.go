package emulator

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"
)

// Object is a row: its flat API fields and "id". The Server hands out copies that hold JSON types, with numbers as
// json.Number, and takes any values that encode as JSON.
type Object map[string]any

// Text returns a field that is a string, and "" for any other.
func (o Object) Text(field string) string {
	text, _ := o[field].(string)
	return text
}

func (o Object) integer(field string) int64 {
	number, _ := o[field].(json.Number)
	value, _ := number.Int64()
	return value
}

func (o Object) flag(field string) bool {
	return o[field] == true
}

func (o Object) child(field string) Object {
	return asObject(o[field])
}

// children returns the items of an array. One that is not an object is nil.
func (o Object) children(field string) []Object {
	items, _ := o[field].([]any)
	children := make([]Object, len(items))
	for i, item := range items {
		children[i] = asObject(item)
	}
	return children
}

func asObject(value any) Object {
	object, _ := value.(map[string]any)
	return object
}

// only returns a shallow copy that has none but the given fields.
func (o Object) only(fields []string) Object {
	kept := o.with(nil)
	maps.DeleteFunc(kept, func(field string, _ any) bool { return !slices.Contains(fields, field) })
	return kept
}

// with returns a shallow copy that has the changes.
func (o Object) with(changes Object) Object {
	merged := make(Object, len(o)+len(changes))
	maps.Copy(merged, o)
	maps.Copy(merged, changes)
	return merged
}

// jsonCopy returns a deep copy in JSON types, with times in the server's format.
func (o Object) jsonCopy() Object {
	source := o.with(nil)
	for field, value := range source {
		if instant, ok := value.(time.Time); ok {
			source[field] = timestamp(instant)
		}
	}
	copied, err := decodeObject(encode(source))
	if err != nil {
		panic(fmt.Sprintf("emulator: %v", err))
	}
	return copied
}

func decodeObject(text []byte) (Object, error) {
	if !json.Valid(text) {
		return nil, errors.New("not JSON")
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var object Object
	if err := decoder.Decode(&object); err != nil || object == nil {
		return nil, errors.New("not a JSON object")
	}
	return object, nil
}

// encode writes compact JSON with sorted keys. Only a test's own mistake can hand it something else.
func encode(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(fmt.Sprintf("emulator: %v", err))
	}
	return bytes.TrimSuffix(text.Bytes(), []byte("\n"))
}

// isUUID takes only the hyphenated form, where the library also takes braces, URNs and bare digits.
func isUUID(text string) bool {
	return len(text) == 36 && uuid.Validate(text) == nil
}
