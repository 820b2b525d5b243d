package lifecycle

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// Read implements resource.Resource.
func (r *Resource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	c := r.begin(&resp.Diagnostics)
	if c.Diags.HasError() {
		return
	}
	end := c.Store.Activity.Begin()
	defer end()
	c.loadPrivate(ctx, resp.Private)
	r.read(ctx, c, req.State.Raw)
	switch {
	case c.State == nil && c.Diags.HasError():
		return
	case c.State == nil:
		clear(c.Private)
		setIdentity(ctx, c.Prior, resp.Identity, c.Diags)
		resp.State.RemoveResource(ctx)
	case c.importing:
		importedKey.Store(c, true)
		r.save(ctx, c, r.adapter().Blank(), &resp.State.Raw, resp.Identity)
	case c.State.Equal(c.Prior):
		setIdentity(ctx, c.State, resp.Identity, c.Diags)
	default:
		c.noteDrift()
		r.save(ctx, c, req.State.Raw, &resp.State.Raw, resp.Identity)
		resp.State.Raw = c.withholdMoved(req.State.Raw, resp.State.Raw)
	}
	c.unplanned.Store(c.entryID(c.State.Text(family.ID)), true)
	c.storePrivate(ctx, resp.Private)
}

// read refreshes the object into Change.State, which it leaves nil for an object that is gone or cannot be read.
func (r *Resource) read(ctx context.Context, c *Change, state tftypes.Value) {
	c.Prior = r.record(ctx, c, state)
	if c.Diags.HasError() {
		return
	}
	// Left over from an earlier plan, this key would make a coming create look like a replacement.
	replacingKey.Delete(c)
	ctx, cancel := client.WithTimeout(ctx, timeLimit(c.Prior, "read"))
	defer cancel()

	verb := "read"
	before := c.Prior
	c.importing = c.isFreshImport()
	if c.importing {
		verb = "import"
		before = nil
		for _, a := range r.adapter().Strict {
			c.Prior[a.Name] = a.Null()
		}
	}

	object, err := c.Store.Refresh(ctx, c.Family, c.Prior)
	switch {
	case err == nil:
		remnantKey.Delete(c)
		c.State = c.refreshedState(ctx, object, before)
		c.observe(ctx, Observation{Object: object, Before: before})
	case errors.Is(err, remote.ErrAbsent):
		c.acceptAbsence(ctx)
	default:
		c.Report(ctx, verb, c.Prior, err)
	}
}

// isFreshImport reports whether prior state holds the object's key and no other argument.
func (c *Change) isFreshImport() bool {
	for _, name := range c.Family.Writable() {
		if name == c.Family.Key || family.Null(c.Prior[name]) {
			continue
		}
		// A strict argument that is null in state reads as its default.
		a := c.Family.Attribute(name)
		readsAsDefault := a.Strict && c.Prior[name].Equal(a.Default) && c.Entry() == ""
		if !readsAsDefault {
			return false
		}
	}
	return true
}

// refreshedState merges the server's object into prior state. The user's spelling stays wherever it means the same.
// before is nil for an object that is new to Terraform.
func (c *Change) refreshedState(ctx context.Context, object, before family.Record) family.Record {
	state := c.mergeRemote(ctx, c.Prior, object, before)
	if before == nil {
		return state
	}
	for _, a := range arguments(c.Family) {
		if !a.Same(before[a.Name], state[a.Name]) {
			// What was derived from an argument that has drifted, as a probe's timeout is from the schedule, may differ now too.
			return c.mergeRemote(ctx, state, object, state)
		}
	}
	return state
}

// mergeRemote is one pass of refreshedState.
func (c *Change) mergeRemote(ctx context.Context, prior, object, before family.Record) family.Record {
	comparison := c.Compare(ctx, prior, object)
	wanted := comparison.NormalizeConfig(prior)
	object = comparison.NormalizeRemote(object, wanted)

	state := records.Merged(prior, nil)
	for name, actual := range object {
		a := c.Family.Attribute(name)
		switch {
		case a == nil, a.Mode == family.Computed, family.Null(prior[name]):
			state[name] = actual
		case LeftAlone(a, prior) && !family.Null(actual):
			state[name] = actual
		case !a.Satisfies(wanted[name], actual):
			state[name] = a.Refreshed(wanted[name], actual)
		}
	}

	state, err := c.AfterRead(ctx, state, object, before)
	if err != nil {
		c.Report(ctx, "import", object, err)
	}
	for _, overlay := range c.Overlays {
		overlay.CompleteState(state)
	}
	return state
}
