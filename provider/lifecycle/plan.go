package lifecycle

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
)

// replacingKey passes from the first plan of a replacement to the second, which is given no prior state. It holds the
// object's ID, under which the same process has kept the rest.
const replacingKey PrivateKey[string] = "replacing"

func firstPlanKey(c *Change, id string) [2]string { return [2]string{id, c.Entry()} }

// ModifyPlan decides the whole plan, and refuses whatever is sure to fail before anything is changed.
func (r *Resource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	c := r.begin(&resp.Diagnostics)
	c.loadPrivate(ctx, resp.Private)
	c.Prior = r.record(ctx, c, req.State.Raw)
	if !req.Plan.Raw.IsNull() {
		c.Config, c.Planned = r.record(ctx, c, req.Config.Raw), r.record(ctx, c, req.Plan.Raw)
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
		c.Replacement = c.takeFirstPlan()
		c.planCreate(ctx)
	default:
		c.planUpdate(ctx)
		for _, name := range c.Forcing {
			resp.RequiresReplace.Append(path.Root(name))
		}
	}
	c.storePrivate(ctx, resp.Private)
	resp.Plan.Raw = records.Write(ctx, r.object(), c.Planned, c.Diags)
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
		} else {
			c.Planned[a.Name] = a.Planned(c.Config[a.Name], c.Prior[a.Name], c.Planned[a.Name])
		}
	}
	c.Volatile = []string{family.UpdatedAt}
	c.plan(ctx)

	c.Changed = c.changed(ctx)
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

	// Any plan of an update may turn out to be the first of a replacement: -replace does not announce itself.
	id := c.Prior.Text(family.ID)
	replacingKey.Store(c, id)
	c.firstPlans.Store(firstPlanKey(c, id), &Replacement{Prior: c.Prior, Announced: len(c.Forcing) > 0})
	if len(c.Forcing) > 0 {
		c.previewCreate(ctx)
	}
}

// previewCreate plans the create of a replacement early, since Terraform drops the warnings of the second plan.
func (c *Change) previewCreate(ctx context.Context) {
	planned := maps.Clone(c.Config)
	for i := range c.Family.Attributes {
		if a := &c.Family.Attributes[i]; a.Mode == family.Defaulted && family.Null(planned[a.Name]) {
			planned[a.Name] = a.Default
		}
	}
	preview := &Change{
		Parts: c.Parts, Config: c.Config, Planned: planned, Private: PrivateState{}, Diags: c.Diags,
		Replacement: &Replacement{Prior: c.Prior, Announced: true, Preview: true},
	}
	preview.planCreate(ctx)
}

// takeFirstPlan returns nil unless a create is the second plan of a replacement.
func (c *Change) takeFirstPlan() *Replacement {
	id, _ := replacingKey.Load(c)
	delete(c.Private, string(replacingKey))
	stored, _ := c.firstPlans.Load(firstPlanKey(c, id))
	first, _ := stored.(*Replacement)
	return first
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

// changed names the arguments that an update has to send.
func (c *Change) changed(ctx context.Context) []string {
	respelled := c.Respelled()
	if len(respelled) == 0 {
		return nil
	}
	return c.Compare(ctx, c.Prior, c.Planned).Changed(c.Prior, c.Planned, respelled)
}
