package lifecycle

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

var _ list.ListResourceWithConfigure = (*Resource)(nil)

// ListResourceConfigSchema implements list.ListResource.
func (r *Resource) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	f := r.offline.Family
	attributes := map[string]schema.Attribute{}
	for _, name := range f.Filters {
		attributes[name] = FilterAttribute(f.Attribute(name))
	}
	resp.Schema = schema.Schema{Attributes: attributes, MarkdownDescription: remote.DescribeList(f, "that Terraform can manage, for `terraform query`")}
}

// List implements list.ListResource.
func (r *Resource) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	var rows []family.Record
	c := r.begin(&diag.Diagnostics{})
	if !c.Diags.HasError() {
		config := records.Read(ctx, req.Config.Schema.Type(), req.Config.Raw, c.Diags)
		var err error
		if rows, err = c.Store.List(ctx, c.Family, c.Family.Sendable(config, c.Family.Filters)); err != nil {
			c.Diags.AddError("Cannot list "+c.Family.TypeName(), err.Error())
		}
	}
	if c.Diags.HasError() {
		stream.Results = list.ListResultsStreamDiagnostics(*c.Diags)
		return
	}
	var withheld []string
	rows = slices.DeleteFunc(slices.DeleteFunc(rows, c.Family.OwnedElsewhere.Owns), func(row family.Record) bool {
		unlisted := c.HoldsPassword(c.Family, row)
		if unlisted {
			withheld = append(withheld, fmt.Sprintf("\n  %q (%s)", c.Family.Title(row), c.Family.ImportID(row)))
		}
		return unlisted
	})
	var warnings diag.Diagnostics
	if len(withheld) > 0 {
		warnings.AddWarning("The list of "+c.Family.TypeName()+" leaves out objects that hold a password",
			"A generated configuration would have it as plain text. Adopt these with `terraform-provider-serviceradar export`, "+
				"which writes a sensitive variable in its place:\n"+strings.Join(withheld, ""))
	}
	// Terraform stops reading at the limit, and says nothing.
	if req.Limit > 0 && int64(len(rows)) > req.Limit {
		warnings.AddWarning("The list of "+c.Family.TypeName()+" is cut short", fmt.Sprintf(
			"%d objects match, and Terraform takes only the first %d. Set limit = %[1]d or more in the list block.", len(rows), req.Limit))
	}
	// A result that is only a warning ends the list, so the first object carries them if there is one.
	if len(rows) == 0 && len(warnings) > 0 {
		stream.Results = list.ListResultsStreamDiagnostics(warnings)
		return
	}
	stream.Results = func(yield func(list.ListResult) bool) {
		for i, row := range rows {
			result := req.NewListResult(ctx)
			result.DisplayName = c.Family.Title(row)
			identify(ctx, row, result.Identity, &result.Diagnostics)
			if req.IncludeResource {
				result.Resource.Raw = r.adapter().Write(ctx, c.refreshed(ctx, row, nil), r.adapter().Blank(), &result.Diagnostics)
				result.Diagnostics.Append(*c.Diags...)
			}
			if i == 0 {
				result.Diagnostics.Append(warnings...)
			}
			if !yield(result) {
				return
			}
		}
	}
}
