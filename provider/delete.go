package provider

import (
	"context"
	"errors"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

func (r *lifecycle) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	f, diags := r.family, &resp.Diagnostics
	prior := r.record(ctx, req.State.Raw, diags)
	remembered := recall(ctx, req.Private, diags)
	limit := timeLimit(prior, "delete")
	if !requireRun(r.run, diags) || diags.HasError() {
		return
	}
	defer r.lockKey(prior)()
	if heldByAnother(&r.replayable, prior.Text(family.ID), remembered) {
		// Failing would leave the old entry in state, and the next run would delete the live object.
		diags.AddWarning("Kept "+r.subject(prior)+" instead of replacing it",
			"Its idempotency_key made the server answer the create with the existing object, so that was not deleted. To really replace it, set a new key.")
		return
	}
	// A tainted object reaches this point without a destroy having been planned.
	if r.refuseRemoval(r.doom(prior), "destroy", diags); diags.HasError() {
		return
	}

	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	base, switchedOff := prior, false
	var err error
	if f.Switch != "" && prior.Bool(f.Switch) {
		off := family.Record{f.Switch: types.BoolValue(false)}
		var result outcome
		result, err = r.writeUnlessEdited(bounded, write{operation: f.Disable, base: prior, target: off, oursAlone: true})
		switchedOff = err == nil || result.mayHaveLanded
		if err == nil {
			base = r.advanced(bounded, prior, off, result.object)
		}
	}
	if err == nil {
		err = r.deleteWhenFree(bounded, base)
	}
	switch absent := errors.Is(err, remote.ErrAbsent); {
	case err == nil || absent && r.absenceCounts(remembered, prior, diags):
		r.releaseKey(prior)
	case !absent:
		r.report(ctx, "destroy", prior, err, diags)
		if switchedOff {
			r.switchBackOn(ctx, base, diags)
		}
	}
}

// switchBackOn undoes disable_before_destroy. It touches nothing else, so no other edit stops it.
func (r *lifecycle) switchBackOn(ctx context.Context, base family.Record, diags *diag.Diagnostics) {
	ctx, cancel := outlasting(ctx, time.Minute)
	defer cancel()
	f := r.family
	_, err := r.writeUnlessEdited(ctx, write{
		operation: f.Enable, base: base, unwatched: r.watched(base), target: family.Record{f.Switch: types.BoolValue(true)},
	})
	if err != nil && !errors.Is(err, remote.ErrAbsent) {
		diags.AddError("Could not enable "+r.subject(base)+" again",
			"It was switched off for the delete, and may still be off. Enable it in ServiceRadar, or apply a configuration that keeps it.\n\n"+err.Error())
	}
}
