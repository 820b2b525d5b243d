package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// singleSource finds one object of a family, by ID or by name.
func singleSource(f *family.Family) dataSource {
	name := f.FindBy[0]
	return dataSource{
		name: f.Name, schema: f.DataSourceSchema,
		validate: needsIDOr(name, f, f.Noun),
		read: func(ctx context.Context, r *run, config family.Record) (results, error) {
			wanted := f.Sendable(config, append([]string{family.ID}, f.FindBy...))
			byKey := f.Sendable(config, []string{f.Key})
			if len(byKey) == 0 {
				object, err := r.store.Find(ctx, f, wanted)
				return results{values: object}, err
			}
			object, err := r.store.Refresh(ctx, f, byKey)
			if err == nil && !f.Matches(object, wanted) {
				err = &remote.MatchError{Family: f, Wanted: wanted}
			}
			return results{values: object}, remote.NameAbsence(f, byKey, err)
		},
	}
}

// needsIDOr validates a search by a family's ID or by one other attribute.
func needsIDOr(name string, f *family.Family, noun string) func(family.Record, *diag.Diagnostics) {
	return func(config family.Record, diags *diag.Diagnostics) {
		given := len(f.Sendable(config, []string{family.ID, name}))
		if given > 1 || given == 0 && !family.Unknown(config[family.ID]) && !family.Unknown(config[name]) {
			diags.AddError("Give either id or "+name, fmt.Sprintf("Exactly one of the two says which %s to read, and an empty one counts as not given.", noun))
		}
	}
}

// singletonSource reads a family's only object.
func singletonSource(f *family.Family) dataSource {
	return dataSource{
		name: f.Name, schema: f.DataSourceSchema,
		read: func(ctx context.Context, r *run, _ family.Record) (results, error) {
			object, err := r.store.Get(ctx, f, nil)
			return results{values: object}, err
		},
	}
}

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
