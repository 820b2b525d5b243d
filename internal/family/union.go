package family

import (
	"cmp"
	"slices"
	"strings"
)

// OneVariant names the members of a union, of which exactly one must be set.
type OneVariant []string

// Variants names the variants of a union; none for any other attribute.
func (a *Attribute) Variants() (names OneVariant) {
	for _, member := range a.Fields {
		if member.Variant {
			names = append(names, member.Name)
		}
	}
	return names
}

// Problem completes "The value ..." with what is wrong, or returns "". An unknown variant may yet turn out set or null.
func (v OneVariant) Problem(members Record) string {
	set := slices.DeleteFunc(slices.Clone(v), func(name string) bool { return !Known(members[name]) })
	if len(v) == 0 || len(set) == 1 || len(set) == 0 && slices.ContainsFunc(v, func(name string) bool { return Unknown(members[name]) }) {
		return ""
	}
	return "must set exactly one of: " + strings.Join(v, ", ") + ". It sets " + cmp.Or(strings.Join(set, " and "), "none")
}
