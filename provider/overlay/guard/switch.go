package guard

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Switch serves a family that can be enabled and disabled, and deleted only while it is off.
type Switch struct {
	lifecycle.Base
	// DisableFirst is the provider's disable_before_destroy.
	DisableFirst bool
	Next         lifecycle.Remover
}

// Review refuses to destroy or replace an enabled object. A protected one has been refused already.
func (s *Switch) Review(_ context.Context, c *lifecycle.Change) {
	object, verb := pendingDestroy(c)
	if object == nil || isProtected(c, object) || !s.blocksDelete(c, object) {
		return
	}
	hint := ""
	if c.Destroys() {
		hint = c.RefreshFirst()
	}
	refuseEnabled(c, object, verb, hint)
}

// blocksDelete reports whether an object is enabled, and the provider may not disable it.
func (s *Switch) blocksDelete(c *lifecycle.Change, object family.Record) bool {
	return object.Bool(c.Family.Switch) && !s.DisableFirst
}

func refuseEnabled(c *lifecycle.Change, object family.Record, verb, hint string) {
	detail := fmt.Sprintf("ServiceRadar deletes a %s only once it is disabled, so it was not deleted. Either apply %s = false first, "+
		"or set disable_before_destroy = true on the provider (%s=true).\n\n%s",
		c.Family.Noun, c.Family.Switch, client.Variable("disable_before_destroy"), hint)
	c.Diags.AddError(fmt.Sprintf("Cannot %s enabled %s", verb, c.Subject(object)), strings.TrimSpace(detail))
}

// BeforeWrite uses the enable and disable routes for an update of the switch alone. They work where a PATCH cannot, as
// on a rule whose certificate has expired.
func (s *Switch) BeforeWrite(_ context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	for i, w := range *writes {
		if c.Updates() && len(w.Target) == 1 && w.Target.Has(c.Family.Switch) {
			(*writes)[i] = switchWrite(c.Family, w.Target.Bool(c.Family.Switch))
		}
	}
}

// switchWrite returns the write that enables or disables an object.
func switchWrite(f *family.Family, on bool) lifecycle.Write {
	w := lifecycle.Write{Operation: f.Disable, Target: family.Record{f.Switch: types.BoolValue(on)}}
	if on {
		w.Operation = f.Enable
	}
	return w
}

// Remove switches an enabled object off for its delete, and on again if the delete fails.
func (s *Switch) Remove(ctx context.Context, c *lifecycle.Change) error {
	if s.blocksDelete(c, c.Prior) {
		refuseEnabled(c, c.Prior, "destroy", ifTainted)
		return lifecycle.ErrReported
	}
	if !c.Prior.Bool(c.Family.Switch) {
		return s.Next.Remove(ctx, c)
	}
	off := switchWrite(c.Family, false)
	off.MustBeOurs = true
	outcome, err := c.Apply(ctx, off)
	switchedOff := err == nil || outcome.MayHaveLanded
	if err == nil {
		err = s.Next.Remove(ctx, c)
	}
	if err == nil || errors.Is(err, remote.ErrAbsent) || !switchedOff {
		return err
	}
	c.Report(ctx, "destroy", c.Prior, err)
	switchBackOn(ctx, c)
	return lifecycle.ErrReported
}

// switchBackOn enables an object after a failed delete. It touches nothing but the switch, so no other edit stops it.
func switchBackOn(ctx context.Context, c *lifecycle.Change) {
	ctx, cancel := lifecycle.WithGracePeriod(ctx, time.Minute)
	defer cancel()
	on := switchWrite(c.Family, true)
	on.Unwatched = c.Watched(c.State)
	_, err := c.Apply(ctx, on)
	if err != nil && !errors.Is(err, remote.ErrAbsent) {
		c.Diags.AddError("Could not enable "+c.Subject(c.State)+" again",
			"It was switched off for the delete, and may still be off. Enable it in ServiceRadar, "+
				"or apply a configuration that keeps it.\n\n"+err.Error())
	}
}
