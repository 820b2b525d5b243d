package lifecycle

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// ModifyPlan decides the whole plan, and refuses whatever is sure to fail before anything is changed.
func (r *Resource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	c := r.begin(&resp.Diagnostics)
	if c.Diags.HasError() {
		return
	}
	c.loadPrivate(ctx, resp.Private)
	deferredKey.Delete(c)
	c.Prior = r.record(ctx, c, req.State.Raw)
	if !req.Plan.Raw.IsNull() {
		c.Config = r.config(ctx, c, req.Config.Raw)
		c.Planned = r.record(ctx, c, req.Plan.Raw)
		c.applyDefaults()
	}
	if c.Diags.HasError() {
		return
	}
	if err := c.Store.Reaches(c.Family); err != nil {
		c.Report(ctx, "plan", c.Prior, err)
		return
	}
	_, c.Refreshed = c.unplanned.LoadAndDelete(entryID(c, c.Prior.Text(family.ID)))
	switch {
	case c.Destroys():
		c.planDestroy(ctx)
		return
	case c.Creates():
		c.Replacement = r.takeFirstPlan(ctx, c)
		c.planCreate(ctx)
	case c.IsRemnant():
		c.planRemnant(ctx)
	default:
		c.planUpdate(ctx)
		r.keepFirstPlan(ctx, c, req.State.Raw)
	}
	for _, name := range c.Forcing {
		resp.RequiresReplace.Append(path.Root(name))
	}
	if c.ConfigUnchanged && len(c.Forcing) == 0 {
		c.deferErrors()
	}
	c.storePrivate(ctx, resp.Private)
	resp.Plan.Raw = r.plannedValue(ctx, c, req.Config.Raw, req.State.Raw)
}

// importedKey marks state whose strict arguments are still spelled as an import wrote them.
const importedKey PrivateKey[bool] = "imported"

// plannedValue is prior state where that means the same as the configuration, and otherwise has the configuration's spelling.
//
// An apply plans again, and must come to the same value. It does so only for an object that changes or that had an
// unknown, whose first plan held the configuration, and it never reads first. After an import it is more likely to be
// planning an update that only marks a value sensitive, whose first plan held state.
func (r *Resource) plannedValue(ctx context.Context, c *Change, config, prior tftypes.Value) tftypes.Value {
	imported, _ := importedKey.Load(c)
	_, withholds := withheldKey.Load(c)
	mayKeep := c.Updates() && (c.Refreshed || imported) && !withholds
	if mayKeep && c.Prior.Equal(c.Planned) && r.adapter().CanKeepState(config, prior) {
		return prior
	}
	return c.withholdAsIn(config, r.adapter().WritePlan(ctx, c.Planned, c.reveal(config), c.reveal(prior), c.Diags))
}

func (c *Change) planDestroy(ctx context.Context) {
	if c.Prior == nil {
		return
	}
	if c.plan(ctx); !c.SkipDelete {
		c.review(ctx)
	}
}

func (c *Change) planCreate(ctx context.Context) {
	c.plan(ctx)
	c.review(ctx)
}

func (c *Change) planUpdate(ctx context.Context) {
	f := c.Family
	for i := range f.Attributes {
		a := &f.Attributes[i]
		if a.Mode == family.Computed || LeftAlone(a, c.Config) && (family.Null(c.Config[a.Name]) || !family.Null(c.Prior[a.Name])) {
			c.Planned[a.Name] = c.Prior[a.Name]
		}
	}
	for i := range f.Local {
		if a := &f.Local[i]; a.Strict && a.Same(c.Prior[a.Name], c.Planned[a.Name]) {
			c.KeepSpelling(a.Name)
		}
	}
	c.Volatile = []string{family.UpdatedAt}
	c.plan(ctx)

	c.Changed = slices.Compact(slices.Sorted(slices.Values(append(c.Changed, c.changed(ctx)...))))
	for _, name := range f.Writable() {
		if !slices.Contains(c.Changed, name) {
			c.KeepSpelling(name)
		} else if f.Attribute(name).Replaces {
			c.Forcing = append(c.Forcing, name)
		}
	}
	for _, name := range c.Volatile {
		if a := f.Attribute(name); a != nil && (len(c.Changed) > 0 || c.Rewrites) {
			c.Planned[name] = a.Unknown()
		}
	}
	c.ConfigUnchanged = c.isConfigUnchanged()
	c.review(ctx)
	if len(c.Forcing) > 0 {
		c.previewCreate(ctx)
	}
}

func (c *Change) plan(ctx context.Context) {
	for _, overlay := range c.Overlays {
		overlay.Plan(ctx, c)
	}
}

func (c *Change) review(ctx context.Context) {
	copied := *c
	copied.Planned, copied.Private = maps.Clone(c.Planned), maps.Clone(c.Private)
	for _, overlay := range c.Overlays {
		overlay.Review(ctx, &copied)
	}
}

// changed names the arguments whose meaning a plan changes.
func (c *Change) changed(ctx context.Context) []string {
	respelled := c.Respelled()
	if len(respelled) == 0 {
		return nil
	}
	return c.Compare(ctx, c.Prior, c.Planned).Changed(c.Prior, c.Planned, respelled)
}

// applyDefaults completes what the framework does, which gives a dynamic argument no default.
func (c *Change) applyDefaults() {
	for i := range c.Family.Attributes {
		if a := &c.Family.Attributes[i]; a.Mode == family.Defaulted && family.Null(c.Config[a.Name]) {
			c.Planned[a.Name] = a.Default
		}
	}
}
