package provider

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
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
		switch a, description := f.Attribute(name), filterDescription(name); a.Type {
		case types.BoolType:
			attributes[name] = schema.BoolAttribute{Optional: true, MarkdownDescription: description}
		case types.Int64Type:
			attributes[name] = schema.Int64Attribute{Optional: true, MarkdownDescription: description}
		default:
			attributes[name] = schema.StringAttribute{Optional: true, MarkdownDescription: description, Validators: []validator.String{filterLimits(a)}}
		}
	}
	return schema.Schema{Attributes: attributes, MarkdownDescription: listDescription(f, "that match the filters")}
}

func filterDescription(name string) string { return "Only those with exactly this `" + name + "`." }

// filterLimits lets a filter be empty, which is the same as leaving it out.
func filterLimits(a *family.Attribute) family.Limits {
	limits := a.Limits
	limits.NotBlank = false
	return limits
}

func listDescription(f *family.Family, which string) string {
	text := fmt.Sprintf("Lists the %s %s.", strings.ReplaceAll(f.Plural, "_", " "), which)
	if f.ListCap > 0 && !f.Paged {
		text += fmt.Sprintf(" A list that reaches the server's cap of %d is an error, never a short result.", f.ListCap)
	}
	return text + f.Caveats()
}
