package remote

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// spareRequests is how many more requests than single reads would take a family's slices may cost.
const spareRequests = 4

// slice is the part of a capped collection that one or two of the server's filters select.
type slice struct {
	filters family.Record
	done    chan struct{} // closed once the request has ended
	capped  bool          // set before that
}

// slicer chooses the slices that a refresh lists, from the values that state holds. The listing's mutex guards it.
type slicer struct {
	family *family.Family
	// rowsPerValue is, for each filter, how many rows of the capped first page shared a value on average.
	rowsPerValue map[string]float64
	// everywhere holds the values that every row of that page had. Filtering by one would return the same page.
	everywhere family.Record
	// doubts counts, for each filter, how many more of its slices were capped than were whole.
	doubts map[string]int
	slices map[string]*slice
	// credit is the requests that listings have saved so far, less those spent on slices.
	credit int
}

func newSlicer(f *family.Family, page []family.Record) *slicer {
	s := &slicer{
		family: f, rowsPerValue: map[string]float64{}, everywhere: family.Record{},
		doubts: map[string]int{}, slices: map[string]*slice{}, credit: spareRequests,
	}
	for _, name := range f.Filters {
		values := map[string]bool{}
		for _, row := range page {
			values[fmt.Sprint(row[name])] = true
		}
		if s.rowsPerValue[name] = float64(len(page)) / float64(len(values)); len(values) == 1 {
			s.everywhere[name] = page[0][name]
		}
	}
	return s
}

func sliceKey(filters family.Record) string { return fmt.Sprint(map[string]attr.Value(filters)) }

// next returns the slice to wait for, or a new one that the caller has to load. It returns nil when a single read is best.
func (s *slicer) next(known family.Record) (chosen *slice, isNew bool) {
	values := s.family.Sendable(known, s.family.Filters)
	var untried []family.Record
	var tooLarge []string
	// consider returns a slice that is on its way or whole, and so settles the matter.
	consider := func(names ...string) (settles *slice, capped bool) {
		filters := s.family.Sendable(values, names)
		switch tried := s.slices[sliceKey(filters)]; {
		case tried == nil:
			untried = append(untried, filters)
		case tried.capped:
			return nil, true
		default:
			return tried, false
		}
		return nil, false
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if s.rowsPerValue[name] <= 1 || s.everywhere.Has(name) && s.family.Attribute(name).Same(values[name], s.everywhere[name]) {
			continue
		}
		if settles, capped := consider(name); settles != nil {
			return pending(settles), false
		} else if capped {
			tooLarge = append(tooLarge, name)
		}
	}
	for i, first := range tooLarge {
		for _, second := range tooLarge[:i] {
			if settles, _ := consider(first, second); settles != nil {
				return pending(settles), false
			}
		}
	}
	if len(untried) == 0 || s.credit <= 0 {
		return nil, false
	}
	s.credit--
	chosen = &slice{filters: slices.MaxFunc(untried, func(x, y family.Record) int { return cmp.Compare(s.promise(x), s.promise(y)) }), done: make(chan struct{})}
	s.slices[sliceKey(chosen.filters)] = chosen
	return chosen, true
}

// pending is nil for a slice that has come and did not hold the object.
func pending(s *slice) *slice {
	select {
	case <-s.done:
		return nil
	default:
		return s
	}
}

// promise ranks filters: the widest first, unless its slices have mostly been capped, since those overlap and leave gaps.
func (s *slicer) promise(filters family.Record) float64 {
	least := math.Inf(1)
	for name := range filters {
		rows := s.rowsPerValue[name]
		if s.doubts[name] > 0 {
			rows = math.Sqrt(rows)
		}
		least = min(least, rows)
	}
	return least
}

func (s *slicer) finish(loaded *slice, capped bool) {
	loaded.capped = capped
	for name := range loaded.filters {
		if capped {
			s.doubts[name]++
		} else {
			s.doubts[name]--
		}
	}
	close(loaded.done)
}

// fromSlices looks for an object that a capped first page lacked. It returns nil when no slice worth asking for holds it.
func (s *Store) fromSlices(ctx context.Context, f *family.Family, shared *listing, known family.Record) family.Record {
	for {
		shared.mutex.Lock()
		row := shared.rows[f.KeyOf(known)]
		var wanted *slice
		var isNew bool
		switch {
		case shared.slicer == nil:
		case row != nil:
			shared.slicer.credit++
		default:
			wanted, isNew = shared.slicer.next(known)
		}
		shared.mutex.Unlock()
		if wanted == nil {
			return row
		}
		if isNew {
			// A slice that fails counts as whole, so that single reads follow, with retries and errors of their own.
			page, err := s.pageBy(ctx, f, family.Call{Values: wanted.filters, Limit: f.ListCap}, client.Request{Retry: client.RetryNever})
			if err != nil {
				page.Rows = nil
			}
			shared.mutex.Lock()
			shared.add(f, page.Rows)
			shared.slicer.finish(wanted, int64(len(page.Rows)) >= f.ListCap)
			shared.mutex.Unlock()
		}
		select {
		case <-wanted.done:
		case <-ctx.Done():
			return nil
		}
	}
}
