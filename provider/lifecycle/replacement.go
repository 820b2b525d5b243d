package lifecycle

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// replacingKey passes from the first plan of a replacement to the second, which is given no prior state. It holds the
// object's ID, under which the same process has kept a firstPlan.
const replacingKey PrivateKey[string] = "replacing"

// firstPlan is what the second plan of a replacement needs from the first. One is kept for every object in a plan, so
// prior state is encoded, which is far smaller than a record.
type firstPlan struct {
	prior  tfprotov6.DynamicValue
	forced bool
}

// keepFirstPlan runs after every plan of an update, since a provider is not told of -replace.
func (r *Resource) keepFirstPlan(ctx context.Context, c *Change, prior tftypes.Value) {
	encoded, err := tfprotov6.NewDynamicValue(r.adapter().Type(), prior)
	if err != nil {
		c.Report(ctx, "plan", c.Prior, err)
	}
	id := c.Prior.Text(family.ID)
	replacingKey.Store(c, id)
	c.firstPlans.Store(c.entryID(id), firstPlan{prior: encoded, forced: len(c.Forcing) > 0})
}

// takeFirstPlan returns nil unless a create is the second plan of a replacement.
func (r *Resource) takeFirstPlan(ctx context.Context, c *Change) *Replacement {
	id, _ := replacingKey.Load(c)
	replacingKey.Delete(c)
	stored, _ := c.firstPlans.Load(c.entryID(id))
	first, found := stored.(firstPlan)
	if !found {
		return nil
	}
	prior, err := first.prior.Unmarshal(r.adapter().Type())
	if err != nil {
		c.Report(ctx, "plan", c.Planned, err)
		return nil
	}
	return &Replacement{Prior: r.record(ctx, c, prior), Forced: first.forced}
}

// previewCreate plans the create of a replacement early, since Terraform drops the warnings of the second plan.
func (c *Change) previewCreate(ctx context.Context) {
	preview := &Change{
		Parts:       c.Parts,
		Config:      c.Config,
		Planned:     maps.Clone(c.Config),
		Private:     PrivateState{},
		Diags:       c.Diags,
		Replacement: &Replacement{Prior: c.Prior, Forced: true, Preview: true},
	}
	preview.applyDefaults()
	preview.planCreate(ctx)
}
