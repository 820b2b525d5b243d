// Package remote reads and writes the objects of any family, and decides what an answer proves: that an object is
// gone, that a list is whole, which version a write must name.
package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// Store serves one run. It is safe for concurrent use.
type Store struct {
	Client *client.Client
	// Splits gives the filters, besides enums and booleans, that divide a capped listing. Set it before the first read.
	Splits map[*family.Family][]Split
	// Gone recognises, by family, the rows that a destroy has left behind. No read returns them. Set it before the first.
	Gone map[*family.Family]func(family.Record) bool

	Activity Activity

	sharing    bool
	families   []*family.Family
	refreshes  atomic.Int64
	firstReads sync.WaitGroup // the refreshes that are always single reads
	opaqueTags atomic.Bool    // the server's tags have turned out not to be its updated_at
	hasWritten atomic.Bool
	written    sync.Map     // writtenKey to the updated_at that this run's last write left
	lookups    atomic.Int64 // the look-ups so far that a filter could answer
	changed    sync.Map     // the families that this run's writes could have changed
	cache      cache
}

// ClockSlack covers the Date header's whole seconds, and clocks that differ between the server's nodes.
const ClockSlack = 2 * time.Second

type writtenKey struct {
	family *family.Family
	id     string
}

// New returns a store for the given families. Without sharing, every refresh is a request of its own.
func New(c *client.Client, sharing bool, families ...*family.Family) *Store {
	s := &Store{Client: c, sharing: sharing, families: families}
	s.firstReads.Add(singleReadsFirst)
	return s
}

// CredentialError says that the routes of a resource or a data source take no API key.
type CredentialError struct{ TypeName string }

func (e *CredentialError) Error() string {
	return fmt.Sprintf("ServiceRadar's routes for %s ignore API keys. "+
		"Configure the provider with client_id and client_secret, or with api_token, in place of api_key.", e.TypeName)
}

// Reaches returns a *CredentialError when the kind of credential cannot be used for a family.
func (s *Store) Reaches(f *family.Family) error {
	switch {
	case !f.BearerOnly:
		return nil
	case f.ReadOnly:
		return s.RequireToken(family.Prefix + f.Plural) // not every read-only family has a single data source
	}
	return s.RequireToken(f.TypeName())
}

// RequireToken returns a *CredentialError that names a type, if the credential is an API key.
func (s *Store) RequireToken(typeName string) error {
	if s.Client.Settings.APIKey != "" {
		return &CredentialError{TypeName: typeName}
	}
	return nil
}

// Written is the answer to a write.
type Written struct {
	Object family.Record // nil after a delete
	// Began is when the first attempt was made, on the server's clock and up to a second early; zero when unknown.
	Began time.Time
}

// Write sends one of a family's writes. An update or delete without a precondition is sent once: someone may edit the
// object during a pause, so the caller has to read it before each attempt.
func (s *Store) Write(ctx context.Context, f *family.Family, operation *family.Operation, call family.Call) (Written, error) {
	return s.WriteUnless(ctx, f, operation, call, nil)
}

// WriteUnless is Write with a client.Request.GiveUp.
func (s *Store) WriteUnless(
	ctx context.Context, f *family.Family, operation *family.Operation, call family.Call, giveUp func(*client.Error) bool,
) (Written, error) {
	done := s.BeginWrite(f)
	defer done()
	answer, err := s.exchange(ctx, f, operation, call, policy{retry: writeRetry(f, operation, call), giveUp: giveUp})
	if err != nil {
		return Written{}, err
	}
	if operation == f.Delete {
		return Written{}, confirmDelete(operation, answer)
	}
	object, err := s.decode(f, answer, call.ID)
	if err != nil {
		return Written{}, err
	}
	s.written.Store(writtenKey{f, object.Text(family.ID)}, object.Text(family.UpdatedAt))
	result := Written{Object: object}
	if date, err := http.ParseTime(answer.Header.Get("Date")); err == nil {
		result.Began = date.Add(-answer.Elapsed)
	}
	return result, nil
}

func writeRetry(f *family.Family, operation *family.Operation, call family.Call) client.Retry {
	switch {
	case call.IfMatch != "" || call.IdempotencyKey != "":
		return client.RetryTransient
	case operation == f.Create:
		return client.RetryUnsent
	}
	return client.RetryNever
}

// confirmDelete refuses an answer that lacks what the server's own holds.
func confirmDelete(operation *family.Operation, answer *client.Response) error {
	members := family.Members(string(answer.Body))
	for _, name := range operation.Members {
		if members[name] == nil || string(members[name]) == "null" {
			return answer.Unexpected(errors.New("it does not confirm the delete"))
		}
	}
	return nil
}

// Reserve is client.Client.Reserve for an operation and the requests that go with it. Without a rate limit it does nothing.
func (s *Store) Reserve(ctx context.Context, operation *family.Operation, requests int) (_ context.Context, release func(), _ error) {
	if !operation.RateLimited {
		return ctx, func() {}, nil
	}
	return s.Client.Reserve(ctx, requests)
}

// LastWrite is the updated_at that this run's last write of an object left; the zero time when there was none.
func (s *Store) LastWrite(f *family.Family, id string) time.Time {
	stored, _ := s.written.Load(writtenKey{f, id})
	at, _ := stored.(string)
	return family.Time(at)
}

// HasWritten reports that the run has sent a write, and so is an apply.
func (s *Store) HasWritten() bool { return s.hasWritten.Load() }

// BeginWrite stops the run's listings from answering for what a write to a family could change. Call done once the write
// is over, whatever came of it, to drop those reads from the cache.
func (s *Store) BeginWrite(f *family.Family) (done func()) {
	s.hasWritten.Store(true)
	affected := []*family.Family{f}
	for _, other := range s.families {
		if slices.Contains(f.AlsoChanges, other.Name) {
			affected = append(affected, other)
		}
	}
	for _, each := range affected {
		s.changed.Store(each, true)
	}
	return func() {
		for _, each := range affected {
			s.cache.drop(each)
		}
	}
}
