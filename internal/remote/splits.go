package remote

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// Source lists values of a filter, for the objects that match the given filters. Beside a *CapError it returns those
// that did come.
type Source func(ctx context.Context, s *Store, filters family.Record) ([]string, error)

// Split is a text filter that divides a capped listing.
type Split struct {
	Filter string
	// Every lists all the values that exist. It is nil where the server has no such list.
	Every Source
	// Hints list some values. They prove nothing, so only a best effort asks them.
	Hints []Source
}

// valueSet is what a survey knows of the values of a filter.
type valueSet struct {
	values        []attr.Value
	whyIncomplete string // why there may be others; empty when nothing says so
}

// closedValues returns the values of a boolean or an enum; nil for any other attribute.
func closedValues(a *family.Attribute) []attr.Value {
	if a.Type.Equal(types.BoolType) {
		return []attr.Value{types.BoolValue(true), types.BoolValue(false)}
	}
	return textValues(a.Limits.Enum)
}

func textValues(texts []string) (values []attr.Value) {
	for _, text := range slices.Compact(slices.Sorted(slices.Values(texts))) {
		if text != "" { // an empty filter admits every row
			values = append(values, types.StringValue(text))
		}
	}
	return values
}

// splitsOf returns a family's enums and booleans, which cost the fewest requests, and then its Splits.
func (s *Store) splitsOf(f *family.Family) []Split {
	var splits []Split
	for _, name := range f.Filters {
		if closedValues(f.Attribute(name)) != nil {
			splits = append(splits, Split{Filter: name})
		}
	}
	return append(splits, s.Splits[f]...)
}

// ask turns a source that is capped, forbidden or missing into an incomplete set, since another split may do without it.
func (v *survey) ask(ctx context.Context, filter string, source Source) (valueSet, error) {
	texts, err := source(ctx, v.store, v.filters)
	set := valueSet{values: textValues(texts)}
	capped, isCapped := errors.AsType[*CapError](err)
	refusal := client.AsError(err)
	switch {
	case isCapped:
		set.whyIncomplete = "The list of " + capped.What + " is capped too."
	case refusal.Status == http.StatusForbidden:
		set.whyIncomplete = "The account may not list the values of " + filter + "."
	case refusal.NotFound():
		set.whyIncomplete = "The server has no route that lists the values of " + filter + "."
	default:
		return set, err
	}
	return set, nil
}

// claimedValues returns the values that a split claims to be all, and asks the server at most once.
func (v *survey) claimedValues(ctx context.Context, split Split) (valueSet, error) {
	if set, asked := v.sets[split.Filter]; asked {
		return set, nil
	}
	if split.Every == nil {
		return valueSet{values: closedValues(v.family.Attribute(split.Filter))}, nil
	}
	set, err := v.ask(ctx, split.Filter, split.Every)
	v.sets[split.Filter] = set
	return set, err
}

// unlistedValues returns the values of a filter that the rows seen so far hold and that are not among the given ones.
func (v *survey) unlistedValues(filter string, among []attr.Value) (others []attr.Value) {
	listed := make(map[string]bool, len(among))
	for _, value := range among {
		listed[value.String()] = true
	}
	for _, row := range v.seen() {
		value := row[filter]
		if value == nil {
			value = v.family.Attribute(filter).Null()
		}
		if !listed[value.String()] {
			listed[value.String()] = true
			others = append(others, value)
		}
	}
	return others
}
