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

// Create implements lifecycle.Creator.
func (k *Keyed) Create(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (family.Record, error) {
	defer k.lock(c.Planned)()
	var fractional family.Record
	w.Call.Values, fractional = splitFractions(c.Family, w.Call.Values)
	written, err := send(ctx, c, w)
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

// send repeats a create safely. A key stays spent for ever once its object is deleted, so it is followed by a chain of
// successors, which every run walks in the same order.
func send(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (remote.Written, error) {
	// A key is never derived from the configuration: two equal resources would share one object.
	first := uuid.New()
	if configured, err := uuid.Parse(keyOf(c.Planned)); err == nil {
		first = configured
	}
	w.Call.IdempotencyKey = first.String()
	otherBody := false
	for generation := 1; ; generation++ {
		written, err := c.Store.Write(ctx, c.Family, w.Operation, w.Call)
		switch client.AsError(err).Code {
		case "idempotency_conflict":
			otherBody = true
		case "idempotency_resource_deleted":
		default:
			if err == nil && otherBody {
				c.Diags.AddAttributeWarning(path.Root(KeyArgument), "The idempotency_key of "+c.Subject(c.Planned)+" was used before with other values",
					"It was created under a key derived from that one. This is expected when an environment is built again. "+
						"Otherwise the earlier object may still exist under another name: look for it in ServiceRadar.")
			}
			return written, err
		}
		w.Call.IdempotencyKey = uuid.NewSHA1(first, []byte(strconv.Itoa(generation))).String()
	}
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
