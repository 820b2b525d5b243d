package remote

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// A run's first look-ups ask the server for their name alone, which keeps a small run fast on a large server.
const singleLookupsFirst = 2

// mostSharedParts keeps a few look-ups from paying for a listing of every agent.
const mostSharedParts = 16

// sharedList is a listing that a run's look-ups share.
type sharedList struct {
	rows  []family.Record
	whole bool
}

// lookUp is matching, answered from a shared listing where that proves the same.
func (s *Store) lookUp(ctx context.Context, f *family.Family, wanted family.Record) ([]family.Record, error) {
	if !s.shared.enabled || s.hasWritten.Load() {
		return s.matching(ctx, f, wanted)
	}
	// The filters that a single look-up would send.
	filters := exactFilters(wanted)
	maps.DeleteFunc(filters, func(name string, _ attr.Value) bool { return !slices.Contains(f.Filters, name) })
	if len(filters) > 0 && s.lookups.Add(1) <= singleLookupsFirst {
		return s.matching(ctx, f, wanted)
	}
	// Past the cap, look-ups that differ only in their name can still share the listing of a scope or a provider.
	parts, others := []family.Record{nil}, maps.Clone(filters)
	if delete(others, f.FindBy[0]); len(others) > 0 && len(others) < len(filters) {
		parts = append(parts, others)
	}
	for _, part := range parts {
		list, fresh, err := s.sharedList(ctx, f, part, len(filters) > 0)
		if err != nil {
			return nil, err
		}
		rows := list.matching(f, wanted, filters)
		// A name that an older listing lacks is asked for again: another provider may have made the object since.
		if s.hasWritten.Load() || list.whole && len(rows) == 0 && !fresh {
			break
		}
		if list.whole || len(rows) == 1 && isUniqueKey(f, filters) {
			return rows, nil
		}
	}
	return s.matching(ctx, f, wanted)
}

// sharedList reads a part once for the run; fresh says that this call did. Where a narrower request can follow, with
// errors of its own, a failure is kept as a listing that proves nothing.
func (s *Store) sharedList(ctx context.Context, f *family.Family, part family.Record, canNarrow bool) (list sharedList, fresh bool, err error) {
	if f.List.RateLimited {
		defer client.StopClock(ctx)() // every caller waits for the one listing's turn
	}
	list, err = Cached(s, "look-ups in "+f.Name+" "+partName(part), func() (sharedList, error) {
		fresh = true
		v := s.newSurvey(f, part)
		v.mostParts = mostSharedParts
		rows, err := v.whole(ctx)
		if capped, ok := errors.AsType[*CapError](err); ok {
			return sharedList{rows: capped.Seen}, nil
		}
		if err != nil && canNarrow {
			return sharedList{}, nil
		}
		return sharedList{rows, true}, err
	})
	return list, fresh, err
}

// matching returns copies of the wanted rows. It compares the filters byte for byte, as the server would.
func (l sharedList) matching(f *family.Family, wanted, filters family.Record) (rows []family.Record) {
	names := slices.Collect(maps.Keys(filters))
	for _, row := range l.rows {
		if !slices.ContainsFunc(names, func(name string) bool { return !filters[name].Equal(row[name]) }) && f.Matches(row, wanted) {
			rows = append(rows, maps.Clone(row))
		}
	}
	return sorted(f, rows)
}

// isUniqueKey reports values that the server lets no two objects share, so that one row is proof enough.
func isUniqueKey(f *family.Family, values family.Record) bool {
	return !f.LooselyUnique && slices.ContainsFunc(f.Unique, func(key []string) bool {
		return !slices.ContainsFunc(key, func(name string) bool { return !values.Has(name) })
	})
}
