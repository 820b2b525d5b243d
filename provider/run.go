package provider

import (
	"errors"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// run is what the resources of one plan or one apply share. `terraform test` can keep one for many plans and applies,
// so nothing in it may assume that an object is planned only once.
type run struct {
	store                *remote.Store
	disableBeforeDestroy bool

	refreshed  sync.Map // IDs that were read
	created    sync.Map // IDs that a create returned
	replayable sync.Map // those of them that a configured key may have replayed, to their entries
	keyHolders sync.Map // ownedKey to the ID of a live object whose state has that key
	keyLocks   sync.Map // ownedKey to *sync.Mutex
	kept       sync.Map // IDs that the plan keeps, to their entries
	destroyed  sync.Map // IDs that the plan destroys, to their entries
}

// heldByAnother reports whether a map has an ID under another entry of the state than the one remembered.
func heldByAnother(entries *sync.Map, id string, m memory) bool {
	entry, ok := entries.Load(id)
	return ok && entry != m.Entry
}

func contains(set *sync.Map, id string) bool {
	_, ok := set.Load(id)
	return ok
}

// pauses backs off from a multiple of the client's first pause, up to the client's longest.
func (r *run) pauses(first float64) backoff.RetryOption {
	settings := r.store.Client.Settings
	return backoff.WithBackOff(&backoff.ExponentialBackOff{
		InitialInterval: time.Duration(first * float64(settings.FirstPause)), MaxInterval: settings.LongestPause(),
		Multiplier: backoff.DefaultMultiplier, RandomizationFactor: 0.2,
	})
}

// afterPause has a retry loop go on after a failure, and wait as long as the server asked.
func afterPause(err error) error {
	if wait := client.AsError(err).RetryAfter; wait > 0 && wait <= client.MaxRetryAfter {
		return errors.Join(err, &backoff.RetryAfterError{Duration: wait})
	}
	return err
}

// exhausted reports whether a retry loop should stop after its latest failure.
func (r *run) exhausted(failures int, refusal *client.Error) bool {
	return !refusal.Transient || refusal.RetryAfter > client.MaxRetryAfter || failures > r.store.Client.Settings.MaxRetries
}

// untilDeadline leaves the context alone to bound a retry loop.
var untilDeadline = backoff.WithMaxElapsedTime(0)
