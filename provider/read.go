package provider

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
)

func (r *lifecycle) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	diags := &resp.Diagnostics
	prior := r.record(ctx, req.State.Raw, diags)
	remembered := recall(ctx, resp.Private, diags)
	ctx, cancel := context.WithTimeout(ctx, timeLimit(prior, "read"))
	defer cancel()
	if !requireRun(r.run, diags) || diags.HasError() {
		return
	}

	object, err := r.store.Refresh(ctx, r.family, prior)
	if errors.Is(err, remote.ErrAbsent) {
		if r.absenceCounts(remembered, prior, diags) {
			// A marker left by an earlier plan would make the coming create look like a replacement.
			memory{}.keep(ctx, resp.Private, diags)
			r.releaseKey(prior)
			identify(ctx, prior, resp.Identity, diags)
			resp.State.RemoveResource(ctx)
		}
		return
	}
	var state family.Record
	if err == nil {
		state, err = r.stateOf(ctx, prior, object)
	}
	if err != nil {
		r.report(ctx, "read", prior, err, diags)
		return
	}
	if imported := family.Null(prior[r.family.FindBy[0]]); imported {
		r.reviewImport(state, diags)
		prior = state
	}

	remembered = r.seenHere(r.withBaseline(remembered, prior))
	if r.family.Rotate != nil {
		state[rotatedOutside] = types.BoolValue(state.Text(r.family.Material.Marker) != *remembered.RotatedAt)
		r.warnOfOutsideRotation(state, remembered, diags)
	}
	r.refreshed.Store(state.Text(family.ID), true)
	r.noteKeyHolder(state)
	remembered.keep(ctx, resp.Private, diags)
	r.save(ctx, state, &resp.State.Raw, resp.Identity, diags)
}

// stateOf lays the server's object over prior state. The user's spelling stays wherever it means the same.
func (r *lifecycle) stateOf(ctx context.Context, prior, object family.Record) (family.Record, error) {
	declared, err := hooks.Declared(ctx, r.store, r.family, object)
	if err != nil {
		return nil, err
	}
	spelled := slices.DeleteFunc(r.family.Writable(), func(name string) bool { return family.Null(prior[name]) })
	drifted, err := r.differing(ctx, prior, object, spelled)
	if err != nil {
		return nil, err
	}
	state := family.Record{}
	maps.Copy(state, prior)
	for name, value := range declared {
		if !slices.Contains(spelled, name) || slices.Contains(drifted, name) {
			state[name] = value
		}
	}
	// Older state and a fresh import lack these.
	state[deletionProtection] = types.BoolValue(prior.Bool(deletionProtection))
	if m := r.family.Material; m != nil {
		state[m.Version()] = types.Int64Value(prior.Int(m.Version()))
	}
	return state, nil
}
