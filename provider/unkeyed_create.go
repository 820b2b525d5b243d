package provider

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/cenkalti/backoff/v5"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// createWithoutKey sends a create that the server cannot recognise when it comes again. After a lost answer it looks
// for the object by its unique key, and takes it only if it is what was sent and was not there before.
func (r *lifecycle) createWithoutKey(ctx context.Context, call family.Call, values family.Record) (family.Record, error) {
	before, err := r.store.Holders(ctx, r.family, values)
	if err != nil {
		return nil, err
	}
	if r.family.LooselyUnique {
		// The server would take a second one, and this may be the first, made by a run that was killed.
		for _, holder := range before {
			if different, err := r.differsFromSent(ctx, values, holder); err != nil || len(different) == 0 {
				return nil, cmp.Or[error](err, &holderError{holder, "An object with the very same values exists already."})
			}
		}
	}
	var lost error // the first failure after which the create may have landed
	var final error
	failures, failedLooks := 0, 0
	object, err := backoff.Retry(ctx, func() (family.Record, error) {
		if lost != nil {
			found, err := r.findCreated(ctx, values, before)
			switch {
			case err != nil:
				// The client gives a read one attempt during an outage, but this one is how the object reaches state.
				if failedLooks++; !r.exhausted(failedLooks, client.AsError(err)) {
					return nil, afterPause(err)
				}
				return nil, backoff.Permanent(errors.Join(lost, err))
			case found != nil:
				return found, nil
			case final != nil:
				return nil, backoff.Permanent(final)
			}
		}
		written, err := r.store.Write(ctx, r.family, r.family.Create, call)
		refusal := client.AsError(err)
		if lost == nil && refusal.MayHaveLanded {
			lost = err
		}
		if err == nil || lost == nil {
			return written.Object, backoff.Permanent(err)
		}
		// Any failure gets one more look: a refusal for a taken name may mean that an earlier attempt landed late.
		failures++
		stillRunning := errors.Is(err, context.DeadlineExceeded) || refusal.Status == http.StatusGatewayTimeout
		if r.exhausted(failures, refusal) || stillRunning && r.family.LooselyUnique {
			final = err
		}
		return nil, afterPause(err)
	}, r.pauses(1), untilDeadline)
	if err != nil && ctx.Err() != nil && lost != nil {
		return nil, lost
	}
	return object, err
}

func (r *lifecycle) findCreated(ctx context.Context, values family.Record, before []family.Record) (family.Record, error) {
	holders, err := r.store.Holders(ctx, r.family, values)
	if err != nil {
		return nil, err
	}
	for _, holder := range holders {
		if slices.ContainsFunc(before, holder.SameObject) || contains(&r.created, holder.Text(family.ID)) {
			continue
		}
		different, err := r.differsFromSent(ctx, values, holder)
		if err != nil || len(different) == 0 {
			return holder, err
		}
		return nil, &holderError{holder, "An object with the same key has appeared since, but it differs in " + listed(different) + ", so it was not taken."}
	}
	return nil, nil
}

func (r *lifecycle) differsFromSent(ctx context.Context, values, object family.Record) ([]string, error) {
	sent := slices.DeleteFunc(r.family.Writable(), func(name string) bool { return leftAlone(r.family.Attribute(name), values) })
	return r.differing(ctx, values, object, sent)
}

// holderError says why an object that has a create's key was not taken for its result.
type holderError struct {
	holder family.Record
	why    string
}

func (e *holderError) Error() string { return e.why }
