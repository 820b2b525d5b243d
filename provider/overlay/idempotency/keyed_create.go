package idempotency

import (
	"context"
	"fmt"
	"maps"
	"strconv"

	"github.com/google/uuid"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// maxGenerations bounds the walk along a key's successors. One random key is tried after them.
const maxGenerations = 50

// lookAfter is how many answers of idempotency_unavailable pass for a database fault before their cause is looked for.
const lookAfter = 3

// Create implements lifecycle.Creator.
func (k *Keyed) Create(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (family.Record, error) {
	return k.createWhenFree(ctx, c, func() (family.Record, error) { return k.createOnce(ctx, c, w) })
}

func (k *Keyed) createOnce(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (family.Record, error) {
	defer k.locks.Lock(keyOf(c.Planned))()
	var fractional family.Record
	w.Call.Values, fractional = splitFractions(c.Family, w.Call.Values)
	written, err := k.walkKeys(ctx, c, w)
	if err != nil {
		return nil, err
	}
	object, err := k.claim(c, written.Object)
	if err != nil {
		return nil, err
	}
	if keyOf(c.Planned) != "" {
		k.replayable.Store(object.Text(family.ID), c.Entry())
	}
	warnOfAdoption(c, written)

	// With a key the server may return an object that an earlier run created. What has been set on it since is shown as
	// drift by the next plan, not overwritten unseen.
	maps.DeleteFunc(fractional, func(name string, _ attr.Value) bool {
		a := c.Family.Attribute(name)
		return !a.Same(object[name], a.Default)
	})
	if len(fractional) == 0 {
		return object, nil
	}
	c.State = object
	patched, err := c.Writer.Write(ctx, c, lifecycle.Write{Operation: c.Family.Update, Call: family.Call{Values: fractional}, Target: fractional})
	if err != nil {
		return object, err
	}
	return patched.Object, nil
}

// walkKeys sends a create under the first key that is not spent. A key stays spent for ever once its object is deleted,
// so a configured one is followed by a chain of successors, which every run walks in the same order.
func (k *Keyed) walkKeys(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (written remote.Written, err error) {
	first, notConfigured := uuid.Parse(keyOf(c.Planned))
	var keys []string
	if notConfigured == nil {
		keys = []string{first.String()}
		for generation := 1; generation < maxGenerations; generation++ {
			keys = append(keys, uuid.NewSHA1(first, []byte(strconv.Itoa(generation))).String())
		}
	}
	// A key is never derived from the configuration: two equal resources would share one object.
	keys = append(keys, uuid.NewString())
	otherBody := false
	for generation, key := range keys {
		w.Call.IdempotencyKey = key
		written, err = k.send(ctx, c, w)
		switch refusal := client.AsError(err); {
		case refusal.Code == "idempotency_conflict":
			otherBody = true
		// Some builds answer for a spent key as they do for a deleted object.
		case refusal.Code == "idempotency_resource_deleted" || remote.SaysAbsent(c.Family, refusal):
		case err != nil:
			return written, err
		default:
			warnOfOtherKey(c, otherBody, generation == maxGenerations)
			return written, nil
		}
	}
	return written, fmt.Errorf("%w\n\nThe server gave that answer to a new random idempotency key, which cannot have been used before. "+
		"Apply again; if that fails too, check whether a proxy rewrites Idempotency-Key", err)
}

func warnOfOtherKey(c *lifecycle.Change, otherBody, exhausted bool) {
	switch key := "The idempotency_key of " + c.Subject(c.Planned); {
	case exhausted:
		c.Diags.AddAttributeWarning(path.Root(KeyArgument), key+" is used up", fmt.Sprintf(
			"It has served %d objects, so this one was created under a random key, with which a later run could not take up a lost create. Set a new UUID.", maxGenerations))
	case otherBody:
		c.Diags.AddAttributeWarning(path.Root(KeyArgument), key+" was used before with other values",
			"It was created under a key derived from that one. This is expected when an environment is built again. "+
				"Otherwise the earlier object may still exist under another name: look for it in ServiceRadar.")
	}
}

// send stops retrying once it finds a lasting cause for idempotency_unavailable, which a passing fault gives too.
func (k *Keyed) send(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (remote.Written, error) {
	var holders []family.Record
	unavailable, lost, gaveUp := 0, false, false
	written, err := c.Store.WriteUnless(ctx, c.Family, w.Operation, w.Call, func(failure *client.Error) bool {
		if failure.Code != client.CodeIdempotencyUnavailable {
			lost = lost || failure.MayHaveLanded
		} else if unavailable++; unavailable == lookAfter && !lost { // after a lost answer the holder may be our own object
			holders, _ = holdersOf(ctx, c, w.Target) // a failure to look leaves the retries to go on
			gaveUp = len(holders) > 0 || k.findDangling(ctx, c, w.Target) != nil
		}
		return gaveUp
	})
	refusal := client.AsError(err)
	if !gaveUp && refusal.Code == client.CodeIdempotencyUnavailable {
		holders, _ = holdersOf(ctx, c, w.Target)
	}
	if err != nil && len(holders) > 0 {
		return written, &holderError{holder: holders[0], why: takenText(c.Family, refusal), mayBeOurs: lost}
	}
	return written, err
}

// splitFractions sets aside the values that hold a fractional number, which the server refuses in a request with a key.
func splitFractions(f *family.Family, values family.Record) (whole, fractional family.Record) {
	whole, fractional = family.Record{}, family.Record{}
	for name, value := range values {
		if a := f.Attribute(name); a.Mode != family.Required && !a.Replaces && family.HasFraction(string(a.Encode(value))) {
			fractional[name] = value
		} else {
			whole[name] = value
		}
	}
	return whole, fractional
}

func warnOfAdoption(c *lifecycle.Change, written remote.Written) {
	inserted := written.Object.Text(family.InsertedAt)
	if at := family.Time(inserted); at.IsZero() || !at.Before(written.Began.Add(-remote.ClockSlack)) {
		return
	}
	c.Diags.AddAttributeWarning(path.Root(KeyArgument), "Adopted the existing "+c.Subject(written.Object), fmt.Sprintf(
		"The server answered with %s, which the same idempotency_key created at %s. Either this reconciled a create whose result an earlier run lost, "+
			"and all is well; or two states share one key, and now both manage this object: run `terraform state rm` in one of them. "+
			"The next plan shows whatever has changed since.", written.Object.Text(family.ID), inserted))
}
