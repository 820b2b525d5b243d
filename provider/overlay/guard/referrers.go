package guard

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// lister lists a family's objects.
type lister func(context.Context, *family.Family) ([]family.Record, error)

// findReferrers names the objects that refer to one. It is a best effort: what cannot be listed is not named.
func findReferrers(ctx context.Context, c *lifecycle.Change, among []*family.Family, object family.Record, list lister) []string {
	var found []string
	for _, other := range among {
		if !anyRefersTo(other.Attributes, c.Family) {
			continue
		}
		rows, err := list(ctx, other)
		if capped, ok := errors.AsType[*remote.CapError](err); ok {
			rows = capped.Seen
		}
		for _, row := range rows {
			paths := referringPaths(other, row, c.Family, object[family.ID])
			if len(paths) > 0 {
				found = append(found, describeReferrer(other, row)+", by "+strings.Join(paths, ", "))
			}
		}
	}
	return found
}

// referringPaths lists the places in a row that hold the given ID of the target family.
func referringPaths(f *family.Family, row family.Record, target *family.Family, id attr.Value) []string {
	var paths []string
	for i := range f.Attributes {
		top := &f.Attributes[i]
		top.View(row[top.Name]).Walk(func(v family.View) {
			a := v.Attribute()
			if a.References == target.Name && a.Same(v.Stored(), id) {
				paths = append(paths, v.ExactPath().String())
			}
		})
	}
	return paths
}

func describeReferrer(f *family.Family, row family.Record) string {
	if f.Key == "" {
		return "the " + f.Noun
	}
	return fmt.Sprintf("%s %q (%s)", f.Noun, f.Title(row), row.Text(family.ID))
}

func anyRefersTo(attributes []family.Attribute, target *family.Family) bool {
	return slices.ContainsFunc(attributes, func(a family.Attribute) bool { return refersTo(&a, target) })
}

// refersTo reports whether an attribute can hold, at any depth, an ID of the target family.
func refersTo(a *family.Attribute, target *family.Family) bool {
	if a.References == target.Name {
		return true
	}
	if a.Element != nil && refersTo(a.Element, target) {
		return true
	}
	return anyRefersTo(a.Fields, target)
}
