package provider

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// ImportState finds the ID. The Read that follows fills in the rest.
func (r *lifecycle) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	diags := &resp.Diagnostics
	if !requireRun(r.run, diags) {
		return
	}
	id := req.ID
	if id == "" && req.Identity != nil {
		id = recordOf(ctx, req.Identity.Schema.Type(), req.Identity.Raw, diags).Text(family.ID)
	}
	id = strings.TrimSpace(id)

	nameAttribute := r.family.FindBy[0]
	prefix, name, _ := strings.Cut(id, ":")
	wanted := r.family.Sendable(family.Record{nameAttribute: types.StringValue(name)}, []string{nameAttribute})
	switch {
	case strings.EqualFold(prefix, "name") && len(wanted) > 0:
		found, err := r.store.Find(ctx, r.family, wanted)
		if err != nil {
			r.report(ctx, "import", wanted, err, diags)
			return
		}
		id = found.Text(family.ID)
	case !family.IsUUID(id):
		diags.AddError("Invalid import ID", fmt.Sprintf("Give the %s's UUID, or name:%s. Got %q.", r.family.Noun, strings.ToUpper(nameAttribute), id))
		return
	}
	r.save(ctx, family.Record{family.ID: types.StringValue(strings.ToLower(id))}, &resp.State.Raw, resp.Identity, diags)
}

func (r *lifecycle) reviewImport(state family.Record, diags *diag.Diagnostics) {
	foreign := r.family.OwnedElsewhere
	if !foreign.Owns(state) {
		return
	}
	detail := fmt.Sprintf("Terraform should not manage this %s: %s. Read it with the %s data source instead.", r.family.Noun, foreign.Reason, r.family.TypeName())
	if foreign.Refuse {
		diags.AddError("Cannot import "+r.subject(state), detail)
	} else {
		diags.AddWarning("Something else owns "+r.subject(state), detail)
	}
}
