package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
)

// ModifyPlan decides the whole plan, and refuses whatever is sure to fail before anything is changed.
func (r *lifecycle) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	diags := &resp.Diagnostics
	if !requireRun(r.run, diags) {
		return
	}
	if err := r.store.Reaches(r.family); err != nil {
		diags.AddError(wrongCredential(r.family), err.Error())
		return
	}
	prior, remembered := r.record(ctx, req.State.Raw, diags), recall(ctx, resp.Private, diags)
	if req.Plan.Raw.IsNull() {
		r.planDestroy(prior, remembered, diags)
		return
	}
	config, planned := r.record(ctx, req.Config.Raw, diags), r.record(ctx, req.Plan.Raw, diags)
	if diags.HasError() {
		return
	}
	if prior == nil {
		r.planCreate(ctx, config, planned, remembered.Replacing, diags)
		remembered.Replacing = nil
	} else {
		resp.RequiresReplace = r.planUpdate(ctx, config, prior, planned, remembered, diags)
		// Any plan may turn out to be the first of a replacement: -replace does not announce itself.
		remembered.Replacing = r.doom(prior)
		remembered.Replacing.Protected = remembered.Replacing.Protected || planned.Bool(deletionProtection)
		if len(resp.RequiresReplace) > 0 {
			r.announceReplacement(ctx, remembered.Replacing, config, diags)
		}
	}
	remembered.keep(ctx, resp.Private, diags)
	resp.Plan.Raw = rawOf(ctx, r.shape().object, planned, diags)
}

func (r *lifecycle) planCreate(ctx context.Context, config, planned family.Record, replacing *doomed, diags *diag.Diagnostics) {
	if replacing != nil {
		r.guardReplacement(ctx, replacing, config, planned, diags)
	}
	r.guardKey(planned, replacing, diags)
	for i := range r.family.Attributes {
		if a := &r.family.Attributes[i]; a.Unreported && family.Null(a.Canonical(planned[a.Name])) {
			diags.AddAttributeError(path.Root(a.Name), "Invalid value for "+a.Name,
				"The value may be empty only for an imported "+r.family.Noun+" that does not report it. A create needs it.")
		}
	}
	r.reviewCreate(ctx, config, planned, replacing != nil, diags)
}

func (r *lifecycle) reviewCreate(ctx context.Context, config, planned family.Record, replacing bool, diags *diag.Diagnostics) {
	material := r.planFirstMaterial(config, planned, replacing, diags)
	diags.Append(hooks.Review(ctx, r.store, r.family, hooks.Change{Planned: planned, Replacing: replacing, MaterialKeys: material})...)
}

// planUpdate returns the attributes that force a replacement.
func (r *lifecycle) planUpdate(ctx context.Context, config, prior, planned family.Record, remembered memory, diags *diag.Diagnostics) path.Paths {
	f := r.family
	r.guardSoleHolder(prior, remembered, &r.kept, &r.destroyed, diags)
	for i := range f.Attributes {
		a := &f.Attributes[i]
		keeps := leftAlone(a, config) && (family.Null(config[a.Name]) || !family.Null(prior[a.Name]))
		if a.Mode == family.Computed || keeps || a.Unreported && prior.Text(a.Name) == "" {
			planned[a.Name] = prior[a.Name]
		}
	}
	if family.Null(config[deletionProtection]) && !prior.Bool(deletionProtection) {
		planned[deletionProtection] = prior[deletionProtection]
	}
	if f.Idempotent && keyAttribute.Same(prior[idempotencyKey], planned[idempotencyKey]) {
		keepSpelling(idempotencyKey, prior, planned)
	}

	changed := r.changed(ctx, prior, planned, diags)
	rotates := r.planVersion(config, prior, planned)
	replaces := func(name string) bool { return f.Attribute(name).Replaces }
	change := hooks.Change{Prior: prior, Planned: planned}
	if !slices.ContainsFunc(changed, replaces) {
		change.MaterialKeys = r.checkRotation(config, prior, planned, diags)
	}
	// Even an edit that would send nothing is reviewed, or one that the server ignores would pass in silence.
	if rotates || len(r.respelled(prior, planned)) > 0 {
		diags.Append(hooks.Review(ctx, r.store, f, change)...)
		changed = r.changed(ctx, prior, planned, diags)
	}
	for _, name := range f.Writable() {
		if !slices.Contains(changed, name) {
			keepSpelling(name, prior, planned)
		}
	}

	// ignore_changes can make a plan out of values that were never validated together.
	for _, division := range f.Divides {
		if slices.Contains(changed, division.Divisor) || slices.Contains(changed, division.Dividend) {
			checkDivision(division, planned, diags)
		}
	}

	var moving []string
	if len(changed) > 0 || rotates {
		moving = []string{family.ETag, family.UpdatedAt}
	}
	if rotates {
		moving = slices.Concat(moving, f.Material.Changes, []string{f.Material.Marker})
	}
	for _, name := range moving {
		if a := f.Attribute(name); a != nil {
			planned[name] = unknownOf(ctx, a.Type)
		}
	}
	if f.Rotate != nil {
		planned[rotatedOutside] = prior[rotatedOutside]
		switch {
		case family.Unknown(planned[f.Material.Version()]):
			planned[rotatedOutside] = types.BoolUnknown()
		case rotates:
			planned[rotatedOutside] = types.BoolValue(false)
		case !contains(&r.refreshed, prior.Text(family.ID)):
			r.warnOfOutsideRotation(prior, remembered, diags)
		}
	}

	var forcing path.Paths
	for _, name := range changed {
		if replaces(name) {
			forcing.Append(path.Root(name))
		}
	}
	return forcing
}

// respelled names the arguments that are not the same to the letter.
func (r *lifecycle) respelled(prior, planned family.Record) []string {
	return slices.DeleteFunc(r.family.Writable(), func(name string) bool { return planned[name].Equal(prior[name]) })
}

// changed names the arguments that an update has to send.
func (r *lifecycle) changed(ctx context.Context, prior, planned family.Record, diags *diag.Diagnostics) []string {
	candidates := r.respelled(prior, planned)
	if len(candidates) == 0 {
		return nil
	}
	changed, err := r.differing(ctx, prior, planned, candidates)
	if err != nil {
		r.report(ctx, "plan", prior, err, diags)
	}
	return changed
}

// keepSpelling plans the prior value of an attribute whose meaning is unchanged. Terraform allows that only when
// neither value is null, so "" against null is an update that sends nothing.
func keepSpelling(name string, prior, planned family.Record) {
	if family.Known(prior[name]) && family.Known(planned[name]) {
		planned[name] = prior[name]
	}
}
