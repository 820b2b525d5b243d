package remote

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// ListBestEffort is ListRows, but where that would be a *CapError it also splits by every value that
// can be found. The sentences in unproved say where objects may still be missing; there are none for a proved list.
func (s *Store) ListBestEffort(ctx context.Context, f *family.Family) (rows []family.Record, unproved []string, err error) {
	if f.List == nil {
		rows, err = s.List(ctx, f, nil)
		return rows, nil, err
	}
	v := s.newListing(f).survey(nil)
	open, err := v.prove(ctx)
	if err != nil {
		return nil, nil, err
	}
	if len(open) > 0 {
		if err := v.search(ctx, open); err != nil {
			return nil, nil, err
		}
		summary := fmt.Sprintf("Found %d %s by trying every value that could be found. Others may exist.", len(v.seen()), pluralNoun(f))
		unproved = append(v.unproved(open), summary)
	}
	return v.rowsWith(nil, nil), unproved, nil
}

// search reads the open parts by every value that a source or a row names, until no new row turns up.
func (v *survey) search(ctx context.Context, open []*part) error {
	found := map[string][]attr.Value{}
	for _, split := range v.splits {
		values, err := v.candidateValues(ctx, split)
		if err != nil {
			return err
		}
		found[split.Filter] = values
	}
	for {
		before := len(v.seen())
		for filter, values := range found {
			found[filter] = distinct(append(values, v.unlistedValues(filter, values)...))
		}
		for _, p := range open {
			if err := v.tryEverySplit(ctx, p, v.splits, found); err != nil {
				return err
			}
		}
		if len(v.seen()) == before {
			return nil
		}
	}
}

// candidateValues returns the values that a split claims to be all, and those of its hints.
func (v *survey) candidateValues(ctx context.Context, split Split) ([]attr.Value, error) {
	claimed, err := v.claimedValues(ctx, split)
	if err != nil {
		return nil, err
	}
	values := slices.Clone(claimed.values)
	for _, hint := range split.Hints {
		hinted, err := v.ask(ctx, split.Filter, hint)
		if err != nil {
			return nil, err
		}
		v.addReason(hinted.whyIncomplete)
		values = append(values, hinted.values...)
	}
	return values, nil
}

// tryEverySplit does not stop at the first split, because a provider's rows can name a scope that nothing else does.
func (v *survey) tryEverySplit(ctx context.Context, p *part, splits []Split, found map[string][]attr.Value) error {
	for i, split := range splits {
		if p.filters.Has(split.Filter) {
			continue
		}
		capped, err := v.narrow(ctx, p, split.Filter, found[split.Filter])
		if err != nil {
			return err
		}
		for _, narrower := range capped {
			if err := v.tryEverySplit(ctx, narrower, splits[i+1:], found); err != nil {
				return err
			}
		}
	}
	return nil
}

// distinct drops repeats, and the values that no filter can ask for.
func distinct(values []attr.Value) []attr.Value {
	var kept []attr.Value
	listed := map[string]bool{}
	for _, value := range values {
		canFilter := family.Known(value) && !value.Equal(types.StringValue(""))
		if canFilter && !listed[value.String()] {
			listed[value.String()] = true
			kept = append(kept, value)
		}
	}
	return kept
}
