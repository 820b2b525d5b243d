package remote

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// fetchTimeout ends a shared read whose retries never would. Each caller stops waiting at its own deadline.
const fetchTimeout = 15 * time.Minute

// Key identifies a read that the callers of one run share.
type Key struct {
	// Name says what is read, in words that suit an error: "the list of agents".
	Name string
	// DroppedBy lists the families whose writes could change the answer.
	DroppedBy []*family.Family
	// RateLimited says that the read may wait for a turn under the server's rate limit, which no caller's timeout counts.
	RateLimited bool
}

// Shared makes a read once for all of a run's callers, who must not change its result.
//
// Answers are kept, and the server's own refusal is an answer. A failure reaches the callers that were waiting for it,
// and the next one asks again.
func Shared[T any](ctx context.Context, s *Store, key Key, fetch func(context.Context) (T, error)) (T, error) {
	return fetchOnce(ctx, &s.cache, key, fetch)
}

// cache holds reads that have been answered or are under way. The zero value is empty.
type cache struct {
	mutex   sync.Mutex
	entries map[string]*entry
}

type entry struct {
	droppedBy []*family.Family
	done      chan struct{}
	value     any
	err       error
}

func fetchOnce[T any](ctx context.Context, c *cache, key Key, fetch func(context.Context) (T, error)) (T, error) {
	e, isNew := c.entry(key)
	if isNew {
		go c.fill(ctx, key.Name, e, func(ctx context.Context) (any, error) { return fetch(ctx) })
	}
	if key.RateLimited {
		resume := client.StopClock(ctx)
		defer resume()
	}
	select {
	case <-e.done:
		value, _ := e.value.(T)
		return value, e.err
	case <-ctx.Done():
		var none T
		return none, fmt.Errorf("The wait for %s ended: %w.", key.Name, ctx.Err())
	}
}

func (c *cache) entry(key Key) (e *entry, isNew bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if existing := c.entries[key.Name]; existing != nil {
		return existing, false
	}
	if c.entries == nil {
		c.entries = map[string]*entry{}
	}
	e = &entry{droppedBy: key.DroppedBy, done: make(chan struct{})}
	c.entries[key.Name] = e
	return e, true
}

// fill runs a fetch apart from the caller that started it, whose deadline is not that of the others.
func (c *cache) fill(caller context.Context, name string, e *entry, fetch func(context.Context) (any, error)) {
	ctx, cancel := client.WithTimeout(context.WithoutCancel(caller), fetchTimeout)
	defer cancel()
	defer close(e.done)
	e.value, e.err = fetch(ctx)
	if isAnswer(e.err) {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.entries[name] == e {
		delete(c.entries, name)
	}
}

// drop forgets the reads that a write to a family could have changed.
func (c *cache) drop(f *family.Family) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	maps.DeleteFunc(c.entries, func(_ string, e *entry) bool { return slices.Contains(e.droppedBy, f) })
}

// isAnswer reports an outcome that asking again would not change: success, a capped list, or ServiceRadar's own 403 or 404.
func isAnswer(err error) bool {
	_, capped := errors.AsType[*CapError](err)
	refusal := client.AsError(err)
	forbidden := refusal.Native && refusal.Status == http.StatusForbidden
	return err == nil || capped || forbidden || refusal.NotFound()
}
