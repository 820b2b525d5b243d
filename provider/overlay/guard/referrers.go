package guard

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// findReferrers names the objects that refer to one. It is a best effort: what cannot be listed is not named.
func findReferrers(c *lifecycle.Change, among []*family.Family, object family.Record, list func(*family.Family) ([]family.Record, error)) []string {
	var found []string
	for _, other := range among {
		if !slices.ContainsFunc(other.Attributes, func(a family.Attribute) bool { return refersTo(&a, c.Family) }) {
			continue
		}
		rows, err := list(other)
		if capped, ok := errors.AsType[*remote.CapError](err); ok {
			rows = capped.Seen
		}
		for _, row := range rows {
			var through []string
			for i := range other.Attributes {
				top := &other.Attributes[i]
				top.View(row[top.Name]).Walk(func(v family.View) {
					if a := v.Attribute(); a.References == c.Family.Name && a.Same(v.Stored(), object[family.ID]) {
						through = append(through, v.ExactPath().String())
					}
				})
			}
			if len(through) == 0 {
				continue
			}
			subject := fmt.Sprintf("%s %q (%s)", other.Noun, other.Title(row), row.Text(family.ID))
			if other.Key == "" {
				subject = "the " + other.Noun
			}
			found = append(found, subject+", by "+strings.Join(through, ", "))
		}
	}
	return found
}

func refersTo(a *family.Attribute, f *family.Family) bool {
	return a.References == f.Name || a.Element != nil && refersTo(a.Element, f) ||
		slices.ContainsFunc(a.Fields, func(member family.Attribute) bool { return refersTo(&member, f) })
}
