package lifecycle

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
)

// FilterAttribute is the argument that filters a list by an attribute. A list resource's schema takes a data source's
// attributes, so it serves both.
func FilterAttribute(a *family.Attribute) schema.Attribute {
	description := "Only those with exactly this `" + a.Name + "`."
	switch a.Type {
	case types.BoolType:
		return schema.BoolAttribute{Optional: true, MarkdownDescription: description}
	case types.Int64Type:
		return schema.Int64Attribute{Optional: true, CustomType: records.WholeNumberType{}, MarkdownDescription: description}
	}
	limits := a.Limits
	limits.NotBlank = false // an empty filter is the same as none
	return schema.StringAttribute{Optional: true, MarkdownDescription: description, Validators: []validator.String{limits}}
}
