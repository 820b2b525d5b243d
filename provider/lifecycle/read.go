package lifecycle

import (
	"context"
	"errors"
	"slices"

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
	c.loadPrivate(ctx, resp.Private)
	r.read(ctx, c, req.State.Raw)
	switch {
	case c.State == nil && c.Diags.HasError():
		return
	case c.State == nil:
		clear(c.Private)
		identify(ctx, c.Prior, resp.Identity, c.Diags)
		resp.State.RemoveResource(ctx)
	case c.imports:
		importedKey.Store(c, true)
		r.save(ctx, c, r.adapter().Blank(), &resp.State.Raw, resp.Identity)
	case c.State.Equal(c.Prior):
		identify(ctx, c.State, resp.Identity, c.Diags)
	default:
		c.noteDrift()
		r.save(ctx, c, req.State.Raw, &resp.State.Raw, resp.Identity)
		resp.State.Raw = c.withholdMoved(req.State.Raw, resp.State.Raw)
	}
	c.unplanned.Store(entryID(c, c.State.Text(family.ID)), true)
	c.storePrivate(ctx, resp.Private)
}

// read leaves Change.State nil for an object that is gone, or that cannot be read.
func (r *Resource) read(ctx context.Context, c *Change, state tftypes.Value) {
	if c.Prior = r.record(ctx, c, state); c.Diags.HasError() {
		return
	}
	// A marker left by an earlier plan would make a coming create look like a replacement.
	delete(c.Private, string(replacingKey))
	ctx, cancel := client.WithTimeout(ctx, timeLimit(c.Prior, "read"))
	defer cancel()

	seen, verb := Observation{Before: c.Prior}, "read"
	if c.imports = c.isFreshImport(); c.imports {
		seen.Before, verb = nil, "import"
		for _, a := range r.adapter().Strict {
			c.Prior[a.Name] = a.Null()
		}
	}
	var err error
	switch seen.Object, err = c.Store.Refresh(ctx, c.Family, c.Prior); {
	case err == nil:
		remnantKey.Delete(c)
		c.State = c.refreshed(ctx, seen.Object, seen.Before)
		c.observed(ctx, seen)
	case errors.Is(err, remote.ErrAbsent):
		c.acceptAbsence(ctx)
	default:
		c.Report(ctx, verb, c.Prior, err)
	}
}

// isFreshImport reports prior state that holds the object's key and no other argument.
func (c *Change) isFreshImport() bool {
	return !slices.ContainsFunc(c.Family.Writable(), func(name string) bool {
		a := c.Family.Attribute(name)
		return name != c.Family.Key && !family.Null(c.Prior[name]) && (!a.Strict || !c.Prior[name].Equal(a.Default) || c.Entry() != "")
	})
}

// refreshed lays the server's object over prior state. The user's spelling stays wherever it means the same.
// before is nil for an object that is new to Terraform.
func (c *Change) refreshed(ctx context.Context, object, before family.Record) family.Record {
	state := c.layOver(ctx, c.Prior, object, before)
	drifted := slices.ContainsFunc(arguments(c.Family), func(a *family.Attribute) bool { return !a.Same(before[a.Name], state[a.Name]) })
	if before == nil || !drifted {
		return state
	}
	// What was derived from an argument that has drifted, as a probe's timeout is from the schedule, may differ now too.
	return c.layOver(ctx, state, object, state)
}

func (c *Change) layOver(ctx context.Context, prior, object, before family.Record) family.Record {
	comparison := c.Compare(ctx, prior, object)
	declared := comparison.NormalizeConfig(prior)
	state := records.Merged(prior, nil)
	object = comparison.NormalizeRemote(object, declared)
	for name, held := range object {
		a := c.Family.Attribute(name)
		if a == nil || a.Mode == family.Computed || family.Null(prior[name]) || LeftAlone(a, prior) && !family.Null(held) {
			state[name] = held
		} else if !a.Satisfies(declared[name], held) {
			state[name] = a.Refreshed(declared[name], held)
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
