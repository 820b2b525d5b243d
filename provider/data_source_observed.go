package provider

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/datasources"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

var (
	repositoryID       = views.AnsibleRepositorySyncOf(nil).RepositoryID().Name()
	instancesAttribute = views.CheckRollupOf(nil).Instances().Attribute().Name

	syncSource = observedSource{
		name: "ansible_repository_sync", schema: datasources.AnsibleRepositorySyncDataSourceSchema, look: byID(catalog.ObserveSync),
		idArgument: repositoryID, verdict: "synced", timeout: syncTimeoutDescription,
		meaning: "Whether the last sync was `ok` and came after the repository's last change.",
	}.dataSource()
	readinessSource = observedSource{
		name: "ansible_controller_readiness", schema: datasources.AnsibleControllerReadinessDataSourceSchema, look: byID(catalog.ObserveReadiness),
		idArgument: views.AnsibleControllerReadinessOf(nil).ControllerID().Name(), verdict: "ready", timeout: timeoutDescription,
		meaning: "Whether the controller is enabled, and its last probe was `ok` and came after its last change.",
	}.dataSource()
	checkStatusSource = observedSource{
		name: "declarative_check_status", schema: checkStatusSchema, look: lookAtCheck,
		idArgument: families.DeclarativeCheck.Key, keyOf: families.DeclarativeCheck, verdict: "healthy", timeout: checkTimeoutDescription,
		meaning: "Whether the check is enabled and has instances, all of them are healthy, and each verdict shown is recent: " +
			"later than the check's last change (plus `agent_poll`, after an edit of a check with probes), and no older than two intervals plus the schedule's jitter and timeout.",
	}.dataSource()
)

// observedSource reports work that the server does by itself, and can wait for it.
type observedSource struct {
	name, idArgument, verdict, meaning, timeout string
	// keyOf is the family whose key idArgument is, where the view has no UUID of that name.
	keyOf *family.Family

	schema func(context.Context) schema.Schema
	look   lookFunc
}

type lookFunc func(ctx context.Context, store *remote.Store, id string, config family.Record) (catalog.Observation, error)

func byID(look func(context.Context, *remote.Store, string) (catalog.Observation, error)) lookFunc {
	return func(ctx context.Context, store *remote.Store, id string, _ family.Record) (catalog.Observation, error) {
		return look(ctx, store, id)
	}
}

func (o observedSource) dataSource() dataSource {
	limits := uuidLimits
	if o.keyOf != nil {
		limits = o.keyOf.Attribute(o.keyOf.Key).Limits
	}
	return dataSource{
		name: o.name,
		schema: func(ctx context.Context) schema.Schema {
			s := o.schema(ctx)
			id := schema.StringAttribute{Required: true, Validators: []validator.String{limits}}
			if o.keyOf != nil {
				id.MarkdownDescription = fmt.Sprintf("The %s's %s.", o.keyOf.Noun, o.keyOf.Key)
			} else {
				id.MarkdownDescription = s.Attributes[o.idArgument].GetMarkdownDescription()
			}
			s.Attributes[o.idArgument] = id
			s.Attributes[o.verdict] = schema.BoolAttribute{Computed: true, MarkdownDescription: o.meaning}
			s.Attributes["summary"] = schema.StringAttribute{Computed: true, MarkdownDescription: "What was observed, in words that suit an `error_message`."}
			s.Attributes[waitArgument] = schema.BoolAttribute{Optional: true, MarkdownDescription: fmt.Sprintf(
				"Wait until `%s` is true, and fail if it does not become so. Defaults to `false`, which reports and never fails for a bad result.", o.verdict)}
			s.Attributes[timeoutArgument] = schema.StringAttribute{Optional: true, Validators: []validator.String{lifecycle.DurationLimits}, MarkdownDescription: o.timeout}
			return s
		},
		read: func(ctx context.Context, r *run, config family.Record) (results, error) {
			id := limits.Clean(config.Text(o.idArgument))
			seen, err := r.await(ctx, config, func(ctx context.Context) (catalog.Observation, error) { return o.look(ctx, r.store, id, config) })
			if err != nil {
				return results{}, err
			}
			return results{values: records.Merged(seen.Values, family.Record{o.verdict: types.BoolValue(seen.Good), "summary": types.StringValue(seen.Summary)})}, nil
		},
	}
}

// rollupAttribute holds the view's counts, one of which has the same name as the verdict, healthy.
const rollupAttribute = "rollup"

const pollArgument, pollVariable, defaultPoll = "agent_poll", "SERVICERADAR_AGENT_POLL", 5 * time.Minute

func checkStatusSchema(ctx context.Context) schema.Schema {
	counts := datasources.DeclarativeCheckStatusDataSourceSchema(ctx).Attributes
	instances := counts[instancesAttribute]
	delete(counts, instancesAttribute)
	return schema.Schema{
		MarkdownDescription: "Reports a check's verdicts, and can wait until it is healthy." + families.DeclarativeCheck.Caveats(),
		Attributes: map[string]schema.Attribute{
			instancesAttribute: instances,
			pollArgument: schema.StringAttribute{Optional: true, Validators: []validator.String{lifecycle.DurationLimits}, MarkdownDescription: fmt.Sprintf(
				"How often agents fetch their configuration. For that long after an edit, a verdict may be the old graph's. Defaults to `%s`, or else `%s`.", pollVariable, defaultPoll)},
			rollupAttribute: schema.SingleNestedAttribute{
				Computed: true, Attributes: counts, MarkdownDescription: "How many of the check's instances have each status, however old their verdicts are.",
			},
		},
	}
}

func lookAtCheck(ctx context.Context, store *remote.Store, slug string, config family.Record) (catalog.Observation, error) {
	poll := cmp.Or(config.Text(pollArgument), strings.TrimSpace(os.Getenv(pollVariable)), defaultPoll.String())
	if problem := lifecycle.DurationLimits.TextProblem(poll); problem != "" {
		return catalog.Observation{}, fmt.Errorf("%s is %q: %s", pollVariable, poll, problem)
	}
	seen, err := catalog.ObserveCheck(ctx, store, slug, lifecycle.DurationOr(poll, defaultPoll))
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
