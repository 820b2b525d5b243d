package provider

import (
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// run is what the resources of one plan or one apply share. Terraform configures the provider anew for each.
type run struct {
	store                *remote.Store
	disableBeforeDestroy bool

	refreshed  sync.Map // IDs that were read
	created    sync.Map // IDs that a create returned
	keyHolders sync.Map // ownedKey to the ID of a live object whose state has that key
	keyLocks   sync.Map // ownedKey to *sync.Mutex
	kept       sync.Map // IDs that the plan keeps
	destroyed  sync.Map // IDs that the plan destroys
}

func contains(set *sync.Map, id string) bool {
	_, ok := set.Load(id)
	return ok
}

// pauses backs off from a multiple of the client's first pause, up to the client's longest.
func (r *run) pauses(first float64) backoff.RetryOption {
	unit := r.store.Client.Settings.FirstPause
	return backoff.WithBackOff(&backoff.ExponentialBackOff{
		InitialInterval: time.Duration(first * float64(unit)), MaxInterval: 32 * unit,
		Multiplier: backoff.DefaultMultiplier, RandomizationFactor: 0.2,
	})
}

// untilDeadline leaves the context alone to bound a retry loop.
var untilDeadline = backoff.WithMaxElapsedTime(0)
