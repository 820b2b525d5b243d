package lifecycle

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// readAhead is the key under which a context hands Read a Change that has been read already.
type readAhead struct{}

// ReadSettled refreshes a resource that has strict arguments, and answers at once when that changes nothing and draws no
// diagnostic: the framework's walks cost more than the refresh. Otherwise it returns the context for the framework's call.
func (r *Resource) ReadSettled(ctx context.Context, run Run, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, context.Context) {
	var private map[string][]byte // as the framework stores it, which after an import adds a key of its own
	if len(r.adapter().Strict) == 0 || json.Unmarshal(req.Private, &private) != nil || len(private) != 1 || private[frameworkKey] == nil {
		return nil, ctx
	}
	state, err := req.CurrentState.Unmarshal(r.adapter().Type())
	if err != nil || state.IsNull() {
		return nil, ctx
	}
	c := &Change{Parts: run.PartsOf(r.offline.Family), Private: family.Members(string(private[frameworkKey])), Diags: &diag.Diagnostics{}}
	r.read(ctx, c, state)
	key := identityAttribute(c.Family)
	kind := tftypes.Object{AttributeTypes: map[string]tftypes.Type{key: tftypes.String}}
	identity, err := tfprotov6.NewDynamicValue(kind, tftypes.NewValue(kind, map[string]tftypes.Value{key: tftypes.NewValue(tftypes.String, c.State.Text(key))}))
	if err != nil || len(*c.Diags) > 0 || c.State == nil || c.imports || slices.ContainsFunc(slices.Collect(maps.Keys(c.Prior)), func(name string) bool { return !c.Prior[name].Equal(c.State[name]) }) {
		return nil, context.WithValue(ctx, readAhead{}, c)
	}
	private[frameworkKey] = []byte(family.Document(c.Private))
	return &tfprotov6.ReadResourceResponse{
		NewState: req.CurrentState, Private: []byte(family.Document(private)), NewIdentity: &tfprotov6.ResourceIdentityData{IdentityData: &identity},
	}, ctx
}
