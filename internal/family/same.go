package family

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Same reports whether two values mean the same to the server. The computed members of an argument do not count.
// A value with an unknown anywhere in it is the same as nothing.
func (a *Attribute) Same(x, y attr.Value) bool {
	if !FullyKnown(x) {
		return false
	}
	if x != nil && x.Equal(y) {
		return true
	}
	return FullyKnown(y) && a.equivalent(x, y, false)
}

// Satisfies reports whether the server's value is what was wanted. It is Same, except that a nested member which
// the server fills in matches anything where wanted leaves it null or unknown.
func (a *Attribute) Satisfies(wanted, remote attr.Value) bool {
	return a.equivalent(wanted, remote, true)
}

// equivalent is Same or, with serverFills, Satisfies.
func (a *Attribute) equivalent(x, y attr.Value, serverFills bool) bool {
	switch {
	case Unknown(x) || Unknown(y):
		return false
	case x != nil && y != nil && x.Equal(y) && FullyKnown(x):
		return true
	case a.Type.Equal(types.StringType):
		x, y = a.Canonical(x), a.Canonical(y)
	}
	if Null(x) || Null(y) {
		return Null(x) && Null(y)
	}
	sameElement := func(x, y attr.Value) bool { return a.Element.equivalent(x, y, serverFills) }
	switch left := x.(type) {
	case types.String:
		right, _ := y.(types.String)
		return a.sameText(left.ValueString(), right.ValueString())
	case types.Float64:
		// Terraform holds more digits than the double that the server makes of a number.
		right, _ := y.(types.Float64)
		return left.ValueFloat64() == right.ValueFloat64()
	case types.Object:
		return a.sameMembers(left.Attributes(), RecordOf(y), serverFills)
	case types.Map:
		return maps.EqualFunc(left.Elements(), entriesOf(y), sameElement)
	case types.List:
		return slices.EqualFunc(left.Elements(), elementsOf(y), sameElement)
	case types.Set:
		return sameSets(elementsOf(a.cleaned(x)), elementsOf(a.cleaned(y)), sameElement)
	}
	return false
}

func (a *Attribute) sameText(x, y string) bool {
	switch {
	case a.IsJSON():
		return SameJSON(x, y)
	case a.Limits.IgnoreCase:
		return strings.EqualFold(x, y)
	case a.IsOpen():
		return SameJSON(string(a.Limits.openJSON(x)), string(a.Limits.openJSON(y)))
	}
	return x == y
}

func (a *Attribute) sameMembers(x, y Record, serverFills bool) bool {
	for i := range a.Fields {
		member := &a.Fields[i]
		leftToServer := serverFills && member.Mode == LeftAlone && !Known(x[member.Name])
		if a.isReadOnlyMember(member) || leftToServer {
			continue
		}
		left := member.orContractDefault(x[member.Name])
		right := member.orContractDefault(y[member.Name])
		if !member.equivalent(left, right, serverFills) {
			return false
		}
	}
	return true
}

// sameSets reports whether every element of each set has a match in the other.
func sameSets(xs, ys []attr.Value, same func(x, y attr.Value) bool) bool {
	if slices.EqualFunc(xs, ys, same) {
		return true // the usual case, in linear time
	}
	for _, x := range xs {
		if !slices.ContainsFunc(ys, func(y attr.Value) bool { return same(x, y) }) {
			return false
		}
	}
	for _, y := range ys {
		if !slices.ContainsFunc(xs, func(x attr.Value) bool { return same(x, y) }) {
			return false
		}
	}
	return true
}
