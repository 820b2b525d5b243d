package lifecycle

import (
	"cmp"
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// identityAttribute is the key, or the derived ID of a singleton, which has none.
func identityAttribute(f *family.Family) string { return cmp.Or(f.Key, family.ID) }

// IdentitySchema implements resource.ResourceWithIdentity.
func (r *Resource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	f := r.offline.Family
	resp.IdentitySchema = identityschema.Schema{Attributes: map[string]identityschema.Attribute{
		identityAttribute(f): identityschema.StringAttribute{
			RequiredForImport: true,
			Description:       "The " + f.Noun + "'s " + remote.KeyName(f) + ".",
		},
	}}
}

// ImportState finds the object's key. The Read that follows fills in the rest.
func (r *Resource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	c := r.begin(&resp.Diagnostics)
	if c.Diags.HasError() {
		return
	}
	id := req.ID
	if id == "" && req.Identity != nil {
		identity := records.Read(ctx, req.Identity.Schema.Type(), req.Identity.Raw, c.Diags)
		id = identity.Text(identityAttribute(c.Family))
	}

	var err error
	c.State, err = c.Store.Resolve(ctx, c.Family, id)
	if invalid, ok := errors.AsType[*remote.InvalidIDError](err); ok {
		c.Diags.AddError("Invalid import ID", invalid.Error())
		return
	}
	if err != nil {
		c.Report(ctx, "import", c.State, err)
		return
	}
	r.save(ctx, c, tftypes.Value{}, &resp.State.Raw, resp.Identity)
}
