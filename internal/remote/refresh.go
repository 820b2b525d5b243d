package remote

import (
	"context"
	"errors"
	"maps"
	"net/http"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// singleReadsFirst is how many refreshes get a request of their own, since a provider is not told how many objects a
// run will read. They keep a small run fast on a large server, and show what the server's tags look like. Seven of
// them, a token exchange and four listings make twelve requests.
const singleReadsFirst = 7

// readsBeforeFetchingAhead marks a run as large. The remaining listings are then fetched ahead, since each would
// otherwise stall all of Terraform's workers for a round trip.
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
	reads := s.refreshes.Add(1)
	switch {
	case reads <= singleReadsFirst:
		defer s.firstReads.Done()
		return s.Get(ctx, f, known)
	case reads == readsBeforeFetchingAhead && !s.opaqueTags.Load():
		s.fetchAhead(ctx)
	}
	if s.listingCanAnswer(f, known) {
		row := s.sharedListing(ctx, f).rowOf(ctx, known)
		// The question is asked again, because the wait for the row may have shown that tags are opaque.
		if row != nil && !isSuccessor(f, row, known) && isWhole(f, row, known) && s.listingCanAnswer(f, known) {
			return maps.Clone(row), nil
		}
	}
	return s.Get(ctx, f, known)
}

func (s *Store) listingCanAnswer(f *family.Family, known family.Record) bool {
	if !s.canShare(f) {
		return false
	}
	if !f.Versioned {
		return true
	}
	// A row has no ETag, so its version has to be its updated_at.
	at := known.Text(family.UpdatedAt)
	tagIsTimestamp := at == "" || known.Text(family.ETag) == TagAt(at)
	return tagIsTimestamp && !s.opaqueTags.Load()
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
	return l.requestsSaved+spareRequests >= 0
}

func (l *listing) chargeFailure() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.requestsSaved -= failureCost
}
