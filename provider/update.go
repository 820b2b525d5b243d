package provider

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

func (r *lifecycle) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	f, diags := r.family, &resp.Diagnostics
	config, planned := r.record(ctx, req.Config.Raw, diags), r.record(ctx, req.Plan.Raw, diags)
	state := r.record(ctx, req.State.Raw, diags)
	if !requireRun(r.run, diags) || diags.HasError() {
		return
	}
	remembered := r.withBaseline(recall(ctx, resp.Private, diags), state)
	remembered.Replacing = nil
	// Each step that lands is recorded, whatever happens to the next.
	defer func() {
		remembered.keep(ctx, resp.Private, diags)
		r.save(ctx, state, &resp.State.Raw, resp.Identity, diags)
	}()
	var material map[string]string
	if r.rotates(state, planned) {
		material = r.material(config, "A rotation", diags)
	}
	ctx, cancel := outlasting(ctx, timeLimit(planned, "update"))
	defer cancel()
	changed := r.changed(ctx, state, planned, diags)
	if diags.HasError() {
		return
	}

	for _, w := range r.writesFor(config, planned, changed, material) {
		w.base = state
		result, err := r.writeUnlessEdited(ctx, w)
		if err != nil {
			r.report(ctx, "update", planned, err, diags)
			return
		}
		landed := overlaid(family.Record{}, w.target)
		if m := f.Material; len(w.call.Material) > 0 {
			for _, name := range append([]string{m.Marker}, m.Changes...) {
				landed[name] = result.object[name]
			}
			landed[m.Version()], landed[rotatedOutside] = planned[m.Version()], types.BoolValue(false)
			remembered = r.withBaseline(memory{Entry: remembered.Entry}, landed)
		}
		state = r.advanced(ctx, state, landed, result.object)
		remembered = r.seenHere(remembered)
	}
	state = resolved(planned, state)
}

// writesFor returns the requests of an update. A rotation goes first: it is the part that may be urgent.
func (r *lifecycle) writesFor(config, planned family.Record, changed []string, material map[string]string) []write {
	f := r.family
	unwatched := slices.DeleteFunc(f.Writable(), func(name string) bool { return !leftAlone(f.Attribute(name), config) })
	var writes []write
	if len(material) > 0 && f.Rotate != nil {
		writes = append(writes, write{operation: f.Rotate, unwatched: unwatched, call: family.Call{Material: material, IdempotencyKey: uuid.NewString()}})
		material = nil
	}
	if len(material) > 0 {
		changed = union(changed, []string{f.Material.Name})
	}
	if len(changed) == 0 {
		return writes
	}
	patch := write{operation: f.Update, unwatched: unwatched, target: family.Record{}, oursAlone: len(material) > 0}
	for _, name := range changed {
		patch.target[name] = f.Attribute(name).Canonical(planned[name])
	}
	patch.call = r.withMaterial(family.Call{Values: patch.target}, planned, material)
	// These routes work where a PATCH cannot, as on a rule whose certificate has expired.
	if slices.Equal(changed, []string{f.Switch}) {
		patch.operation = f.Disable
		if planned.Bool(f.Switch) {
			patch.operation = f.Enable
		}
	}
	return append(writes, patch)
}
