package datasources

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	schemas "github.com/serviceradar/terraform-provider-serviceradar/gen/datasources"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/waiting"
)

const (
	// rollupAttribute holds the counts, because one of them has the same name as the verdict, healthy.
	rollupAttribute = "rollup"

	pollArgument = "agent_poll"
	pollVariable = "SERVICERADAR_AGENT_POLL"
	defaultPoll  = 5 * time.Minute
)

var instancesAttribute = views.CheckRollupOf(nil).Instances().Attribute().Name

func checkStatusSource() dataSource {
	f := families.DeclarativeCheck
	return observedSource{
		name:             "declarative_check_status",
		schema:           checkStatusSchema,
		idArgument:       f.Key,
		idLimits:         f.Attribute(f.Key).Limits,
		idDescription:    fmt.Sprintf("The %s's %s.", f.Noun, f.Key),
		verdictAttribute: "healthy",
		verdictDescription: "Whether the check is enabled and has instances, all of them are healthy, and each verdict shown is recent: " +
			"later than the check's last change (plus `agent_poll`, after an edit of a check with probes), " +
			"and no older than two intervals plus the schedule's jitter and timeout.",
		timeoutDescription: waiting.DescribeTimeout("the check's `schedule.interval_seconds` plus `%s`, plus `agent_poll` if it has probes"),
		observe:            observeCheck,
	}.dataSource()
}

func checkStatusSchema(ctx context.Context) schema.Schema {
	counts := schemas.DeclarativeCheckStatusDataSourceSchema(ctx).Attributes
	instances := counts[instancesAttribute]
	delete(counts, instancesAttribute)
	return schema.Schema{
		MarkdownDescription: "Reports a check's verdicts, and can wait until it is healthy." + families.DeclarativeCheck.Caveats(),
		Attributes: map[string]schema.Attribute{
			instancesAttribute: instances,
			pollArgument: schema.StringAttribute{
				Optional:   true,
				Validators: []validator.String{lifecycle.DurationLimits},
				MarkdownDescription: "How often agents fetch their configuration. " +
					"For that long after an edit, a verdict may be the old graph's. " +
					fmt.Sprintf("Defaults to `%s`, or else `%s`.", pollVariable, defaultPoll),
			},
			rollupAttribute: schema.SingleNestedAttribute{
				Computed:            true,
				Attributes:          counts,
				MarkdownDescription: "How many of the check's instances have each status, however old their verdicts are.",
			},
		},
	}
}

func observeCheck(ctx context.Context, store *remote.Store, slug string, config family.Record) (catalog.Observation, error) {
	poll := cmp.Or(config.Text(pollArgument), strings.TrimSpace(os.Getenv(pollVariable)), defaultPoll.String())
	if problem := lifecycle.DurationLimits.TextProblem(poll); problem != "" {
		return catalog.Observation{}, fmt.Errorf("%s is %q: %s", pollVariable, poll, problem)
	}
	seen, err := catalog.ObserveCheck(ctx, store, slug, lifecycle.DurationOr(poll, defaultPoll))
	if err != nil {
		return seen, err
	}
	counts := maps.Clone(seen.Values)
	delete(counts, instancesAttribute)
	countTypes := map[string]attr.Type{}
	for name, count := range counts {
		countTypes[name] = count.Type(ctx)
	}
	seen.Values = family.Record{
		instancesAttribute: seen.Values[instancesAttribute],
		rollupAttribute:    types.ObjectValueMust(countTypes, counts),
	}
	return seen, nil
}
