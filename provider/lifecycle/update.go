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
	if c.Diags.HasError() {
		return
	}
	c.loadPrivate(ctx, resp.Private)
	c.Config = r.config(ctx, c, req.Config.Raw)
	c.Prior = r.record(ctx, c, req.State.Raw)
	c.Planned = r.record(ctx, c, req.Plan.Raw)
	if c.Diags.HasError() {
		return
	}
	replacingKey.Delete(c)

	var done bool
	if c.IsRemnant() {
		done = c.createAgain(ctx)
	} else {
		done = c.update(ctx)
	}

	spelling := req.State.Raw
	if done {
		spelling = req.Plan.Raw
		appliedKey.Delete(c)
		importedKey.Delete(c)
	}
	r.save(ctx, c, spelling, &resp.State.Raw, resp.Identity)
	resp.State.Raw = c.withholdMoved(spelling, resp.State.Raw)
	c.storePrivate(ctx, resp.Private)
}

// update sends the changes, and reports whether the object is now as planned. Each write that lands is in State,
// whatever happens to the next.
func (c *Change) update(ctx context.Context) (done bool) {
	ctx, cancel := WithGracePeriod(ctx, timeLimit(c.Planned, "update"))
	defer cancel()
	c.State = c.Prior
	c.Changed = slices.DeleteFunc(c.Respelled(), func(name string) bool { return c.differsOnlyInSpelling(ctx, name) })

	deferred := c.takeDeferredErrors()
	writes := c.beforeWrite(ctx, c.patch()...)
	if len(writes) > 0 && !c.Diags.HasError() {
		c.Diags.Append(deferred...)
	}
	if c.Diags.HasError() {
		return false
	}

	for i := range writes {
		c.unwatchLeftAlone(&writes[i])
	}
	if _, err := c.applyAll(ctx, writes, nil); err != nil {
		c.Report(ctx, "update", c.Planned, err)
		return false
	}
	c.State = c.resolvePlan(c.State)
	return true
}

// differsOnlyInSpelling reports whether an argument that differs from state need not be sent. The plan kept state's
// spelling wherever Terraform let it, which leaves only strict arguments, and null against an empty value.
func (c *Change) differsOnlyInSpelling(ctx context.Context, name string) bool {
	a := c.Family.Attribute(name)
	if a.Strict {
		changed := c.Compare(ctx, c.Prior, c.Planned).Changed(c.Prior, c.Planned, []string{name})
		return len(changed) == 0
	}
	eitherNull := family.Null(c.Prior[name]) || family.Null(c.Planned[name])
	return eitherNull && a.Same(c.Prior[name], c.Planned[name])
}

// unwatchLeftAlone lets a write go on although someone has edited an argument that the configuration leaves to the server.
func (c *Change) unwatchLeftAlone(w *Write) {
	for _, name := range c.Family.Writable() {
		if LeftAlone(c.Family.Attribute(name), c.Config) && !w.Target.Has(name) {
			w.Unwatched = append(w.Unwatched, name)
		}
	}
}

// patch returns the one write that sends the changed arguments, or none if there are none.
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
