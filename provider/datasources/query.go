package datasources

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/srql"
)

const (
	queryName       = "query"
	queryArgument   = "query"
	maxRowsArgument = "max_rows"
	rowsAttribute   = "rows"

	defaultMaxRows = 1000
	highestMaxRows = 100_000
)

var queryLimits = family.Limits{NotBlank: true}

func querySource() dataSource {
	return dataSource{name: queryName, schema: querySchema, validate: validateQuery, read: readQuery}
}

func querySchema(context.Context) schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Runs an SRQL query, and gives all of its rows or an error. The rows are kept in state." + family.BearerOnlyCaveat,
		Attributes: map[string]schema.Attribute{
			queryArgument: schema.StringAttribute{
				Required:            true,
				Validators:          []validator.String{queryLimits},
				MarkdownDescription: "The query, such as `in:devices tags.site:lab`. With `limit:N` in it, only the first N rows are taken.",
			},
			maxRowsArgument: schema.Int64Attribute{
				Optional:   true,
				CustomType: records.WholeNumberType{},
				Validators: []validator.Int64{family.Limits{Minimum: new(1.0), Maximum: new(float64(highestMaxRows))}},
				MarkdownDescription: "More rows than this are an error, because a list that is cut short destroys objects under `for_each`. " +
					fmt.Sprintf("Defaults to %d, and is at most %d.", defaultMaxRows, highestMaxRows),
			},
			rowsAttribute: schema.DynamicAttribute{
				Computed: true,
				MarkdownDescription: "The rows, in the server's order. " +
					"Each has every key that any row has, with null where the server gave none. " +
					"Objects within a row keep their own keys, and a row that is a plain value stays one.",
			},
		},
	}
}

func queryOf(config family.Record) string { return queryLimits.Clean(config.Text(queryArgument)) }

func validateQuery(config family.Record, diags *diag.Diagnostics) {
	if _, err := srql.Limit(queryOf(config)); err != nil {
		diags.AddAttributeError(path.Root(queryArgument), "Invalid limit in the query", "Cannot tell how many rows to take: "+err.Error()+".")
	}
}

func readQuery(ctx context.Context, store *remote.Store, config family.Record) (results, error) {
	if err := store.RequireToken(family.Prefix + queryName); err != nil {
		return results{}, err
	}
	maxRows := cmp.Or(config.Int(maxRowsArgument), defaultMaxRows)
	rows, err := srql.Run(ctx, store.Client, queryOf(config), maxRows)
	if err != nil {
		return results{}, err
	}
	value, err := srql.Value(ctx, rows)
	return results{values: family.Record{rowsAttribute: value}}, err
}
