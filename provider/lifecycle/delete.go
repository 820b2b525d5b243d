package lifecycle

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// Delete implements resource.Resource.
func (r *Resource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	c := r.begin(&resp.Diagnostics)
	if c.Diags.HasError() {
		return
	}
	c.loadPrivate(ctx, req.Private)
	c.Prior = r.record(ctx, c, req.State.Raw)
	if c.Diags.HasError() {
		return
	}
	c.State = c.Prior
	ctx, cancel := client.WithTimeout(ctx, timeLimit(c.Prior, "delete"))
	defer cancel()
	err := c.Remover.Remove(ctx, c)
	if errors.Is(err, remote.ErrAbsent) {
		c.acceptAbsence(ctx)
	} else if err != nil {
		c.Report(ctx, "destroy", c.Prior, err)
		c.storePrivate(ctx, resp.Private)
	}
}
