package family

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Mode says what leaving an argument out means.
type Mode string

// The modes.
const (
	Required  Mode = "required"
	Defaulted Mode = "defaulted"  // it means the default
	Cleared   Mode = "cleared"    // it clears the value
	LeftAlone Mode = "left alone" // the server keeps what it has
	Computed  Mode = "computed"   // it is no argument at all
)

// Attribute is one field of an object, as Terraform sees it.
type Attribute struct {
	Name    string
	Field   string // the API's name for it; empty when the provider derives it
	Type    attr.Type
	Mode    Mode
	Default attr.Value // the server's default; nil for none
	Example attr.Value // a valid value from the contract; nil for none
	Limits  Limits

	// Replaces says that only a create takes the value.
	Replaces bool
	// Unreported says that older objects do not report the value. It is then "", whatever is configured.
	Unreported bool
	// References names the family whose ID the value is.
	References string
	// ShownWhen withholds the value unless the condition holds.
	ShownWhen *Condition
}

// IsJSON reports whether the value is a JSON object in a string.
func (a *Attribute) IsJSON() bool { return a.Limits.Format == FormatJSONObject }

// Canonical returns a value as it is sent: cleaned, and with empty text as if it had been left out.
func (a *Attribute) Canonical(value attr.Value) attr.Value {
	if !Known(value) {
		return value
	}
	switch v := value.(type) {
	case types.String:
		if clean := a.Limits.Clean(v.ValueString()); clean != "" {
			return types.StringValue(clean)
		}
		if a.Mode == Defaulted {
			return a.Default
		}
		return types.StringNull()
	case types.List:
		return types.ListValueMust(v.ElementType(context.Background()), a.cleanEach(v.Elements()))
	case types.Set:
		elements := a.cleanEach(v.Elements())
		slices.SortFunc(elements, compare)
		return types.SetValueMust(v.ElementType(context.Background()), slices.CompactFunc(elements, attr.Value.Equal))
	}
	return value
}

func (a *Attribute) cleanEach(elements []attr.Value) []attr.Value {
	for i, element := range elements {
		if text, ok := element.(types.String); ok && Known(text) {
			elements[i] = types.StringValue(a.Limits.Clean(text.ValueString()))
		}
	}
	return elements
}

// compare gives a set's elements a steady order, which an idempotent request needs.
func compare(x, y attr.Value) int {
	left, _ := x.(types.Int64)
	right, _ := y.(types.Int64)
	return cmp.Or(cmp.Compare(left.ValueInt64(), right.ValueInt64()), cmp.Compare(x.String(), y.String()))
}

// Same reports whether two values mean the same to the server. An unknown value is the same as nothing.
func (a *Attribute) Same(x, y attr.Value) bool {
	if Unknown(x) || Unknown(y) {
		return false
	}
	if x != nil && y != nil && x.Equal(y) {
		return true
	}
	x, y = a.Canonical(x), a.Canonical(y)
	if Null(x) || Null(y) {
		return Null(x) && Null(y)
	}
	if a.IsJSON() {
		left, _ := x.(types.String)
		right, _ := y.(types.String)
		return SameJSON(left.ValueString(), right.ValueString())
	}
	return x.Equal(y)
}
