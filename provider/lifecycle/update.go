package lifecycle

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// Update implements resource.Resource.
func (r *Resource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	c := r.begin(&resp.Diagnostics)
	c.loadPrivate(ctx, resp.Private)
	c.Config = r.adapter().Config(ctx, req.Config.Raw, c.Diags)
	c.Prior, c.Planned = r.record(ctx, c, req.State.Raw), r.record(ctx, c, req.Plan.Raw)
	if c.Diags.HasError() {
		return
	}
	delete(c.Private, string(replacingKey))
	c.State = c.Prior
	ctx, cancel := WithGracePeriod(ctx, timeLimit(c.Planned, "update"))
	defer cancel()

	// The plan kept state's spelling of every argument that need not be sent, where Terraform let it.
	c.Changed = slices.DeleteFunc(c.Respelled(), func(name string) bool {
		a := c.Family.Attribute(name)
		if a.Strict {
			return len(c.Compare(ctx, c.Prior, c.Planned).Changed(c.Prior, c.Planned, []string{name})) == 0
		}
		return (family.Null(c.Prior[name]) || family.Null(c.Planned[name])) && a.Same(c.Prior[name], c.Planned[name])
	})
	written := req.State.Raw
	writes := c.beforeWrite(ctx, c.patch()...)
	for i := range writes {
		for _, name := range c.Family.Writable() {
			if LeftAlone(c.Family.Attribute(name), c.Config) && !writes[i].Target.Has(name) {
				writes[i].Unwatched = append(writes[i].Unwatched, name)
			}
		}
	}
	// Each write that lands is recorded, whatever happens to the next.
	if !c.Diags.HasError() {
		if _, err := c.applyAll(ctx, writes, nil); err != nil {
			c.Report(ctx, "update", c.Planned, err)
		} else {
			c.State, written = c.resolved(c.State), req.Plan.Raw
		}
	}
	c.storePrivate(ctx, resp.Private)
	r.save(ctx, c, written, &resp.State.Raw, resp.Identity)
}

// patch is the one write that sends the changed arguments, or none.
func (c *Change) patch() []Write {
	if len(c.Changed) == 0 {
		return nil
	}
	values := family.Record{}
	for _, name := range c.Changed {
		values[name] = c.Family.Attribute(name).Canonical(c.Planned[name])
	}
	return []Write{{Operation: c.Family.Update, Call: family.Call{Values: values}, Target: values}}
}
