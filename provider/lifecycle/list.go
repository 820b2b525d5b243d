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
	resp.Schema = schema.Schema{
		Attributes:          attributes,
		MarkdownDescription: remote.DescribeList(f, "that Terraform can manage, for `terraform query`"),
	}
}

// List implements list.ListResource.
func (r *Resource) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	c := r.begin(&diag.Diagnostics{})
	rows := c.listRows(ctx, req)
	if c.Diags.HasError() {
		stream.Results = list.ListResultsStreamDiagnostics(*c.Diags)
		return
	}

	var warnings diag.Diagnostics
	rows = c.withoutPasswords(rows, &warnings)
	// Terraform stops reading at the limit, and says nothing.
	if req.Limit > 0 && int64(len(rows)) > req.Limit {
		warnings.AddWarning("The list of "+c.Family.TypeName()+" is cut short", fmt.Sprintf(
			"%d objects match, and Terraform takes only the first %d. Set limit = %[1]d or more in the list block.", len(rows), req.Limit))
	}
	// A result that is only a warning ends the list, so the first object carries the warnings if there is one.
	if len(rows) == 0 && len(warnings) > 0 {
		stream.Results = list.ListResultsStreamDiagnostics(warnings)
		return
	}
	stream.Results = func(yield func(list.ListResult) bool) {
		for i, row := range rows {
			result := r.listResult(ctx, c, req, row)
			if i == 0 {
				result.Diagnostics.Append(warnings...)
			}
			if !yield(result) {
				return
			}
		}
	}
}

// listRows returns the objects that match a list block's filters, less those that something else owns.
func (c *Change) listRows(ctx context.Context, req list.ListRequest) []family.Record {
	if c.Diags.HasError() {
		return nil
	}
	config := records.Read(ctx, req.Config.Schema.Type(), req.Config.Raw, c.Diags)
	rows, err := c.Store.List(ctx, c.Family, c.Family.Sendable(config, c.Family.Filters))
	if err != nil {
		c.Diags.AddError("Cannot list "+c.Family.TypeName(), err.Error())
		return nil
	}
	return slices.DeleteFunc(rows, c.Family.OwnedElsewhere.Owns)
}

// withoutPasswords leaves out the objects whose configuration would hold a password, and names them in a warning.
func (c *Change) withoutPasswords(rows []family.Record, warnings *diag.Diagnostics) []family.Record {
	var kept []family.Record
	var omitted []string
	for _, row := range rows {
		if c.HoldsPassword(c.Family, row) {
			omitted = append(omitted, fmt.Sprintf("\n  %q (%s)", c.Family.Title(row), c.Family.ImportID(row)))
		} else {
			kept = append(kept, row)
		}
	}
	if len(omitted) > 0 {
		warnings.AddWarning("The list of "+c.Family.TypeName()+" leaves out objects that hold a password",
			"A generated configuration would have it as plain text. Adopt these with `terraform-provider-serviceradar export`, "+
				"which writes a sensitive variable in its place:\n"+strings.Join(omitted, ""))
	}
	return kept
}

func (r *Resource) listResult(ctx context.Context, c *Change, req list.ListRequest, row family.Record) list.ListResult {
	result := req.NewListResult(ctx)
	result.DisplayName = c.Family.Title(row)
	setIdentity(ctx, row, result.Identity, &result.Diagnostics)
	if req.IncludeResource {
		state := c.refreshedState(ctx, row, nil)
		result.Resource.Raw = r.adapter().Write(ctx, state, r.adapter().Blank(), &result.Diagnostics)
		result.Diagnostics.Append(*c.Diags...)
	}
	return result
}
