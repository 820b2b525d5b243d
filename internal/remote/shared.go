package remote

import (
	"context"
	"maps"
	"net/http"
	"sync"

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

type sharedReads struct {
	enabled bool
	ahead   []*family.Family

	mutex    sync.Mutex
	reads    int
	first    sync.WaitGroup
	listings map[*family.Family]*listing
}

type listing struct {
	firstPage sync.Once

	mutex  sync.Mutex
	rows   map[string]family.Record
	next   string  // the cursor of a page that nobody has asked for yet
	slicer *slicer // nil unless the first page was capped
}

// Refresh reads an object as Get does, but may answer from a listing that this run's reads share.
func (s *Store) Refresh(ctx context.Context, f *family.Family, known family.Record) (family.Record, error) {
	if !s.shared.enabled || f.List == nil {
		return s.Get(ctx, f, known)
	}
	switch reads := s.shared.count(); {
	case reads <= singleReadsFirst:
		defer s.shared.first.Done()
		return s.Get(ctx, f, known)
	case reads == readsBeforeFetchingAhead && !s.opaqueTags.Load() && !s.hasWritten.Load():
		for _, other := range s.shared.ahead {
			if !other.MayBeMissing {
				go s.listingOf(context.WithoutCancel(ctx), other)
			}
		}
	}
	if !s.listingCanAnswer(f, known) {
		return s.Get(ctx, f, known)
	}
	shared := s.listingOf(ctx, f)
	row := s.fromSlices(ctx, f, shared, known)
	if next := shared.takeCursor(row == nil); next != "" {
		// Later reads gain from the next page; this one does not wait for it.
		go s.load(context.WithoutCancel(ctx), f, shared, next)
	}
	if row == nil || isSuccessor(f, row, known) || !isWhole(f, row, known) || !s.listingCanAnswer(f, known) {
		return s.Get(ctx, f, known)
	}
	return maps.Clone(row), nil
}

// count numbers a read. The caller of one of the first must report its end.
func (r *sharedReads) count() int {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.reads++; r.reads <= singleReadsFirst {
		r.first.Add(1)
	}
	return r.reads
}

// listingOf returns once the first page has come or failed, and the first reads have shown the server's tags.
func (s *Store) listingOf(ctx context.Context, f *family.Family) *listing {
	s.shared.mutex.Lock()
	if s.shared.listings[f] == nil {
		s.shared.listings[f] = &listing{rows: map[string]family.Record{}}
	}
	shared := s.shared.listings[f]
	s.shared.mutex.Unlock()
	if f.List.RateLimited {
		defer client.StopClock(ctx)() // every caller waits for the one listing's turn
	}
	shared.firstPage.Do(func() {
		s.load(ctx, f, shared, "")
		s.shared.first.Wait()
	})
	return shared
}

func (s *Store) listingCanAnswer(f *family.Family, known family.Record) bool {
	// A plan writes nothing. Where one process goes on to apply and plan again, its listings are out of date.
	if s.hasWritten.Load() {
		return false
	}
	// A row has no ETag, so its version has to be its updated_at.
	at := known.Text(family.UpdatedAt)
	return !f.Versioned || !s.opaqueTags.Load() && (at == "" || known.Text(family.ETag) == TagAt(at))
}

// load leaves a listing as it is on failure: single reads follow, with retries and errors of their own.
func (s *Store) load(ctx context.Context, f *family.Family, shared *listing, after string) {
	policy := client.Request{Retry: client.RetryNever}
	if f.List.RateLimited { // single reads are the worst answer to a spent budget
		policy = client.Request{GiveUp: func(failure *client.Error) bool { return failure.Status != http.StatusTooManyRequests }}
	}
	page, err := s.pageBy(ctx, f, family.Call{Limit: f.ListCap, After: after}, policy)
	if err != nil {
		return
	}
	shared.mutex.Lock()
	defer shared.mutex.Unlock()
	shared.add(f, page.Rows)
	shared.next = page.Next
	if !f.Paged && f.ListCap > 0 && int64(len(page.Rows)) >= f.ListCap {
		shared.slicer = newSlicer(f, page.Rows)
	}
}

func (l *listing) add(f *family.Family, rows []family.Record) {
	for _, row := range rows {
		l.rows[f.KeyOf(row)] = row
	}
}

// takeCursor gives the cursor of the next page to the first caller that has missed its row.
func (l *listing) takeCursor(missed bool) (next string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if missed {
		next, l.next = l.next, ""
	}
	return next
}
