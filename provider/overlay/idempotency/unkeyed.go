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

// lateLooks is how often a create that may still be on its way is looked for. With the default pauses that takes about 8 s.
const lateLooks = 7

// WrapRemover implements Strategy. Where a write names its object by a slug, no create takes that slug until the last
// attempt at the delete is over.
func (u *Unkeyed) WrapRemover(next lifecycle.Remover) lifecycle.Remover {
	return u.Base.WrapRemover(lifecycle.RemoverFunc(func(ctx context.Context, c *lifecycle.Change) error {
		defer u.locks.Lock(c.Family.KeyOf(c.Prior))()
		return next.Remove(ctx, c)
	}))
}

// Create implements lifecycle.Creator.
func (u *Unkeyed) Create(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (family.Record, error) {
	return u.createWhenFree(ctx, c, func() (family.Record, error) { return u.createOnce(ctx, c, w) })
}

func (u *Unkeyed) createOnce(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (family.Record, error) {
	f := c.Family
	defer u.locks.Lock(f.KeyOf(c.Planned))()
	// A shared listing can tell this create's object from an older one only where objects show their age.
	before, shared, err := c.Store.HoldersFromListing(ctx, f, w.Target, f.LooselyUnique || f.Attribute(family.InsertedAt) == nil)
	if err != nil {
		return nil, err
	}
	ctx, release, err := c.Store.Reserve(ctx, w.Operation, 1)
	if err != nil {
		return nil, err
	}
	defer release()
	began := time.Now()
	existed := func(holder family.Record) bool {
		// A shared listing can be minutes old, so an object that it lacks must also be as new as this create.
		return slices.ContainsFunc(before, holder.SameObject) ||
			shared && family.Time(holder.Text(family.InsertedAt)).Before(c.Store.Client.ServerTime(began).Add(-remote.ClockSlack))
	}
	// Where the server would take a second object, an equal one may be the first, made by a run that was killed.
	for _, holder := range before {
		if f.LooselyUnique && len(unmet(ctx, c, w.Target, holder)) == 0 {
			return nil, &holderError{holder: holder, why: "An object with the very same values exists already."}
		}
	}

	var lost error // the first failure after which the create may have landed
	var final error
	failures, failedLooks, looks := 0, 0, 0
	object, err := backoff.Retry(ctx, func() (family.Record, error) {
		if lost != nil {
			found, err := u.findCreated(ctx, c, w.Target, existed)
			switch {
			case err != nil:
				// The client gives a read one attempt during an outage, but this read is how the object reaches state.
				if failedLooks++; !c.Store.Exhausted(failedLooks, client.AsError(err)) {
					return nil, remote.AfterPause(err)
				}
				return nil, backoff.Permanent(errors.Join(lost, err))
			case found != nil:
				return found, nil
			case f.LooselyUnique:
				// The server would take the create twice, and the first may land yet, so it is never sent again.
				if looks++; looks < lateLooks {
					return nil, lost
				}
				return nil, backoff.Permanent(lost)
			case final != nil:
				return nil, backoff.Permanent(final)
			}
		}
		written, err := c.Store.Write(ctx, f, w.Operation, w.Call)
		refusal := client.AsError(err)
		if databaseRefused(refusal) && len(before) > 0 && !f.LooselyUnique && lost == nil {
			return nil, backoff.Permanent(&holderError{holder: before[0], why: takenText(f, refusal)})
		}
		if lost == nil && refusal.MayHaveLanded {
			lost = err
		}
		if err == nil || lost == nil {
			return written.Object, backoff.Permanent(err)
		}
		// Any failure gets one more look: a refusal for a taken name may mean that an earlier attempt landed late.
		if failures++; c.Store.Exhausted(failures, refusal) {
			final = err
		}
		return nil, remote.AfterPause(err)
	}, c.Store.Pauses(1)...)
	switch {
	case err == nil:
		return u.claim(c, object)
	case ctx.Err() != nil && lost != nil:
		return nil, lost
	}
	return nil, err
}

func (u *Unkeyed) findCreated(ctx context.Context, c *lifecycle.Change, sent family.Record, existed func(family.Record) bool) (family.Record, error) {
	holders, err := c.Store.Holders(ctx, c.Family, sent)
	for _, holder := range holders {
		if existed(holder) || u.claimed(holder) {
			continue
		}
		if different := unmet(ctx, c, sent, holder); len(different) > 0 {
			return nil, &holderError{holder: holder, mayBeOurs: true,
				why: "An object with the same key has appeared since, but it differs in " + strings.Join(different, ", ") + ", so it was not taken."}
		}
		return holder, nil
	}
	return nil, err
}

// unmet names the arguments in which an object is not what a create with the given values would make.
func unmet(ctx context.Context, c *lifecycle.Change, sent, object family.Record) []string {
	names := slices.DeleteFunc(c.Family.Writable(), func(name string) bool { return lifecycle.LeftAlone(c.Family.Attribute(name), sent) })
	return c.Compare(ctx, sent, object).Unmet(sent, object, names)
}
