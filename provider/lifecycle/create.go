package lifecycle

import (
	"context"
	"crypto/rand"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// Create implements resource.Resource.
func (r *Resource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	c := r.begin(&resp.Diagnostics)
	c.Config = r.config(ctx, c, req.Config.Raw)
	c.Planned = r.record(ctx, c, req.Plan.Raw)
	exists := c.create(ctx)
	if exists {
		c.storePrivate(ctx, resp.Private)
		r.save(ctx, c, req.Plan.Raw, &resp.State.Raw, resp.Identity)
	}
}

// create makes the object, and reports whether it exists. If so it is in State, whatever else went wrong.
func (c *Change) create(ctx context.Context) (exists bool) {
	if c.Diags.HasError() {
		return false
	}
	ctx, cancel := WithGracePeriod(ctx, timeLimit(c.Planned, "create"))
	defer cancel()
	values := c.Family.Sendable(c.Planned, c.Family.Writable())
	writes := c.beforeWrite(ctx, Write{Operation: c.Family.Create, Call: family.Call{Values: values}, Target: values})
	if c.Diags.HasError() {
		return false
	}
	entryKey.Store(c, rand.Text())
	object, err := c.Creator.Create(ctx, c, writes[0])
	if object == nil {
		c.Report(ctx, "create", c.Planned, err)
		return false
	}
	c.State = object
	if err == nil {
		object, err = c.applyAll(ctx, writes[1:], object)
	}
	if err != nil {
		c.Report(ctx, finishCreating, c.Planned, err)
	}
	c.State = c.resolvePlan(object)
	c.observe(ctx, Observation{Object: object, Write: &writes[0]})
	return true
}

func (c *Change) beforeWrite(ctx context.Context, writes ...Write) []Write {
	for _, overlay := range c.Overlays {
		overlay.BeforeWrite(ctx, c, &writes)
	}
	return writes
}

// applyAll sends writes in order, and stops at the first failure. It returns the latest answer, or else the object that it was given.
func (c *Change) applyAll(ctx context.Context, writes []Write, object family.Record) (family.Record, error) {
	for _, w := range writes {
		outcome, err := c.Apply(ctx, w)
		if err != nil {
			return object, err
		}
		object = outcome.Object
	}
	return object, nil
}

// resolvePlan returns the plan with its unknowns filled in from an object. Terraform insists that everything known stays
// as planned, so what the server has changed since, such as health, comes with the next refresh.
func (c *Change) resolvePlan(object family.Record) family.Record {
	state := maps.Clone(c.Planned)
	for name, value := range state {
		if a := c.Family.Attribute(name); a != nil {
			state[name] = a.Resolved(value, object[name])
		} else if family.Unknown(value) {
			state[name] = object[name]
		}
	}
	return state
}
