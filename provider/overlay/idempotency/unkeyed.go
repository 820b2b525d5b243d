package idempotency

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Unkeyed sends a create that the server cannot recognise when it comes again. After a lost answer it looks for the
// object by its unique key, and takes it only if it is what was sent and was not there before.
type Unkeyed struct{ Base }

// maxEmptyLooks is how often a create that may still be on its way is looked for. With the default pauses that takes about 8 s.
const maxEmptyLooks = 7

// WrapRemover implements Strategy. Where a write names its object by a slug, no create takes that slug until the last
// attempt at the delete is over.
func (u *Unkeyed) WrapRemover(next lifecycle.Remover) lifecycle.Remover {
	return u.Base.WrapRemover(lifecycle.RemoverFunc(func(ctx context.Context, c *lifecycle.Change) error {
		unlock := u.locks.Lock(c.Family.KeyOf(c.Prior))
		defer unlock()
		return next.Remove(ctx, c)
	}))
}

// Create implements lifecycle.Creator.
func (u *Unkeyed) Create(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (family.Record, error) {
	return u.createWhenFree(ctx, c, func() (family.Record, error) { return u.createOnce(ctx, c, w) })
}

func (u *Unkeyed) createOnce(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (family.Record, error) {
	f := c.Family
	unlock := u.locks.Lock(f.KeyOf(c.Planned))
	defer unlock()

	// A shared listing can tell this create's object from an older one only where objects show their age.
	needsFreshListing := f.LooselyUnique || f.Attribute(family.InsertedAt) == nil
	before, shared, err := c.Store.HoldersFromListing(ctx, f, w.Target, needsFreshListing)
	if err != nil {
		return nil, err
	}
	ctx, release, err := c.Store.Reserve(ctx, w.Operation, 1)
	if err != nil {
		return nil, err
	}
	defer release()
	pending := &pendingCreate{strategy: u, write: w, before: before, beforeIsShared: shared, began: time.Now()}

	// Where the server would take a second object, an equal one may be the first, made by a run that was killed.
	for _, holder := range before {
		if f.LooselyUnique && len(unmet(ctx, c, w.Target, holder)) == 0 {
			return nil, &holderError{holder: holder, why: "An object with the very same values exists already."}
		}
	}

	attempt := func() (family.Record, error) { return pending.attempt(ctx, c) }
	object, err := backoff.Retry(ctx, attempt, c.Store.Pauses(1)...)
	switch {
	case err == nil:
		return u.claim(c, object)
	case ctx.Err() != nil && pending.lostErr != nil:
		return nil, pending.lostErr
	}
	return nil, err
}

// pendingCreate is what one attempt at a create without a key passes on to the next.
type pendingCreate struct {
	strategy *Unkeyed
	write    lifecycle.Write

	before         []family.Record // the holders of the unique key before the first attempt
	beforeIsShared bool            // they come from the run's shared listing, which can be minutes old
	began          time.Time

	lostErr  error // of the first request that may have landed
	finalErr error // set once no retry is left: the next attempt only looks for the object

	failures    int
	failedLooks int
	emptyLooks  int
}

// attempt looks for the object if an earlier request may have made it, and otherwise sends the create. Its error is for
// backoff.Retry.
func (p *pendingCreate) attempt(ctx context.Context, c *lifecycle.Change) (family.Record, error) {
	if p.lostErr == nil {
		return p.send(ctx, c)
	}
	found, err := p.findCreated(ctx, c)
	switch {
	case err != nil:
		// The client gives a read one attempt during an outage, but this read is how the object reaches state.
		p.failedLooks++
		if c.Store.Exhausted(p.failedLooks, client.AsError(err)) {
			return nil, backoff.Permanent(errors.Join(p.lostErr, err))
		}
		return nil, remote.AfterPause(err)
	case found != nil:
		return found, nil
	case c.Family.LooselyUnique:
		// The server would take the create twice, and the first may land yet, so it is never sent again.
		p.emptyLooks++
		if p.emptyLooks < maxEmptyLooks {
			return nil, p.lostErr
		}
		return nil, backoff.Permanent(p.lostErr)
	case p.finalErr != nil:
		return nil, backoff.Permanent(p.finalErr)
	}
	return p.send(ctx, c)
}

// send makes one request, and decides whether a failure deserves another attempt.
func (p *pendingCreate) send(ctx context.Context, c *lifecycle.Change) (family.Record, error) {
	written, err := c.Store.Write(ctx, c.Family, p.write.Operation, p.write.Call)
	if err == nil {
		return written.Object, nil
	}
	refusal := client.AsError(err)
	if p.lostErr == nil {
		if databaseRefused(refusal) && len(p.before) > 0 && !c.Family.LooselyUnique {
			return nil, backoff.Permanent(&holderError{holder: p.before[0], why: takenText(c.Family, refusal)})
		}
		if !refusal.MayHaveLanded {
			return nil, backoff.Permanent(err)
		}
		p.lostErr = err
	}
	// After a lost answer any failure gets one more look: a refusal for a taken name may mean that an earlier request landed late.
	p.failures++
	if c.Store.Exhausted(p.failures, refusal) {
		p.finalErr = err
	}
	return nil, remote.AfterPause(err)
}

// existedBefore reports whether a holder of the unique key is older than this create.
func (p *pendingCreate) existedBefore(c *lifecycle.Change, holder family.Record) bool {
	if slices.ContainsFunc(p.before, holder.SameObject) {
		return true
	}
	if !p.beforeIsShared {
		return false
	}
	// A shared listing can be minutes old, so an object that it lacks must also be as new as this create.
	earliest := c.Store.Client.ServerTime(p.began).Add(-remote.ClockSlack)
	return family.Time(holder.Text(family.InsertedAt)).Before(earliest)
}

// findCreated returns the object that a request whose answer was lost has made, or nil.
func (p *pendingCreate) findCreated(ctx context.Context, c *lifecycle.Change) (family.Record, error) {
	holders, err := c.Store.Holders(ctx, c.Family, p.write.Target)
	for _, holder := range holders {
		if p.existedBefore(c, holder) || p.strategy.isClaimed(holder) {
			continue
		}
		different := unmet(ctx, c, p.write.Target, holder)
		if len(different) == 0 {
			return holder, nil
		}
		why := "An object with the same key has appeared since, but it differs in " +
			strings.Join(different, ", ") + ", so it was not taken."
		return nil, &holderError{holder: holder, why: why, mayBeOurs: true}
	}
	return nil, err
}
