package lifecycle

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
)

// firstParty is ServiceRadar's own provider. Its address ends so on any registry or mirror.
const firstParty = "carverauto/serviceradar"

var _ resource.ResourceWithMoveState = (*Resource)(nil)

// MoveState takes over a resource of ServiceRadar's own provider, whose attributes are a subset of this one's.
func (r *Resource) MoveState(context.Context) []resource.StateMover {
	return []resource.StateMover{{SourceSchema: new(r.schema()), StateMover: r.move}}
}

func (r *Resource) move(ctx context.Context, req resource.MoveStateRequest, resp *resource.MoveStateResponse) {
	c := &Change{Parts: r.offline, Diags: &resp.Diagnostics}
	refuse := func(why string) {
		c.Diags.AddError("Cannot move to "+c.Family.TypeName(),
			why+" State is unchanged. Use a removed block with destroy = false, and an import block.")
	}
	switch {
	case !strings.HasSuffix(req.SourceProviderAddress, "/"+firstParty) || req.SourceTypeName != c.Family.TypeName():
		refuse(fmt.Sprintf("Only the same type of %s can be moved here, and this is %s of %s.",
			firstParty, req.SourceTypeName, req.SourceProviderAddress))
	case req.SourceSchemaVersion != 0 || req.SourceState == nil:
		refuse("The state was written by a version of " + firstParty + " that this provider cannot read.")
	default:
		c.State = r.record(ctx, c, req.SourceState.Raw)
		r.save(ctx, c, req.SourceState.Raw, &resp.TargetState.Raw, resp.TargetIdentity)
	}
}
