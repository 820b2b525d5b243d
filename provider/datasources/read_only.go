package datasources

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
)

// order is how a data source sorts its rows.
type order struct {
	description string
	compare     func(x, y family.Record) int
}

func orderBy(name string) order {
	return order{
		description: "`" + name + "`",
		compare:     func(x, y family.Record) int { return cmp.Compare(x.Text(name), y.Text(name)) },
	}
}

// readOnlyPluralSource lists the objects of a read-only family.
func readOnlyPluralSource(f *family.Family, by order) dataSource {
	return dataSource{
		name: f.Plural,
		schema: func(ctx context.Context) schema.Schema {
			return schema.Schema{
				MarkdownDescription: describeReadOnlyList(f),
				DeprecationMessage:  f.DataSourceSchema(ctx).DeprecationMessage,
				Attributes:          listAttributes(ctx, f, by.description),
			}
		},
		read: func(ctx context.Context, store *remote.Store, config family.Record) (results, error) {
			rows, err := store.ListReadOnly(ctx, f, f.Sendable(config, f.Filters))
			slices.SortFunc(rows, by.compare)
			return items(rows), err
		},
	}
}

func describeReadOnlyList(f *family.Family) string {
	text := "Lists every " + f.Noun
	if len(f.Filters) > 0 {
		text += " that matches the filters"
	}
	text += "."
	if f.ListCap > 0 {
		text += fmt.Sprintf(" A list that reaches the server's cap of %d is an error.", f.ListCap)
	}
	if f.EmptyWhenUnauthenticated {
		text += fmt.Sprintf(" An account without `%s` sees none.", f.List.Permission)
	}
	return text + f.Caveats()
}

// readOnlySingleSource finds one object in the list of a read-only family, by ID or by name.
func readOnlySingleSource(f *family.Family) dataSource {
	return dataSource{
		name:     f.Name,
		schema:   f.DataSourceSchema,
		validate: needsIDOrName(f),
		read: func(ctx context.Context, store *remote.Store, config family.Record) (results, error) {
			rows, err := store.ListReadOnly(ctx, f, nil)
			if err != nil {
				return results{}, err
			}
			wanted := searchValues(f, config)
			for _, row := range rows {
				if f.Matches(row, wanted) {
					return results{values: row}, nil
				}
			}
			return results{}, notListed(f, wanted, rows)
		},
	}
}

// notListed says that no row has the wanted values, and what may have been meant.
func notListed(f *family.Family, wanted family.Record, rows []family.Record) error {
	name := f.FindBy[0]
	asked := cmp.Or(wanted.Text(name), wanted.Text(family.ID))
	if len(rows) == 0 {
		return fmt.Errorf("the server has no %s %q. It shows none at all, as it does to an account without %s",
			f.Noun, asked, f.List.Permission)
	}
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i] = row.Text(name)
	}
	return fmt.Errorf("the server has no %s %q. The nearest %s is %q", f.Noun, asked, name, spelling.Nearest(asked, names, 1)[0])
}
