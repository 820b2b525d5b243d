package family

import (
	"cmp"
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
	var set []string
	anyUnknown := false
	for _, name := range v {
		if Known(members[name]) {
			set = append(set, name)
		}
		if Unknown(members[name]) {
			anyUnknown = true
		}
	}
	if len(v) == 0 || len(set) == 1 {
		return ""
	}
	if len(set) == 0 && anyUnknown {
		return ""
	}
	return "must set exactly one of: " + strings.Join(v, ", ") + ". It sets " + cmp.Or(strings.Join(set, " and "), "none")
}
