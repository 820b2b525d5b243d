package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/datasources"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

const repositoryID = "repository_id"

var (
	syncSource = observedSource{
		name: "ansible_repository_sync", schema: datasources.AnsibleRepositorySyncDataSourceSchema, look: (*run).lookAtSync,
		idArgument: repositoryID, verdict: "synced",
		meaning: "Whether the last sync was `ok` and came after the repository's last change.",
	}.dataSource()
	readinessSource = observedSource{
		name: "ansible_controller_readiness", schema: datasources.AnsibleControllerReadinessDataSourceSchema, look: (*run).lookAtReadiness,
		idArgument: "controller_id", verdict: "ready",
		meaning: "Whether the controller is enabled, and its last probe was `ok` and came after its last change.",
	}.dataSource()
)

// observedSource reports work that the server does by itself, and can wait for it.
type observedSource struct {
	name, idArgument, verdict, meaning string

	schema func(context.Context) schema.Schema
	look   func(r *run, ctx context.Context, id string) (observation, error)
}

func (o observedSource) dataSource() dataSource {
	return dataSource{
		name: o.name,
		schema: func(ctx context.Context) schema.Schema {
			s := o.schema(ctx)
			s.Attributes[o.idArgument] = schema.StringAttribute{
				Required: true, Validators: []validator.String{uuidLimits}, MarkdownDescription: s.Attributes[o.idArgument].GetMarkdownDescription(),
			}
			s.Attributes[o.verdict] = schema.BoolAttribute{Computed: true, MarkdownDescription: o.meaning}
			s.Attributes["summary"] = schema.StringAttribute{Computed: true, MarkdownDescription: "What was observed, in words that suit an `error_message`."}
			s.Attributes[waitArgument] = schema.BoolAttribute{Optional: true, MarkdownDescription: fmt.Sprintf(
				"Wait until `%s` is true, and fail if it does not become so. Defaults to `false`, which reports and never fails for a bad result.", o.verdict)}
			s.Attributes[timeoutArgument] = schema.StringAttribute{Optional: true, Validators: []validator.String{timeoutLimits}, MarkdownDescription: timeoutDescription}
			return s
		},
		read: func(ctx context.Context, r *run, config family.Record) (results, error) {
			id := uuidLimits.Clean(config.Text(o.idArgument))
			seen, err := r.await(ctx, config, func(ctx context.Context) (observation, error) { return o.look(r, ctx, id) })
			if err != nil {
				return results{}, err
			}
			return results{values: overlaid(seen.values, family.Record{o.verdict: types.BoolValue(seen.good), "summary": types.StringValue(seen.summary)})}, nil
		},
	}
}

// observe reads an observation and then its object, so that a change between the two makes it stale, not good.
func (r *run) observe(ctx context.Context, f *family.Family, id string, read func(context.Context, string) (family.Record, error)) (values, object family.Record, err error) {
	known := family.Record{family.ID: types.StringValue(id)}
	if values, err = read(ctx, id); err != nil {
		return nil, nil, explainAbsence(f, known, r.store.ConfirmAbsence(ctx, f, known, err))
	}
	object, err = r.store.Get(ctx, f, known)
	return values, object, explainAbsence(f, known, err)
}

func (r *run) lookAtSync(ctx context.Context, id string) (observation, error) {
	values, repository, err := r.observe(ctx, families.AnsibleRepository, id, r.store.RepositorySync)
	if err != nil {
		return observation{}, err
	}
	status, at := values.Text("status"), values.Text("last_sync_at")
	current := r.sinceLastChange(at, repository)
	return observation{
		values: values,
		good:   current && status == string(api.SyncStatusOk), hopeless: current && status == string(api.SyncStatusError),
		summary: fmt.Sprintf("repository %q has %s, and %d diagnostics",
			families.AnsibleRepository.Title(repository), describeObservation(status, at, current, repository), values.Int("diagnostic_count")),
	}, nil
}

func (r *run) lookAtReadiness(ctx context.Context, id string) (observation, error) {
	values, controller, err := r.observe(ctx, families.AnsibleController, id, r.store.ControllerReadiness)
	if err != nil {
		return observation{}, err
	}
	status, at := values.Text("observed_health"), values.Text("last_health_at")
	current, enabled := r.sinceLastChange(at, controller), values.Bool(families.AnsibleController.Switch)
	summary := fmt.Sprintf("controller %q has %s", families.AnsibleController.Title(controller), describeObservation(status, at, current, controller))
	if reported := controller.Text("last_health_summary"); reported != "" {
		summary += fmt.Sprintf(" (%q)", reported)
	}
	if !enabled {
		summary += "; it is disabled, so it is not probed"
	}
	// A bad probe is not final: another follows every 30 s.
	return observation{values: values, summary: summary, good: enabled && current && status == string(api.ControllerHealthOk), hopeless: !enabled}, nil
}
