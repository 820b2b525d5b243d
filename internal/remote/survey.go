package remote

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"golang.org/x/sync/errgroup"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// partsAtOnce bounds the listings that one survey has in flight.
const partsAtOnce = 8

// survey reads one list, in parts where the server cuts it short.
type survey struct {
	store   *Store
	family  *family.Family
	filters family.Record
	splits  []Split
	// mostParts, unless it is 0, passes over a split that has more values.
	mostParts int

	rows    []family.Record
	place   map[string]int  // a key's index in rows
	capped  map[string]bool // by partName, for each part that has been read
	movable []string        // the whole parts that an edit can move a row into
	sets    map[string]valueSet
	ignored map[string]bool // filters that the server has been seen not to apply
	doubts  []string        // why splits proved nothing
}

func (s *Store) newSurvey(f *family.Family, filters family.Record) *survey {
	return &survey{
		store: s, family: f, filters: filters, splits: s.splitsOf(f),
		place: map[string]int{}, capped: map[string]bool{}, sets: map[string]valueSet{}, ignored: map[string]bool{},
	}
}

// whole returns the list, or a *CapError.
func (v *survey) whole(ctx context.Context) ([]family.Record, error) {
	open, err := v.prove(ctx)
	if err != nil {
		return nil, err
	}
	if len(open) > 0 {
		unused := slices.DeleteFunc(slices.Clone(v.family.Filters), v.filters.Has)
		return nil, &CapError{What: pluralNoun(v.family), Cap: v.family.ListCap, Filters: unused, Seen: v.rows, Unproved: v.unproved(open)}
	}
	return v.rows, nil
}

// prove returns the parts that may hold rows which it has not seen.
func (v *survey) prove(ctx context.Context) ([]family.Record, error) {
	if err := v.read(ctx, "", []family.Record{v.filters}); err != nil {
		return nil, err
	}
	if open, err := v.divideAll(ctx); err != nil || len(open) > 0 {
		return open, err
	}
	// A row that an edit moves from a part not yet read to one already read is in neither. A second reading has it.
	for _, name := range v.movable {
		delete(v.capped, name)
	}
	return v.divideAll(ctx)
}

func (v *survey) divideAll(ctx context.Context) ([]family.Record, error) {
	// A row of a late part can discredit a set that an earlier part relied on, so the last pass must see nothing new.
	for {
		seen := len(v.rows)
		open, err := v.divide(ctx, v.filters, v.splits)
		if err != nil || len(v.rows) == seen {
			return open, err
		}
	}
}

// divide splits a part that has been read by the first complete set, and returns what stays capped.
func (v *survey) divide(ctx context.Context, part family.Record, splits []Split) ([]family.Record, error) {
	if !v.capped[partName(part)] {
		return nil, nil
	}
	for i, split := range splits {
		if part.Has(split.Filter) {
			continue
		}
		values, complete, err := v.completeSet(ctx, split)
		if err != nil {
			return nil, err
		}
		if !complete {
			continue
		}
		capped, err := v.narrow(ctx, part, split.Filter, values)
		if err != nil {
			return nil, err
		}
		if v.ignored[split.Filter] {
			continue
		}
		var open []family.Record
		for _, narrower := range capped {
			left, err := v.divide(ctx, narrower, splits[i+1:])
			if err != nil {
				return nil, err
			}
			open = append(open, left...)
		}
		return open, nil
	}
	return []family.Record{part}, nil
}

// completeSet returns a split's values, provided that their list is whole and no row has contradicted it.
func (v *survey) completeSet(ctx context.Context, split Split) (values []attr.Value, complete bool, err error) {
	if split.Every == nil && closedValues(v.family.Attribute(split.Filter)) == nil {
		return nil, false, nil
	}
	set, err := v.every(ctx, split)
	if err != nil {
		return nil, false, err
	}
	if others := v.strangers(split.Filter, set.values); set.doubt == "" && len(others) > 0 {
		set.doubt = fmt.Sprintf("One has %s = %s, which is not among the known values, so there may be others.", split.Filter, others[0])
	}
	v.doubt(set.doubt)
	return set.values, set.doubt == "" && (v.mostParts == 0 || len(set.values) <= v.mostParts), nil
}

// narrow reads a part once for each value of a filter, and returns those that are still capped.
func (v *survey) narrow(ctx context.Context, part family.Record, filter string, values []attr.Value) ([]family.Record, error) {
	bases := []family.Record{part}
	if closedValues(v.family.Attribute(filter)) == nil {
		// One listing of an agent serves every capped package, so requests grow with the sum of the sets and not their product.
		bases = []family.Record{v.filters, part}
	}
	var parts []family.Record
	for _, base := range bases {
		parts = make([]family.Record, len(values))
		for i, value := range values {
			parts[i] = family.Record{filter: value}
			maps.Copy(parts[i], base)
		}
		if err := v.read(ctx, filter, parts); err != nil || v.ignored[filter] {
			return nil, err
		}
		parts = slices.DeleteFunc(parts, func(narrower family.Record) bool { return !v.capped[partName(narrower)] })
		values = make([]attr.Value, len(parts))
		for i, narrower := range parts {
			values[i] = narrower[filter]
		}
	}
	return parts, nil
}

// read lists the parts that are new. It stops early once the server is seen to ignore the filter that they differ in.
func (v *survey) read(ctx context.Context, filter string, parts []family.Record) error {
	parts = slices.DeleteFunc(slices.Clone(parts), func(part family.Record) bool {
		_, done := v.capped[partName(part)]
		return done
	})
	for batch := range slices.Chunk(parts, partsAtOnce) {
		if v.ignored[filter] {
			break
		}
		rows, capped := make([][]family.Record, len(batch)), make([]bool, len(batch))
		var group errgroup.Group
		for i, part := range batch {
			group.Go(func() (err error) {
				rows[i], err = v.store.pages(ctx, v.family, part)
				if short, ok := errors.AsType[*CapError](err); ok {
					rows[i], capped[i], err = short.Seen, true, nil
				}
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		for i, part := range batch {
			v.capped[partName(part)] = capped[i]
			if !capped[i] && v.canMoveInto(part) {
				v.movable = append(v.movable, partName(part))
			}
			for _, row := range rows[i] {
				v.keep(row)
				if filter != "" && !v.family.Attribute(filter).Same(row[filter], part[filter]) {
					v.ignored[filter] = true
					v.doubt("The server ignores the filter " + filter + ".")
				}
			}
		}
	}
	return nil
}

func (v *survey) canMoveInto(part family.Record) bool {
	return slices.ContainsFunc(v.splits, func(split Split) bool {
		return part.Has(split.Filter) && !v.filters.Has(split.Filter) && !v.family.Attribute(split.Filter).Replaces
	})
}

// keep holds on to the rows of capped parts too: an object that is edited meanwhile can slip between the narrower ones.
func (v *survey) keep(row family.Record) {
	key := v.family.KeyOf(row)
	if i, seen := v.place[key]; seen {
		v.rows[i] = row
		return
	}
	v.place[key], v.rows = len(v.rows), append(v.rows, row)
}

func (v *survey) doubt(sentence string) {
	if sentence != "" && !slices.Contains(v.doubts, sentence) {
		v.doubts = append(v.doubts, sentence)
	}
}

// unproved has a sentence for each open part, and then the reasons.
func (v *survey) unproved(open []family.Record) (sentences []string) {
	for _, part := range open {
		which := pluralNoun(v.family)
		if len(part) > 0 {
			which += " with " + partName(part)
		}
		sentences = append(sentences, fmt.Sprintf("There are %d or more %s, and no complete set of values divides them.", v.family.ListCap, which))
	}
	return append(sentences, v.doubts...)
}

func partName(part family.Record) string { return describe(part, slices.Sorted(maps.Keys(part))) }

func pluralNoun(f *family.Family) string { return strings.ReplaceAll(f.Plural, "_", " ") }
