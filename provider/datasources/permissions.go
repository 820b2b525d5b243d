package datasources

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

const keysAttribute = "keys"

// permissionsSource lists the permissions of all sections of the catalog as one list.
func permissionsSource() dataSource {
	return dataSource{name: families.PermissionSection.Plural, schema: permissionsSchema, read: readPermissions}
}

func permissionsSchema(ctx context.Context) schema.Schema {
	f := families.PermissionSection
	section := views.PermissionSectionOf(nil)
	nested, _ := f.DataSourceSchema(ctx).Attributes[section.Permissions().Attribute().Name].(schema.ListNestedAttribute)
	item := nested.NestedObject.Attributes
	item[section.Section().Name()] = computedText("The part of the catalog that it stands in.")
	return schema.Schema{
		MarkdownDescription: "Lists the permissions that a role profile can hold." + f.Caveats(),
		Attributes: map[string]schema.Attribute{
			itemsAttribute: computedList("The permissions, ordered by `key`.", item),
			keysAttribute:  schema.SetAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: "Every permission's key."},
		},
	}
}

func readPermissions(ctx context.Context, store *remote.Store, _ family.Record) (results, error) {
	sections, err := catalog.Permissions(ctx, store)
	if err != nil {
		return results{}, err
	}
	var rows []family.Record
	for _, section := range sections {
		place := family.Record{section.Section().Name(): section.Section().Raw()}
		for _, permission := range section.Permissions().All() {
			rows = append(rows, records.Merged(permission.Record(), place))
		}
	}
	key := views.NewPermission().Key().Name()
	slices.SortStableFunc(rows, orderBy(key).compare)
	keys := make([]attr.Value, len(rows))
	for i, row := range rows {
		keys[i] = types.StringValue(row.Text(key))
	}
	found := items(rows)
	found.values = family.Record{keysAttribute: types.SetValueMust(types.StringType, slices.CompactFunc(keys, attr.Value.Equal))}
	return found, nil
}
