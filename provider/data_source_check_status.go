package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/datasources"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// rollupAttribute holds the view's counts, one of which has the same name as the verdict, healthy.
const rollupAttribute = "rollup"

var (
	instancesAttribute = views.CheckRollupOf(nil).Instances().Attribute().Name

	checkStatusSource = observedSource{
		name: "declarative_check_status", schema: checkStatusSchema, look: lookAtCheck,
		idArgument: families.DeclarativeCheck.Key, keyOf: families.DeclarativeCheck, verdict: "healthy", timeout: checkTimeoutDescription,
		meaning: "Whether the check is enabled and has instances, all of them are healthy, and each verdict shown is recent: " +
			"later than the check's last change, and no older than two intervals plus the schedule's jitter and timeout.",
	}.dataSource()
)

func checkStatusSchema(ctx context.Context) schema.Schema {
	counts := datasources.DeclarativeCheckStatusDataSourceSchema(ctx).Attributes
	instances := counts[instancesAttribute]
	delete(counts, instancesAttribute)
	return schema.Schema{
		MarkdownDescription: "Reports a check's verdicts, and can wait until it is healthy." + families.DeclarativeCheck.Caveats(),
		Attributes: map[string]schema.Attribute{
			instancesAttribute: instances,
			rollupAttribute: schema.SingleNestedAttribute{
				Computed: true, Attributes: counts, MarkdownDescription: "How many of the check's instances have each status, however old their verdicts are.",
			},
		},
	}
}

func lookAtCheck(ctx context.Context, store *remote.Store, slug string) (catalog.Observation, error) {
	seen, err := catalog.ObserveCheck(ctx, store, slug)
	if err != nil {
		return seen, err
	}
	counts, countTypes := map[string]attr.Value{}, map[string]attr.Type{}
	for name, value := range seen.Values {
		if name != instancesAttribute {
			counts[name], countTypes[name] = value, value.Type(ctx)
		}
	}
	seen.Values = family.Record{instancesAttribute: seen.Values[instancesAttribute], rollupAttribute: types.ObjectValueMust(countTypes, counts)}
	return seen, nil
}
