package lifecycle

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// PlanSettled answers, without the framework, the plan of an object that stays as it is and draws no diagnostic. It returns
// nil for any other. The framework's cost grows with the square of a resource's attributes, and is most of such a plan.
func (r *Resource) PlanSettled(ctx context.Context, run Run, req *tfprotov6.PlanResourceChangeRequest) *tfprotov6.PlanResourceChangeResponse {
	if len(r.adapter().Strict) == 0 || len(req.PriorState.MsgPack) == 0 || !bytes.Equal(req.PriorState.MsgPack, req.ProposedNewState.MsgPack) {
		return nil
	}
	var private map[string][]byte // as the framework stores it
	prior, err := req.PriorState.Unmarshal(r.adapter().Type())
	config, configErr := req.Config.Unmarshal(r.adapter().Type())
	if errors.Join(err, configErr, json.Unmarshal(req.PriorPrivate, &private)) != nil || prior.IsNull() || private == nil {
		return nil
	}
	c := &Change{Parts: run.PartsOf(r.offline.Family), Private: family.Members(string(private[frameworkKey])), Diags: &diag.Diagnostics{}}
	c.Config, c.Prior = r.adapter().Config(ctx, config, c.Diags), r.record(ctx, c, prior)
	c.Planned = maps.Clone(c.Prior)
	c.applyDefaults()
	for name, attribute := range r.schema().Attributes {
		// An overlay's own flag defaults to false.
		if flag, ok := attribute.(schema.BoolAttribute); ok && flag.Default != nil && c.Family.Attribute(name) == nil && family.Null(c.Config[name]) && c.Prior.Bool(name) {
			return nil
		}
	}
	if c.Diags.HasError() || c.Store.Reaches(c.Family) != nil {
		return nil
	}
	if c.planUpdate(ctx); len(*c.Diags)+len(c.Forcing) > 0 || !maps.EqualFunc(c.Planned, c.Prior, attr.Value.Equal) {
		return nil
	}
	c.keepFirstPlan(*req.PriorState)
	private[frameworkKey] = []byte(family.Document(c.Private))
	return &tfprotov6.PlanResourceChangeResponse{PlannedState: req.PriorState, PlannedPrivate: []byte(family.Document(private)), PlannedIdentity: req.PriorIdentity}
}
