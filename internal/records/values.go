package records

import (
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// numberPrecision is the bits to which Terraform parses a number.
const numberPrecision = 512

// Entries returns the members of an object or a map; nil for any other value.
func Entries(value tftypes.Value) map[string]tftypes.Value {
	var entries map[string]tftypes.Value
	switch value.Type().(type) {
	case tftypes.Object, tftypes.Map:
		_ = value.As(&entries) // only an unknown fails, and has none
	}
	return entries
}

// elementsOf returns the elements of a tuple, a list or a set; nil for any other value.
func elementsOf(value tftypes.Value) []tftypes.Value {
	var elements []tftypes.Value
	switch value.Type().(type) {
	case tftypes.Tuple, tftypes.List, tftypes.Set:
		if err := value.As(&elements); err == nil && elements == nil {
			return []tftypes.Value{}
		}
	}
	return elements
}

// textOf is Terraform's tostring() of a known value.
func textOf(value tftypes.Value) (text string, isScalar bool) {
	switch t := value.Type(); {
	case t.Is(tftypes.String):
		err := value.As(&text)
		return text, err == nil
	case t.Is(tftypes.Number):
		var number big.Float
		if err := value.As(&number); err == nil {
			return number.Text('f', -1), true
		}
	case t.Is(tftypes.Bool):
		var flag bool
		if err := value.As(&flag); err == nil {
			return strconv.FormatBool(flag), true
		}
	}
	return "", false
}

// JSON is Terraform's jsonencode() of a value that is fully known.
func JSON(value tftypes.Value) json.RawMessage {
	if value.IsNull() {
		return json.RawMessage("null")
	}
	if entries := Entries(value); entries != nil {
		members := map[string]json.RawMessage{}
		for key, entry := range entries {
			members[key] = JSON(entry)
		}
		return json.RawMessage(family.Document(members))
	}
	if elements := elementsOf(value); elements != nil {
		items := make([]json.RawMessage, len(elements))
		for i, element := range elements {
			items[i] = JSON(element)
		}
		return json.RawMessage(family.Document(items))
	}
	text, _ := textOf(value)
	if value.Type().Is(tftypes.String) {
		text = family.Document(text)
	}
	return json.RawMessage(text)
}

// FromJSON is Terraform's jsondecode().
func FromJSON(document string) (tftypes.Value, error) {
	var decoded ctyjson.SimpleJSONValue
	if err := json.Unmarshal([]byte(document), &decoded); err != nil {
		return tftypes.Value{}, err
	}
	kind, err := ctyjson.MarshalType(decoded.Type())
	if err != nil {
		return tftypes.Value{}, err
	}
	dynamic := fmt.Appendf(nil, `{"type":%s,"value":%s}`, kind, document)
	return tftypes.ValueFromJSONWithOpts(dynamic, tftypes.DynamicPseudoType, tftypes.ValueFromJSONOpts{})
}

// keepsMarks reports whether every path into a configured value leads to the same place in a prior one. Terraform
// marks a sensitive member by its path, and a map's key is another step than an object's attribute.
func keepsMarks(config, prior tftypes.Value) bool {
	entries, elements := Entries(config), elementsOf(config)
	if len(entries)+len(elements) == 0 || prior.IsNull() || config.Type().Is(tftypes.Set{}) {
		return true
	}
	if entries != nil {
		before := Entries(prior)
		for key, entry := range entries {
			if !keepsMarks(entry, before[key]) {
				return false
			}
		}
		return before != nil && config.Type().Is(tftypes.Map{}) == prior.Type().Is(tftypes.Map{})
	}
	before := elementsOf(prior)
	for i := range min(len(elements), len(before)) {
		if !keepsMarks(elements[i], before[i]) {
			return false
		}
	}
	return before != nil && !prior.Type().Is(tftypes.Set{})
}
