package provider

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/srql"
)

const (
	queryArgument   = "query"
	maxRowsArgument = "max_rows"
	rowsAttribute   = "rows"

	defaultMaxRows = 1000
	highestMaxRows = 100_000
)

var (
	queryRoute  = &family.Family{Name: "query", Traits: family.Traits{BearerOnly: true}}
	queryLimits = family.Limits{NotBlank: true}
)

var querySource = dataSource{
	name: queryRoute.Name,
	schema: func(context.Context) schema.Schema {
		return schema.Schema{
			MarkdownDescription: "Runs an SRQL query, and gives all of its rows or an error. The rows are kept in state." + queryRoute.Caveats(),
			Attributes: map[string]schema.Attribute{
				queryArgument: schema.StringAttribute{
					Required: true, Validators: []validator.String{queryLimits},
					MarkdownDescription: "The query, such as `in:devices tags.site:lab`. With `limit:N` in it, only the first N rows are taken.",
				},
				maxRowsArgument: schema.Int64Attribute{
					Optional: true, Validators: []validator.Int64{family.Limits{Minimum: new(1.0), Maximum: new(float64(highestMaxRows))}},
					MarkdownDescription: fmt.Sprintf("More rows than this are an error, because a list that is cut short destroys objects under `for_each`. "+
						"Defaults to %d, and is at most %d.", defaultMaxRows, highestMaxRows),
				},
				rowsAttribute: schema.DynamicAttribute{
					Computed: true,
					MarkdownDescription: "The rows, in the server's order. Each has every key that any row has, with null where the server gave none. " +
						"Objects within a row keep their own keys, and a row that is a plain value stays one.",
				},
			},
		}
	},
	validate: func(config family.Record, diags *diag.Diagnostics) {
		if _, err := srql.Limit(queryLimits.Clean(config.Text(queryArgument))); err != nil {
			diags.AddAttributeError(path.Root(queryArgument), "Invalid limit in the query", "Cannot tell how many rows to take: "+err.Error()+".")
		}
	},
	read: func(ctx context.Context, r *run, config family.Record) (results, error) {
		if err := r.store.Reaches(queryRoute); err != nil {
			return results{}, err
		}
		maxRows := cmp.Or(family.Get[types.Int64](config, maxRowsArgument).ValueInt64(), defaultMaxRows)
		rows, err := srql.Run(ctx, r.store.Client, queryLimits.Clean(config.Text(queryArgument)), maxRows)
		if err != nil {
			return results{}, err
		}
		value, err := srql.Value(ctx, rows)
		return results{values: family.Record{rowsAttribute: value}}, err
	},
}
