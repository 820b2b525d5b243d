package remote

import (
	"context"
	"maps"
	"sync"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// A provider is not told how many objects a run will read. The first few reads are therefore single, which keeps a
// small run fast on a large server, and shows what the server's tags look like. Seven of them, a token exchange
// and four listings make twelve requests.
const singleReadsFirst = 7

type sharedReads struct {
	enabled bool

	mutex    sync.Mutex
	singles  int
	first    sync.WaitGroup
	listings map[*family.Family]*listing
}

type listing struct {
	firstPage sync.Once

	mutex sync.Mutex
	rows  map[string]family.Record
	next  string // the cursor of a page that nobody has asked for yet
}

// Refresh reads an object as Get does, but may answer from a listing that this run's reads share.
func (s *Store) Refresh(ctx context.Context, f *family.Family, known family.Record) (family.Record, error) {
	if !s.shared.enabled {
		return s.Get(ctx, f, known)
	}
	shared := s.shared.listingFor(f)
	if shared == nil {
		defer s.shared.first.Done()
		return s.Get(ctx, f, known)
	}
	if !s.listingCanAnswer(f, known) {
		return s.Get(ctx, f, known)
	}
	shared.firstPage.Do(func() {
		s.load(ctx, f, shared, "")
		s.shared.first.Wait()
	})
	row, next := shared.take(known.Text(family.ID))
	if next != "" {
		// Later reads gain from the next page; this one does not wait for it.
		go s.load(context.WithoutCancel(ctx), f, shared, next)
	}
	if row == nil || !s.listingCanAnswer(f, known) {
		return s.Get(ctx, f, known)
	}
	return maps.Clone(row), nil
}

// listingFor returns nil for one of the first reads, whose end the caller must then report.
func (r *sharedReads) listingFor(f *family.Family) *listing {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.singles < singleReadsFirst {
		r.singles++
		r.first.Add(1)
		return nil
	}
	if r.listings[f] == nil {
		r.listings[f] = &listing{rows: map[string]family.Record{}}
	}
	return r.listings[f]
}

func (s *Store) listingCanAnswer(f *family.Family, known family.Record) bool {
	if _, written := s.written.Load(known.Text(family.ID)); written {
		return false
	}
	// A row has no ETag, so its version has to be its updated_at.
	at := known.Text(family.UpdatedAt)
	return !f.Versioned || !s.opaqueTags.Load() && (at == "" || known.Text(family.ETag) == TagAt(at))
}

// load leaves a listing as it is on failure: single reads follow, with retries and errors of their own.
func (s *Store) load(ctx context.Context, f *family.Family, shared *listing, after string) {
	page, err := s.page(ctx, f, family.Call{Limit: f.ListCap, After: after}, client.RetryNever)
	if err != nil {
		return
	}
	shared.mutex.Lock()
	defer shared.mutex.Unlock()
	for _, row := range page.Rows {
		shared.rows[row.Text(family.ID)] = row
	}
	shared.next = page.Next
}

// take returns a row or, to the first caller that misses, the cursor of the next page.
func (l *listing) take(id string) (row family.Record, next string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if row = l.rows[id]; row == nil {
		next, l.next = l.next, ""
	}
	return row, next
}
