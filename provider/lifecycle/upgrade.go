package lifecycle

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"
)

var _ resource.ResourceWithUpgradeState = (*Resource)(nil)

// UpgradeState has one upgrader for every earlier schema version.
func (r *Resource) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	upgraders := map[int64]resource.StateUpgrader{}
	for version := range r.offline.Family.StateVersion {
		upgraders[version] = resource.StateUpgrader{
			StateUpgrader: func(ctx context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
				r.upgrade(ctx, version, req.RawState.JSON, resp)
			},
		}
	}
	return upgraders
}

func (r *Resource) upgrade(ctx context.Context, version int64, stored []byte, resp *resource.UpgradeStateResponse) {
	f := r.offline.Family
	converted, err := r.adapter().ReadStored(ctx, f, stored)
	if err != nil {
		resp.Diagnostics.AddError("Cannot upgrade the state of a "+f.Noun,
			fmt.Sprintf("State of schema version %d is unchanged: %s.", version, err))
		return
	}
	state := r.adapter().State(ctx, converted, &resp.Diagnostics)
	f.Withhold(state)
	if r.offline.Upgrade != nil {
		state = r.offline.Upgrade(state, version)
	}
	resp.State.Raw = r.adapter().Write(ctx, state, converted, &resp.Diagnostics)
}
