package idempotency

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// holderWait is how long a create waits for its own apply to delete the object in its way, as a multiple of the client's
// first pause. Terraform runs the create and the delete at once when an address changes without a moved block.
const holderWait = 12

// maxClashes bounds how often a create is sent again after its holder has gone.
const maxClashes = 3

// holderError says why an object that is in a create's way was not taken for its result.
type holderError struct {
	holder family.Record
	why    string
	// mayBeOurs says that an attempt at this create may have made the holder, which someone has edited since.
	mayBeOurs bool
}

func (e *holderError) Error() string { return e.why }

// databaseRefused recognises the answers that the server gives, among other causes, when its database refuses a taken
// name or a reference to nothing. They name neither.
func databaseRefused(refusal *client.Error) bool {
	internalError := refusal.Native && refusal.Status == http.StatusInternalServerError
	return internalError || refusal.Code == client.CodeIdempotencyUnavailable
}

func saysTaken(f *family.Family, refusal *client.Error) bool {
	return refusal.Says(cmp.Or(f.Taken, "has already been taken"))
}

// holdersOf returns the other objects that share a unique key with the given values.
func holdersOf(ctx context.Context, c *lifecycle.Change, values family.Record) ([]family.Record, error) {
	holders, err := c.Store.Holders(ctx, c.Family, c.Compare(ctx, values).NormalizeConfig(values))
	return slices.DeleteFunc(holders, values.SameObject), err
}

// createWhenFree repeats a create that another object was in the way of, if that object goes within a few seconds.
func (s *Base) createWhenFree(ctx context.Context, c *lifecycle.Change, attempt func() (family.Record, error)) (family.Record, error) {
	for clashes := 1; ; clashes++ {
		removedBefore := s.removed.Load()
		object, err := attempt()
		if object != nil || clashes == maxClashes {
			return object, err
		}
		if !isClash(c.Family, err) || !s.awaitRelease(ctx, c, removedBefore) {
			return nil, err
		}
	}
}

// isClash reports whether a create failed on another object's unique key, and can safely be sent again.
func isClash(f *family.Family, err error) bool {
	if clash, ok := errors.AsType[*holderError](err); ok && !clash.mayBeOurs {
		return true
	}
	refusal := client.AsError(err)
	// Where the server would take a second object, only a certain refusal allows another attempt.
	mayDuplicate := f.LooselyUnique && refusal.MayHaveLanded
	return saysTaken(f, refusal) && !mayDuplicate
}

var errStillHeld = errors.New("the key is still held")

// awaitRelease reports whether the object that held one of a create's unique keys has gone. It waits past holderWait
// only for a delete that this run has begun.
func (s *Base) awaitRelease(ctx context.Context, c *lifecycle.Change, removedBefore int64) bool {
	deadline := time.Now().Add(holderWait * c.Store.Client.Settings.FirstPause)
	look := func() error {
		holders, err := holdersOf(ctx, c, c.Planned)
		switch {
		case err != nil:
			return backoff.Permanent(err)
		case len(holders) == 0:
			return nil
		case slices.ContainsFunc(holders, s.isBeingRemoved), time.Now().Before(deadline):
			return errStillHeld
		case c.Family.LooselyUnique && s.removed.Load() > removedBefore:
			// Where a key is unique only at times, some holders stay for good, and the one that mattered may have gone.
			return nil
		}
		return backoff.Permanent(errStillHeld)
	}
	_, err := backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, look() }, c.Store.Pauses(1)...)
	return err == nil
}

// unmet names the arguments in which an object is not what a create with the given values would make.
func unmet(ctx context.Context, c *lifecycle.Change, sent, object family.Record) []string {
	names := slices.DeleteFunc(c.Family.Writable(), func(name string) bool {
		return lifecycle.LeftAlone(c.Family.Attribute(name), sent)
	})
	return c.Compare(ctx, sent, object).Unmet(sent, object, names)
}
