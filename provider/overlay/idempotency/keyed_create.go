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

// maxGenerations bounds the chain of a configured key and its successors. One random key is tried after them.
const maxGenerations = 50

// unavailableLimit is how many answers of idempotency_unavailable are taken for a passing fault before a cause is looked for.
const unavailableLimit = 3

// Create implements lifecycle.Creator.
func (k *Keyed) Create(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (family.Record, error) {
	return k.createWhenFree(ctx, c, func() (family.Record, error) { return k.createOnce(ctx, c, w) })
}

func (k *Keyed) createOnce(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (family.Record, error) {
	unlock := k.locks.Lock(keyOf(c.Planned))
	defer unlock()

	whole, fractional := splitFractions(c.Family, w.Call.Values)
	w.Call.Values = whole
	written, err := k.sendWithUnspentKey(ctx, c, w)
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
	return patchFractions(ctx, c, object, fractional)
}

// patchFractions sends what splitFractions kept out of a create. It returns the object even with an error.
func patchFractions(ctx context.Context, c *lifecycle.Change, object, fractional family.Record) (family.Record, error) {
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
	patch := lifecycle.Write{Operation: c.Family.Update, Call: family.Call{Values: fractional}, Target: fractional}
	patched, err := c.Writer.Write(ctx, c, patch)
	if err != nil {
		return object, err
	}
	return patched.Object, nil
}

// keysToTry lists the idempotency keys for a create. A key stays spent for ever once its object is deleted, so a
// configured one is followed by a chain of successors, which is the same in every run. The last key is random, and
// never derived from the configuration: two equal resources would share one object.
func keysToTry(configured string) []string {
	first, err := uuid.Parse(configured)
	if err != nil {
		return []string{uuid.NewString()}
	}
	keys := []string{first.String()}
	for generation := 1; generation < maxGenerations; generation++ {
		successor := uuid.NewSHA1(first, []byte(strconv.Itoa(generation)))
		keys = append(keys, successor.String())
	}
	return append(keys, uuid.NewString())
}

// sendWithUnspentKey sends a create under each of keysToTry, until one is not spent.
func (k *Keyed) sendWithUnspentKey(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (written remote.Written, err error) {
	otherBody := false
	for generation, key := range keysToTry(keyOf(c.Planned)) {
		w.Call.IdempotencyKey = key
		written, err = k.send(ctx, c, w)
		if err == nil {
			warnOfOtherKey(c, otherBody, generation == maxGenerations)
			return written, nil
		}
		refusal := client.AsError(err)
		// Some builds answer for a spent key as they do for a deleted object.
		spent := refusal.Code == "idempotency_resource_deleted" || remote.SaysAbsent(c.Family, refusal)
		if refusal.Code == "idempotency_conflict" {
			otherBody = true
		} else if !spent {
			return written, err
		}
	}
	return written, fmt.Errorf("%w\n\nThe server gave that answer to a new random idempotency key, which cannot have been used before. "+
		"Apply again; if that fails too, check whether a proxy rewrites Idempotency-Key", err)
}

func warnOfOtherKey(c *lifecycle.Change, otherBody, exhausted bool) {
	key := "The idempotency_key of " + c.Subject(c.Planned)
	switch {
	case exhausted:
		c.Diags.AddAttributeWarning(path.Root(KeyArgument), key+" is used up", fmt.Sprintf(
			"It has served %d objects, so this one was created under a random key, "+
				"with which a later run could not take up a lost create. Set a new UUID.", maxGenerations))
	case otherBody:
		c.Diags.AddAttributeWarning(path.Root(KeyArgument), key+" was used before with other values",
			"It was created under a key derived from that one. This is expected when an environment is built again. "+
				"Otherwise the earlier object may still exist under another name: look for it in ServiceRadar.")
	}
}

// send makes a create under one key. The server answers idempotency_unavailable both for a passing fault and for a
// lasting cause, so send looks for such a cause, and stops the retries if it finds one.
func (k *Keyed) send(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (remote.Written, error) {
	var (
		holders     []family.Record
		unavailable int
		answerLost  bool
		gaveUp      bool
	)
	giveUp := func(failure *client.Error) bool {
		if failure.Code != client.CodeIdempotencyUnavailable {
			answerLost = answerLost || failure.MayHaveLanded
			return gaveUp
		}
		unavailable++
		// After a lost answer the holder may be our own object.
		if unavailable == unavailableLimit && !answerLost {
			holders, _ = holdersOf(ctx, c, w.Target) // if they cannot be read, the retries go on
			gaveUp = len(holders) > 0 || k.findDangling(ctx, c, w.Target) != nil
		}
		return gaveUp
	}

	written, err := c.Store.WriteUnless(ctx, c.Family, w.Operation, w.Call, giveUp)
	refusal := client.AsError(err)
	if !gaveUp && refusal.Code == client.CodeIdempotencyUnavailable {
		holders, _ = holdersOf(ctx, c, w.Target)
	}
	if err != nil && len(holders) > 0 {
		return written, &holderError{holder: holders[0], why: takenText(c.Family, refusal), mayBeOurs: answerLost}
	}
	return written, err
}

// splitFractions sets aside the values that hold a fractional number, which the server refuses in a request with a key.
func splitFractions(f *family.Family, values family.Record) (whole, fractional family.Record) {
	whole = family.Record{}
	fractional = family.Record{}
	for name, value := range values {
		a := f.Attribute(name)
		canBePatched := a.Mode != family.Required && !a.Replaces
		if canBePatched && family.HasFraction(string(a.Encode(value))) {
			fractional[name] = value
		} else {
			whole[name] = value
		}
	}
	return whole, fractional
}

// warnOfAdoption warns when a create was answered with an object that is older than the request.
func warnOfAdoption(c *lifecycle.Change, written remote.Written) {
	inserted := written.Object.Text(family.InsertedAt)
	at := family.Time(inserted)
	if at.IsZero() || !at.Before(written.Began.Add(-remote.ClockSlack)) {
		return
	}
	c.Diags.AddAttributeWarning(path.Root(KeyArgument), "Adopted the existing "+c.Subject(written.Object), fmt.Sprintf(
		"The server answered with %s, which the same idempotency_key created at %s. "+
			"Either this reconciled a create whose result an earlier run lost, and all is well; "+
			"or two states share one key, and now both manage this object: run `terraform state rm` in one of them. "+
			"The next plan shows whatever has changed since.", written.Object.Text(family.ID), inserted))
}
