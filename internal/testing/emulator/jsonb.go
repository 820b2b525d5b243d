package emulator

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// jsonb is an object that is written in PostgreSQL's order of keys: the shortest first.
type jsonb map[string]any

func (o jsonb) MarshalJSON() ([]byte, error) {
	var members [][]byte
	for _, key := range slices.SortedFunc(maps.Keys(o), func(x, y string) int { return cmp.Or(len(x)-len(y), cmp.Compare(x, y)) }) {
		value := o[key]
		if inner, isObject := value.(map[string]any); isObject {
			value = jsonb(inner)
		}
		members = append(members, slices.Concat(encode(key), []byte(":"), encode(value)))
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}")), nil
}

// withDoubles returns a copy of a JSON value in which each fraction is rounded to a double.
func withDoubles(value any) any {
	switch v := value.(type) {
	case json.Number:
		if number, err := v.Float64(); err == nil && strings.ContainsAny(string(v), ".eE") {
			return json.Number(strconv.FormatFloat(number, 'f', -1, 64))
		}
	case []any:
		items := make([]any, len(v))
		for i := range v {
			items[i] = withDoubles(v[i])
		}
		return items
	case map[string]any:
		members := make(map[string]any, len(v))
		for key := range v {
			members[key] = withDoubles(v[key])
		}
		return members
	}
	return value
}

// holdsNUL reports a body with text that PostgreSQL cannot store.
func holdsNUL(body Object) bool {
	return bytes.Contains(bytes.ReplaceAll(encode(body), []byte(`\\`), nil), []byte(`\u0000`))
}
