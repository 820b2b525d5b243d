package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// A provider is not told how many objects a run will read. The first few reads are therefore single, which keeps a
// small run fast on a large server, and shows what the server's tags look like. Seven of them, a token exchange
// and four listings make twelve requests.
const singleReadsFirst = 7

// A run that gets this far is large. The remaining listings are then fetched ahead, since each would otherwise
// stall all of Terraform's workers for a round trip.
const readsBeforeFetchingAhead = 40

// spareRequests is how many more requests than single reads would take a family's parts may cost.
const spareRequests = 4

// failureCost is what a failed listing counts for in requests. It can take a whole request_timeout, so two are enough.
const failureCost = 3

// Refresh reads an object as Get does, but may answer from the run's listing.
func (s *Store) Refresh(ctx context.Context, f *family.Family, known family.Record) (family.Record, error) {
	if !s.sharing || f.List == nil {
		return s.Get(ctx, f, known)
	}
	switch reads := s.refreshes.Add(1); {
	case reads <= singleReadsFirst:
		defer s.firstReads.Done()
		return s.Get(ctx, f, known)
	case reads == readsBeforeFetchingAhead && !s.opaqueTags.Load():
		s.fetchAhead(ctx)
	}
	if s.listingCanAnswer(f, known) {
		row := s.sharedListing(ctx, f).rowOf(ctx, known)
		if row != nil && !isSuccessor(f, row, known) && isWhole(f, row, known) && s.listingCanAnswer(f, known) {
			return maps.Clone(row), nil
		}
	}
	return s.Get(ctx, f, known)
}

func (s *Store) listingCanAnswer(f *family.Family, known family.Record) bool {
	// A row has no ETag, so its version has to be its updated_at.
	at := known.Text(family.UpdatedAt)
	return s.canShare(f) && (!f.Versioned || !s.opaqueTags.Load() && (at == "" || known.Text(family.ETag) == TagAt(at)))
}

// fetchAhead starts the listings of the families that every server has.
func (s *Store) fetchAhead(ctx context.Context) {
	for _, f := range s.families {
		if f.MayBeMissing || !s.canShare(f) {
			continue
		}
		l := s.sharedListing(ctx, f)
		collection, _ := l.part(nil)
		go l.tryPage(context.WithoutCancel(ctx), collection, 0)
	}
}

// rowOf returns an object's row, or nil when no part worth asking for holds it.
func (l *listing) rowOf(ctx context.Context, known family.Record) family.Record {
	collection, _ := l.part(nil)
	var row family.Record
	var tried *part
	next := collection
	for next != nil && next != tried {
		l.tryPage(ctx, next, 0)
		tried = next
		row, next = l.locate(collection, known)
	}
	l.store.firstReads.Wait() // they show whether a row's tag can be trusted
	pages, ended := l.progress(collection)
	if row == nil && pages > 0 && !ended {
		go l.tryPage(context.WithoutCancel(ctx), collection, pages) // later reads gain from it; this one does not wait
	}
	return row
}

// tryPage asks for a page once. After a failure single reads follow, with retries and errors of their own.
func (l *listing) tryPage(ctx context.Context, p *part, number int) {
	pages, _ := l.progress(p)
	if pages > number || !l.isWorthAsking() {
		return
	}
	how := policy{retry: client.RetryNever}
	if l.family.List.RateLimited { // single reads are the worst answer to a spent budget
		how = policy{giveUp: func(failure *client.Error) bool { return failure.Status != http.StatusTooManyRequests }}
	}
	_ = l.fetchPage(ctx, p, number, func(ctx context.Context) error {
		err := l.readPage(ctx, p, how)
		if isAnswer(err) {
			return err
		}
		l.chargeFailure()
		return errors.Join(errSingleAttempt, err)
	})
}

// isWorthAsking is false once a listing has cost more requests than single reads would have.
func (l *listing) isWorthAsking() bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.saved+spareRequests >= 0
}

func (l *listing) chargeFailure() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.saved -= failureCost
}

// locate returns an object's row or else, past the cap, the part that should hold it by the values in state: that of
// one filter, or of two whose own parts are capped. It returns neither when a single read is best.
func (l *listing) locate(collection *part, known family.Record) (family.Record, *part) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	f := l.family
	if i, listed := l.index[f.KeyOf(known)]; listed {
		l.saved++
		return l.rows[i], nil
	}
	if !collection.capped {
		return nil, nil
	}
	if l.rowsPerValue == nil {
		l.rowsPerValue = rowsPerValue(f, collection.rows)
	}
	var singles, pairs []family.Record
	var capped []string
	for _, name := range slices.Sorted(maps.Keys(f.Sendable(known, f.Filters))) {
		filters, rows := f.Sendable(known, []string{name}), l.rowsPerValue[name]
		if rows <= 1 || int(rows) == len(collection.rows) && f.Attribute(name).Same(filters[name], collection.rows[0][name]) {
			continue // the filter would select one row, or the same rows again
		}
		singles = append(singles, filters)
		if p := l.parts[partName(filters)]; p != nil && p.capped {
			for _, other := range capped {
				pairs = append(pairs, f.Sendable(known, []string{name, other}))
			}
			capped = append(capped, name)
		}
	}
	var unread []family.Record
	for _, filters := range append(singles, pairs...) {
		if p := l.parts[partName(filters)]; p == nil {
			unread = append(unread, filters)
		} else if !p.capped {
			return nil, p // it is whole or on its way, and so settles the matter
		}
	}
	if len(unread) == 0 || l.saved+spareRequests <= 0 {
		return nil, nil
	}
	l.saved--
	best := &part{filters: slices.MaxFunc(unread, func(x, y family.Record) int { return cmp.Compare(l.expectedRows(x), l.expectedRows(y)) })}
	l.parts[partName(best.filters)] = best
	return nil, best
}

func rowsPerValue(f *family.Family, rows []family.Record) map[string]float64 {
	averages := map[string]float64{}
	for _, name := range f.Filters {
		values := map[string]bool{}
		for _, row := range rows {
			values[fmt.Sprint(row[name])] = true
		}
		averages[name] = float64(len(rows)) / float64(len(values))
	}
	return averages
}

// expectedRows ranks the widest filter first, unless most of its parts were capped, since those overlap and leave gaps.
func (l *listing) expectedRows(filters family.Record) float64 {
	least := math.Inf(1)
	for name := range filters {
		rows, wereCapped := l.rowsPerValue[name], map[bool]int{}
		for _, p := range l.parts {
			if p.filters.Has(name) && p.ended() {
				wereCapped[p.capped]++
			}
		}
		if wereCapped[true] > wereCapped[false] {
			rows = math.Sqrt(rows)
		}
		least = min(least, rows)
	}
	return least
}
