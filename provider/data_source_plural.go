package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// pluralSource lists a family's objects.
func pluralSource(f *family.Family) dataSource {
	return dataSource{
		name:   f.Plural,
		schema: func(ctx context.Context) schema.Schema { return pluralSchema(ctx, f) },
		read: func(ctx context.Context, r *run, config family.Record) (results, error) {
			rows, err := r.store.List(ctx, f, f.Sendable(config, f.Filters))
			return results{lists: map[string][]family.Record{items: rows}}, err
		},
	}
}

func pluralSchema(ctx context.Context, f *family.Family) schema.Schema {
	item := f.DataSourceSchema(ctx).Attributes
	for name, attribute := range item {
		if attribute.IsOptional() {
			item[name] = schema.StringAttribute{Computed: true, MarkdownDescription: attribute.GetMarkdownDescription()}
		}
	}
	attributes := map[string]schema.Attribute{items: itemsOf("The objects, ordered by `"+f.FindBy[0]+"` and then by `id`.", item)}
	for _, name := range f.Filters {
		switch a, description := f.Attribute(name), lifecycle.FilterDescription(name); a.Type {
		case types.BoolType:
			attributes[name] = schema.BoolAttribute{Optional: true, MarkdownDescription: description}
		case types.Int64Type:
			attributes[name] = schema.Int64Attribute{Optional: true, MarkdownDescription: description}
		default:
			attributes[name] = schema.StringAttribute{Optional: true, MarkdownDescription: description, Validators: []validator.String{lifecycle.FilterLimits(a)}}
		}
	}
	return schema.Schema{Attributes: attributes, MarkdownDescription: remote.DescribeList(f, "that match the filters")}
}
