package records

import (
	"slices"
	"strconv"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// ReplaceTexts returns a copy of a value in which replace has chosen each string that is, or lies inside, a member with
// one of the names. A string's place is its path, in a form that only serves to compare.
func ReplaceTexts(value tftypes.Value, names []string, replace func(place, text string) string) tftypes.Value {
	return textWalker{names, replace}.walk(value, "", false)
}

// Texts returns the strings that ReplaceTexts would visit, by place.
func Texts(value tftypes.Value, names []string) map[string]string {
	texts := map[string]string{}
	ReplaceTexts(value, names, func(place, text string) string {
		texts[place] = text
		return text
	})
	return texts
}

type textWalker struct {
	names   []string
	replace func(place, text string) string
}

// walk copies a value. named says that it lies inside a member with one of the names.
func (w textWalker) walk(value tftypes.Value, place string, named bool) tftypes.Value {
	if value.IsNull() || !value.IsKnown() {
		return value
	}
	if entries := Entries(value); entries != nil {
		replaced := make(map[string]tftypes.Value, len(entries))
		for key, entry := range entries {
			replaced[key] = w.walk(entry, place+strconv.Quote(key), named || slices.Contains(w.names, key))
		}
		return tftypes.NewValue(value.Type(), replaced)
	}
	if elements := elementsOf(value); elements != nil {
		replaced := make([]tftypes.Value, len(elements))
		for i, element := range elements {
			replaced[i] = w.walk(element, place+"["+strconv.Itoa(i)+"]", named)
		}
		return tftypes.NewValue(value.Type(), replaced)
	}
	if !named || !value.Type().Is(tftypes.String) {
		return value
	}
	text, _ := textOf(value)
	return tftypes.NewValue(tftypes.String, w.replace(place, text))
}
