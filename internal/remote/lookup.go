package remote

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// singleLookupsFirst is how many of a run's look-ups ask the server for their name alone.
// That keeps a small run fast on a large server.
const singleLookupsFirst = 2

// mostSharedParts keeps a few look-ups from paying for a listing of every agent.
const mostSharedParts = 16

// lookUp returns the rows that have the wanted values, from the run's listing where that proves the same as a request.
func (s *Store) lookUp(ctx context.Context, f *family.Family, wanted family.Record) ([]family.Record, error) {
	// These are the filters that a single look-up would send.
	filters := exactFilters(wanted)
	maps.DeleteFunc(filters, func(name string, _ attr.Value) bool { return !slices.Contains(f.Filters, name) })
	if !s.sharesLookup(f, filters) {
		return s.newListing(f).matching(ctx, wanted)
	}
	l := s.sharedListing(ctx, f)
	for _, partFilters := range partsToShare(f, filters) {
		whole, fresh, err := l.proveOnce(ctx, partFilters, len(filters) > 0)
		if err != nil {
			return nil, err
		}
		rows := l.rowsWith(wanted, filters)
		// A name that an older listing lacks is asked for again: another provider may have made the object since.
		mayBeNew := whole && len(rows) == 0 && !fresh
		if mayBeNew || !s.canShare(f) {
			break
		}
		onlyPossibleRow := len(rows) == 1 && isUniqueKey(f, filters)
		if whole || onlyPossibleRow {
			return rows, nil
		}
	}
	return s.newListing(f).matching(ctx, wanted)
}

// sharesLookup counts a look-up, and reports whether the run's listing should answer it.
func (s *Store) sharesLookup(f *family.Family, filters family.Record) bool {
	if !s.canShare(f) {
		return false
	}
	if len(filters) == 0 {
		return true // a request of its own would be for the whole collection too
	}
	count := s.lookups.Add(1)
	return count > singleLookupsFirst
}

// partsToShare returns the filters of the parts that can answer a look-up, the collection's first. Past the cap,
// look-ups that differ only in their name can still share the part of a scope or a provider.
func partsToShare(f *family.Family, filters family.Record) []family.Record {
	parts := []family.Record{nil}
	withoutName := maps.Clone(filters)
	delete(withoutName, f.FindBy[0])
	if len(withoutName) > 0 && len(withoutName) < len(filters) {
		parts = append(parts, withoutName)
	}
	return parts
}

// proveOnce surveys a part of the run's listing, once; fresh says that this call was the first to read it. Where a
// narrower request can follow, with errors of its own, a failure only proves nothing.
func (l *listing) proveOnce(ctx context.Context, filters family.Record, canNarrow bool) (whole, fresh bool, err error) {
	if canNarrow && !l.isWorthAsking() {
		return false, false, nil
	}
	_, fresh = l.part(filters)
	key := Key{Name: strings.TrimSpace("the " + pluralNoun(l.family) + " " + partName(filters)), RateLimited: l.family.List.RateLimited}
	whole, err = fetchOnce(ctx, &l.proofs, key, func(ctx context.Context) (bool, error) {
		v := l.survey(filters)
		v.mostParts = mostSharedParts
		open, err := v.prove(ctx)
		if !isAnswer(err) {
			l.chargeFailure()
		}
		return len(open) == 0, err
	})
	if err != nil && canNarrow {
		return false, false, nil
	}
	return whole, fresh, err
}

// isUniqueKey reports values that the server lets no two objects share, so that one row is proof enough.
func isUniqueKey(f *family.Family, values family.Record) bool {
	if f.LooselyUnique {
		return false
	}
	lacks := func(name string) bool { return !values.Has(name) }
	return slices.ContainsFunc(f.Unique, func(key []string) bool { return !slices.ContainsFunc(key, lacks) })
}
