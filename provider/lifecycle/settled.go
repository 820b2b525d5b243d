package lifecycle

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
)

// The framework walks a resource several times in each call, at a cost that grows with the square of its attributes. For
// those with strict arguments, which are the large ones, that is most of a plan. So a refresh or a plan that changes nothing
// and draws no diagnostic is answered here, and all others by the framework.

// settled begins a change. It returns nil for one that is the framework's, as is the first read after an import.
func (r *Resource) settled(run Run, state *tfprotov6.DynamicValue, stored []byte) (*Change, tftypes.Value) {
	var private map[string][]byte
	if len(r.adapter().Strict) == 0 || json.Unmarshal(stored, &private) != nil || len(private) != 1 || private[frameworkKey] == nil {
		return nil, tftypes.Value{}
	}
	raw, err := state.Unmarshal(r.adapter().Type())
	if err != nil || raw.IsNull() {
		return nil, raw
	}
	return &Change{Parts: run.PartsOf(r.offline.Family), Private: family.Members(string(private[frameworkKey])), Diags: &diag.Diagnostics{}}, raw
}

func (c *Change) keeps(values family.Record) bool {
	return len(*c.Diags) == 0 && values != nil && !c.imports && maps.EqualFunc(c.Prior, records.Merged(c.Prior, values), attr.Value.Equal)
}

// storedPrivate is private state as the framework stores it.
func (c *Change) storedPrivate() []byte {
	return []byte(family.Document(map[string][]byte{frameworkKey: []byte(family.Document(c.Private))}))
}

// readAhead is the key under which a context hands Read a Change that has been read already.
type readAhead struct{}

// ReadSettled returns an answer, or else the context for the framework's call.
func (r *Resource) ReadSettled(ctx context.Context, run Run, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, context.Context) {
	c, state := r.settled(run, req.CurrentState, req.Private)
	if c == nil {
		return nil, ctx
	}
	r.read(ctx, c, state)
	key := identityAttribute(c.Family)
	kind := tftypes.Object{AttributeTypes: map[string]tftypes.Type{key: tftypes.String}}
	identity, err := tfprotov6.NewDynamicValue(kind, tftypes.NewValue(kind, map[string]tftypes.Value{key: tftypes.NewValue(tftypes.String, c.State.Text(key))}))
	if err != nil || !c.keeps(c.State) {
		return nil, context.WithValue(ctx, readAhead{}, c)
	}
	return &tfprotov6.ReadResourceResponse{
		NewState: req.CurrentState, Private: c.storedPrivate(), NewIdentity: &tfprotov6.ResourceIdentityData{IdentityData: &identity},
	}, ctx
}

// PlanSettled returns nil for a plan that the framework has to make.
func (r *Resource) PlanSettled(ctx context.Context, run Run, req *tfprotov6.PlanResourceChangeRequest) *tfprotov6.PlanResourceChangeResponse {
	if len(req.PriorState.MsgPack) == 0 || !bytes.Equal(req.PriorState.MsgPack, req.ProposedNewState.MsgPack) {
		return nil
	}
	c, prior := r.settled(run, req.PriorState, req.PriorPrivate)
	if c == nil || c.Store.Reaches(c.Family) != nil {
		return nil
	}
	config, err := req.Config.Unmarshal(r.adapter().Type())
	if err != nil {
		return nil
	}
	c.Config, c.Prior = r.adapter().Config(ctx, config, c.Diags), r.record(ctx, c, prior)
	c.Planned = maps.Clone(c.Prior)
	for name, attribute := range r.schema().Attributes {
		if flag, ok := attribute.(schema.BoolAttribute); ok && flag.Default != nil && family.Null(c.Config[name]) {
			c.Planned[name] = types.BoolValue(false) // an overlay's own flag; applyDefaults gives the family's theirs
		}
	}
	c.applyDefaults()
	if c.planUpdate(ctx); len(c.Forcing) > 0 || !c.keeps(c.Planned) {
		return nil
	}
	c.keepFirstPlan(*req.PriorState)
	return &tfprotov6.PlanResourceChangeResponse{PlannedState: req.PriorState, PlannedPrivate: c.storedPrivate(), PlannedIdentity: req.PriorIdentity}
}
