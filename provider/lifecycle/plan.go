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
	end := c.Store.Activity.Begin()
	defer end()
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
	_, c.Refreshed = c.unplanned.LoadAndDelete(c.entryID(c.Prior.Text(family.ID)))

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

// plannedValue returns prior state where that means the same as the configuration, and otherwise the plan in the
// configuration's spelling.
//
// An apply plans again, with no refresh, and must come to the same value. It plans only an object that changes or that
// had an unknown, whose first plan had the configuration's spelling. So a plan with no refresh does not return prior
// state. The exception is an imported object: there the apply is more likely to be planning an update that only marks
// a value sensitive, whose first plan was prior state.
func (r *Resource) plannedValue(ctx context.Context, c *Change, config, prior tftypes.Value) tftypes.Value {
	imported, _ := importedKey.Load(c)
	_, hasPlaceholders := withheldKey.Load(c)
	mayKeepState := c.Updates() && (c.Refreshed || imported) && !hasPlaceholders
	if mayKeepState && c.Prior.Equal(c.Planned) && r.adapter().CanKeepState(config, prior) {
		return prior
	}
	planned := r.adapter().WritePlan(ctx, c.Planned, c.reveal(config), c.reveal(prior), c.Diags)
	return c.withholdAsIn(config, planned)
}

func (c *Change) planDestroy(ctx context.Context) {
	if c.Prior == nil {
		return
	}
	c.plan(ctx)
	if !c.SkipDelete {
		c.review(ctx)
	}
}

func (c *Change) planCreate(ctx context.Context) {
	c.plan(ctx)
	c.review(ctx)
}

func (c *Change) planUpdate(ctx context.Context) {
	c.keepPriorValues()
	c.Volatile = []string{family.UpdatedAt}
	c.plan(ctx)

	c.Changed = append(c.Changed, c.changedArguments(ctx)...)
	slices.Sort(c.Changed)
	c.Changed = slices.Compact(c.Changed)
	for _, name := range c.Family.Writable() {
		if !slices.Contains(c.Changed, name) {
			c.KeepSpelling(name)
		} else if c.Family.Attribute(name).Replaces && !slices.Contains(c.AlreadySet, name) {
			c.Forcing = append(c.Forcing, name)
		}
	}
	if len(c.Changed) > 0 || c.Rewrites {
		c.markVolatileUnknown()
	}

	c.ConfigUnchanged = c.isConfigUnchanged()
	c.review(ctx)
	if len(c.Forcing) > 0 {
		c.previewCreate(ctx)
	}
}

// keepPriorValues plans state's value for what the server decides, and for a local argument whose meaning is unchanged.
func (c *Change) keepPriorValues() {
	for i := range c.Family.Attributes {
		a := &c.Family.Attributes[i]
		// Terraform refuses a plan of null for an argument that is configured, even as "".
		mayPlanPrior := family.Null(c.Config[a.Name]) || !family.Null(c.Prior[a.Name])
		if a.Mode == family.Computed || (LeftAlone(a, c.Config) && mayPlanPrior) {
			c.Planned[a.Name] = c.Prior[a.Name]
		}
	}
	for i := range c.Family.Local {
		a := &c.Family.Local[i]
		if a.Strict && a.Same(c.Prior[a.Name], c.Planned[a.Name]) {
			c.KeepSpelling(a.Name)
		}
	}
}

func (c *Change) markVolatileUnknown() {
	for _, name := range c.Volatile {
		if a := c.Family.Attribute(name); a != nil {
			c.Planned[name] = a.Unknown()
		}
	}
}

func (c *Change) plan(ctx context.Context) {
	for _, overlay := range c.Overlays {
		overlay.Plan(ctx, c)
	}
}

// review gives the overlays a copy of the change, so that they cannot edit the plan.
func (c *Change) review(ctx context.Context) {
	copied := *c
	copied.Planned = maps.Clone(c.Planned)
	copied.Private = maps.Clone(c.Private)
	for _, overlay := range c.Overlays {
		overlay.Review(ctx, &copied)
	}
}

// changedArguments names the arguments whose meaning a plan changes.
func (c *Change) changedArguments(ctx context.Context) []string {
	respelled := c.Respelled()
	if len(respelled) == 0 {
		return nil
	}
	return c.Compare(ctx, c.Prior, c.Planned).Changed(c.Prior, c.Planned, respelled)
}

// applyDefaults plans the default of each argument that is left out. The framework gives a dynamic argument none.
func (c *Change) applyDefaults() {
	for i := range c.Family.Attributes {
		a := &c.Family.Attributes[i]
		if a.Mode == family.Defaulted && family.Null(c.Config[a.Name]) {
			c.Planned[a.Name] = a.Default
		}
	}
}
