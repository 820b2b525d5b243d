package datasources

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// singleSource finds one object of a family, by ID or by name.
func singleSource(f *family.Family) dataSource {
	return dataSource{
		name:     f.Name,
		schema:   f.DataSourceSchema,
		validate: needsIDOrName(f),
		read: func(ctx context.Context, store *remote.Store, config family.Record) (results, error) {
			object, err := findOne(ctx, store, f, config)
			return results{values: object}, err
		},
	}
}

func findOne(ctx context.Context, store *remote.Store, f *family.Family, config family.Record) (family.Record, error) {
	wanted := searchValues(f, config)
	byKey := f.Sendable(config, []string{f.Key})
	if len(byKey) == 0 {
		return store.Find(ctx, f, wanted)
	}
	object, err := store.Refresh(ctx, f, byKey)
	if err != nil {
		return nil, remote.NameAbsence(f, byKey, err)
	}
	if !f.Matches(object, wanted) {
		return nil, &remote.MatchError{Family: f, Wanted: wanted}
	}
	return object, nil
}

// searchValues returns the arguments that say which object a single data source wants.
func searchValues(f *family.Family, config family.Record) family.Record {
	return f.Sendable(config, append([]string{family.ID}, f.FindBy...))
}

// needsIDOrName validates a search by a family's ID or by the attribute that stands in for it.
func needsIDOrName(f *family.Family) func(family.Record, *diag.Diagnostics) {
	name := f.FindBy[0]
	return func(config family.Record, diags *diag.Diagnostics) {
		given := len(f.Sendable(config, []string{family.ID, name}))
		mayBeGivenLater := family.Unknown(config[family.ID]) || family.Unknown(config[name])
		if given > 1 || (given == 0 && !mayBeGivenLater) {
			detail := fmt.Sprintf("Exactly one of the two says which %s to read, and an empty one counts as not given.", f.Noun)
			diags.AddError("Give either id or "+name, detail)
		}
	}
}

// singletonSource reads a family's only object.
func singletonSource(f *family.Family) dataSource {
	return dataSource{
		name:   f.Name,
		schema: f.DataSourceSchema,
		read: func(ctx context.Context, store *remote.Store, _ family.Record) (results, error) {
			object, err := store.Get(ctx, f, nil)
			return results{values: object}, err
		},
	}
}

// pluralSource lists a family's objects.
func pluralSource(f *family.Family) dataSource {
	return dataSource{
		name: f.Plural,
		schema: func(ctx context.Context) schema.Schema {
			return schema.Schema{
				MarkdownDescription: remote.DescribeList(f, "that match the filters"),
				DeprecationMessage:  f.DataSourceSchema(ctx).DeprecationMessage,
				Attributes:          listAttributes(ctx, f, "`"+f.FindBy[0]+"` and then by `id`"),
			}
		},
		read: func(ctx context.Context, store *remote.Store, config family.Record) (results, error) {
			rows, err := store.List(ctx, f, f.Sendable(config, f.Filters))
			return items(rows), err
		},
	}
}

// listAttributes returns a family's filters, and the list of its objects.
func listAttributes(ctx context.Context, f *family.Family, orderedBy string) map[string]schema.Attribute {
	attributes := map[string]schema.Attribute{
		itemsAttribute: computedList("The objects, ordered by "+orderedBy+".", resultAttributes(ctx, f)),
	}
	for _, name := range f.Filters {
		attributes[name] = lifecycle.FilterAttribute(f.Attribute(name))
	}
	return attributes
}

// resultAttributes returns the attributes of one object, with none left as an argument.
func resultAttributes(ctx context.Context, f *family.Family) map[string]schema.Attribute {
	attributes := f.DataSourceSchema(ctx).Attributes
	for name, attribute := range attributes {
		if attribute.IsOptional() {
			attributes[name] = computedText(attribute.GetMarkdownDescription())
		}
	}
	return attributes
}
