package lifecycle

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// ModifyPlan decides the whole plan, and refuses whatever is sure to fail before anything is changed.
func (r *Resource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	c := r.begin(&resp.Diagnostics)
	c.loadPrivate(ctx, resp.Private)
	c.Prior = r.record(ctx, c, req.State.Raw)
	if !req.Plan.Raw.IsNull() {
		c.Config, c.Planned = r.adapter().Config(ctx, req.Config.Raw, c.Diags), r.record(ctx, c, req.Plan.Raw)
		c.applyDefaults()
	}
	if c.Diags.HasError() {
		return
	}
	if err := c.Store.Reaches(c.Family); err != nil {
		c.Report(ctx, "plan", c.Prior, err)
		return
	}
	switch {
	case c.Destroys():
		c.planDestroy(ctx)
		return
	case c.Creates():
		c.Replacement = r.takeFirstPlan(ctx, c)
		c.planCreate(ctx)
	default:
		c.planUpdate(ctx)
		encoded, err := tfprotov6.NewDynamicValue(r.adapter().Type(), req.State.Raw)
		if err != nil {
			c.Report(ctx, "plan", c.Prior, err)
		}
		c.keepFirstPlan(encoded)
		for _, name := range c.Forcing {
			resp.RequiresReplace.Append(path.Root(name))
		}
	}
	c.storePrivate(ctx, resp.Private)
	resp.Plan.Raw = r.adapter().WritePlan(ctx, c.Planned, c.Prior, req.Config.Raw, req.State.Raw, c.Diags)
}

func (c *Change) planDestroy(ctx context.Context) {
	if c.Prior == nil {
		return
	}
	if c.plan(ctx); !c.Spared {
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
