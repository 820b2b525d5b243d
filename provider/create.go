package provider

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

func (r *lifecycle) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	f, diags := r.family, &resp.Diagnostics
	config, planned := r.record(ctx, req.Config.Raw, diags), r.record(ctx, req.Plan.Raw, diags)
	var material map[string]string
	if r.sendsFirstMaterial(config) {
		material = r.material(config, "A create", diags)
	}
	ctx, cancel := outlasting(ctx, timeLimit(planned, "create"))
	defer cancel()
	if !requireRun(r.run, diags) || diags.HasError() {
		return
	}
	defer r.lockKey(planned)()

	values := f.Sendable(planned, f.Writable())
	later := r.takeFractions(values)
	call := r.withMaterial(family.Call{Values: values}, planned, material)
	var written remote.Written
	var err error
	if f.Idempotent {
		written, err = r.createWithKey(ctx, call, planned, diags)
	} else {
		written.Object, err = r.createWithoutKey(ctx, call, values)
	}
	if err != nil {
		r.report(ctx, "create", planned, err, diags)
		return
	}
	object := written.Object
	if !r.claim(object, diags) {
		return
	}
	remembered := r.seenHere(r.baselineAtCreation(object))
	if keyOf(planned) != "" {
		r.replayable.Store(object.Text(family.ID), remembered.Entry)
	}
	if adopted(written) {
		r.warnOfAdoption(object, diags)
	}
	// Any answer can be a replay. What an earlier run or a person has set since is shown as drift, not overwritten unseen.
	maps.DeleteFunc(later, func(name string, _ attr.Value) bool {
		return !f.Attribute(name).Same(object[name], f.Attribute(name).Default)
	})
	if len(later) > 0 {
		if updated, err := r.writeUnlessEdited(ctx, write{operation: f.Update, base: object, target: later, call: family.Call{Values: later}}); err != nil {
			r.report(ctx, "finish creating", planned, err, diags)
		} else {
			object = updated.object
		}
	}

	// From here on the object exists, and is recorded whatever else went wrong.
	state := resolved(planned, object)
	if f.Versioned && !r.agrees(ctx, state, object) {
		state[family.ETag] = types.StringValue(remote.TagAt(object.Text(family.InsertedAt)))
	}
	remembered.keep(ctx, resp.Private, diags)
	r.save(ctx, state, &resp.State.Raw, resp.Identity, diags)
}

// takeFractions moves out of a create's values those that the server refuses in a request with a key.
func (r *lifecycle) takeFractions(values family.Record) family.Record {
	later := family.Record{}
	if !r.family.Idempotent {
		return later
	}
	for name := range values {
		a := r.family.Attribute(name)
		number, isNumber := values[name].(types.Float64)
		fractional := isNumber && family.HasFraction(family.Document(number.ValueFloat64())) || a.IsJSON() && family.HasFraction(values.Text(name))
		if fractional && a.Mode != family.Required && !a.Replaces {
			later[name] = values[name]
			delete(values, name)
		}
	}
	return later
}

// resolved is a plan with its unknowns filled in. Everything known stays as planned, which Terraform insists on:
// what the server has moved since, such as health, comes with the next refresh.
func resolved(planned, object family.Record) family.Record {
	state := maps.Clone(planned)
	for name, value := range planned {
		if family.Unknown(value) {
			state[name] = object[name]
		}
	}
	return state
}
