package provider

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

var _ list.ListResourceWithConfigure = (*lifecycle)(nil)

func (r *lifecycle) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	attributes := map[string]schema.Attribute{}
	for _, name := range r.family.Filters {
		switch a, description := r.family.Attribute(name), filterDescription(name); a.Type {
		case types.BoolType:
			attributes[name] = schema.BoolAttribute{Optional: true, MarkdownDescription: description}
		case types.Int64Type:
			attributes[name] = schema.Int64Attribute{Optional: true, MarkdownDescription: description}
		default:
			attributes[name] = schema.StringAttribute{Optional: true, MarkdownDescription: description, Validators: []validator.String{filterLimits(a)}}
		}
	}
	resp.Schema = schema.Schema{Attributes: attributes, MarkdownDescription: listDescription(r.family, "that Terraform can manage, for `terraform query`")}
}

func (r *lifecycle) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	var diags diag.Diagnostics
	var rows []family.Record
	if requireRun(r.run, &diags) {
		config := recordOf(ctx, req.Config.Schema.Type(), req.Config.Raw, &diags)
		var err error
		if rows, err = r.store.List(ctx, r.family, r.family.Sendable(config, r.family.Filters)); err != nil {
			diags.AddError("Cannot list "+r.family.TypeName(), err.Error())
		}
	}
	if diags.HasError() {
		stream.Results = list.ListResultsStreamDiagnostics(diags)
		return
	}
	rows = slices.DeleteFunc(rows, r.family.OwnedElsewhere.Owns)
	stream.Results = func(yield func(list.ListResult) bool) {
		for i, row := range rows {
			result := r.listResult(ctx, req, row)
			// Terraform stops reading at the limit, and says nothing.
			if i == 0 && req.Limit > 0 && int64(len(rows)) > req.Limit {
				result.Diagnostics.AddWarning("The list of "+r.family.TypeName()+" is cut short", fmt.Sprintf(
					"%d objects match, and Terraform takes only the first %d. Set limit = %[1]d or more in the list block.", len(rows), req.Limit))
			}
			if !yield(result) {
				return
			}
		}
	}
}

func (r *lifecycle) listResult(ctx context.Context, req list.ListRequest, row family.Record) list.ListResult {
	result := req.NewListResult(ctx)
	result.DisplayName = r.family.Title(row)
	identify(ctx, row, result.Identity, &result.Diagnostics)
	if req.IncludeResource {
		state, err := r.stateOf(ctx, nil, row)
		if err != nil {
			r.report(ctx, "list", row, err, &result.Diagnostics)
		}
		result.Resource.Raw = rawOf(ctx, r.shape().object, state, &result.Diagnostics)
	}
	return result
}
