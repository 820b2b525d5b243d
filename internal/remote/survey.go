package remote

import (
	"context"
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

// survey proves that a listing holds every row that some filters select, by dividing the parts that the server caps.
type survey struct {
	*listing
	filters family.Record
	splits  []Split
	// mostParts, unless it is 0, passes over a split that has more values.
	mostParts int

	sets    map[string]valueSet
	ignored map[string]bool // filters that the server has been seen not to apply
	reasons []string        // why splits proved nothing
}

func (l *listing) survey(filters family.Record) *survey {
	return &survey{
		listing: l,
		filters: filters,
		splits:  l.store.splitsOf(l.family),
		sets:    map[string]valueSet{},
		ignored: map[string]bool{},
	}
}

// requireWhole returns a *CapError unless the listing proves whole.
func (v *survey) requireWhole(ctx context.Context) error {
	open, err := v.prove(ctx)
	if len(open) == 0 {
		return err
	}
	unused := slices.DeleteFunc(slices.Clone(v.family.Filters), v.filters.Has)
	return &CapError{What: pluralNoun(v.family), Cap: v.family.ListCap, Filters: unused, Seen: v.seen(), Unproved: v.unproved(open)}
}

// prove returns the capped parts that may hold rows which it has not seen.
func (v *survey) prove(ctx context.Context) ([]*part, error) {
	top, _ := v.part(v.filters)
	if err := v.read(ctx, top); err != nil {
		return nil, err
	}
	if !top.capped {
		return nil, nil
	}
	open, err := v.divideAll(ctx, top)
	if err != nil || len(open) > 0 {
		return open, err
	}
	// A row that an edit moves from a part not yet read to one already read is in neither. A second reading has it.
	v.mutex.Lock()
	maps.DeleteFunc(v.parts, func(_ string, p *part) bool { return !p.capped && v.canMoveInto(p) })
	v.mutex.Unlock()
	return v.divideAll(ctx, top)
}

// divideAll repeats divide until a pass sees no new row, because a row of a late part can discredit a set that an
// earlier part relied on.
func (v *survey) divideAll(ctx context.Context, top *part) ([]*part, error) {
	for {
		before := len(v.seen())
		open, err := v.divide(ctx, top, v.splits)
		if err != nil || len(v.seen()) == before {
			return open, err
		}
	}
}

// divide splits a capped part by the first complete set, and returns what stays capped.
func (v *survey) divide(ctx context.Context, p *part, splits []Split) (open []*part, _ error) {
	for i, split := range splits {
		if p.filters.Has(split.Filter) {
			continue
		}
		values, complete, err := v.completeSet(ctx, split)
		if err != nil {
			return nil, err
		}
		if !complete {
			continue
		}
		capped, err := v.narrow(ctx, p, split.Filter, values)
		if err != nil {
			return nil, err
		}
		if v.ignored[split.Filter] {
			continue
		}
		for _, narrower := range capped {
			left, err := v.divide(ctx, narrower, splits[i+1:])
			if err != nil {
				return nil, err
			}
			open = append(open, left...)
		}
		return open, nil
	}
	return []*part{p}, nil
}

// completeSet returns a split's values, provided that their list is whole and no row has contradicted it.
func (v *survey) completeSet(ctx context.Context, split Split) (values []attr.Value, complete bool, err error) {
	if split.Every == nil && closedValues(v.family.Attribute(split.Filter)) == nil {
		return nil, false, nil
	}
	set, err := v.claimedValues(ctx, split)
	if err != nil {
		return nil, false, err
	}
	others := v.unlistedValues(split.Filter, set.values)
	if set.whyIncomplete == "" && len(others) > 0 {
		set.whyIncomplete = fmt.Sprintf("One has %s = %s, which is not among the known values, so there may be others.", split.Filter, others[0])
	}
	v.addReason(set.whyIncomplete)
	affordable := v.mostParts == 0 || len(set.values) <= v.mostParts
	return set.values, set.whyIncomplete == "" && affordable, nil
}

// narrow reads a part once for each value of a filter, and returns those that are still capped.
func (v *survey) narrow(ctx context.Context, p *part, filter string, values []attr.Value) ([]*part, error) {
	if closedValues(v.family.Attribute(filter)) == nil {
		// One listing of an agent serves every capped package, so requests grow with the sum of the sets and not their product.
		capped, err := v.readEach(ctx, v.filters, filter, values)
		if err != nil {
			return nil, err
		}
		values = nil
		for _, wide := range capped {
			values = append(values, wide.filters[filter])
		}
	}
	return v.readEach(ctx, p.filters, filter, values)
}

// readEach adds each value of a filter to some others, and returns the parts that are capped. It stops, with none,
// once the server is seen to ignore the filter.
func (v *survey) readEach(ctx context.Context, others family.Record, filter string, values []attr.Value) (capped []*part, _ error) {
	for batch := range slices.Chunk(values, partsAtOnce) {
		if v.ignored[filter] {
			break
		}
		var group errgroup.Group
		parts := make([]*part, len(batch))
		for i, value := range batch {
			filters := family.Record{filter: value}
			maps.Copy(filters, others)
			parts[i], _ = v.part(filters)
			group.Go(func() error { return v.read(ctx, parts[i]) })
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		for _, p := range parts {
			if v.wasIgnored(p, filter) {
				v.ignored[filter] = true
				v.addReason("The server ignores the filter " + filter + ".")
				return nil, nil
			}
			if p.capped {
				capped = append(capped, p)
			}
		}
	}
	return capped, nil
}

// wasIgnored reports a part with a row that one of its filters should have kept out.
func (v *survey) wasIgnored(p *part, filter string) bool {
	a := v.family.Attribute(filter)
	return slices.ContainsFunc(p.rows, func(row family.Record) bool { return !a.Same(row[filter], p.filters[filter]) })
}

// canMoveInto reports a part that an edit of a row could bring the row into.
func (v *survey) canMoveInto(p *part) bool {
	return slices.ContainsFunc(v.splits, func(split Split) bool {
		return p.filters.Has(split.Filter) && !v.filters.Has(split.Filter) && !v.family.Attribute(split.Filter).Replaces
	})
}

func (v *survey) addReason(sentence string) {
	if sentence != "" && !slices.Contains(v.reasons, sentence) {
		v.reasons = append(v.reasons, sentence)
	}
}

// unproved has a sentence for each open part, and then the reasons.
func (v *survey) unproved(open []*part) (sentences []string) {
	for _, p := range open {
		which := pluralNoun(v.family)
		if len(p.filters) > 0 {
			which += " with " + partName(p.filters)
		}
		sentence := fmt.Sprintf("There are %d or more %s, and no complete set of values divides them.", v.family.ListCap, which)
		sentences = append(sentences, sentence)
	}
	return append(sentences, v.reasons...)
}

func pluralNoun(f *family.Family) string { return strings.ReplaceAll(f.GroupName(), "_", " ") }
