package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// syncAction asks for a repository's sync.
type syncAction struct{ *run }

var _ action.ActionWithConfigure = (*syncAction)(nil)

func (a *syncAction) Metadata(_ context.Context, _ action.MetadataRequest, resp *action.MetadataResponse) {
	resp.TypeName = family.Prefix + syncSource.name
}

func (a *syncAction) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Asks ServiceRadar to sync a playbook repository, and can wait for the result. The request does not bring a sync forward: " +
			"the next one can be a whole `sync_interval_seconds` away. Needs Terraform 1.14 or later.",
		Attributes: map[string]schema.Attribute{
			repositoryID:    schema.StringAttribute{Required: true, Validators: []validator.String{uuidLimits}, MarkdownDescription: "The repository's UUID."},
			waitArgument:    schema.BoolAttribute{Optional: true, MarkdownDescription: "Wait for a sync that finishes after the request, and fail unless it is `ok`. Defaults to `false`."},
			timeoutArgument: schema.StringAttribute{Optional: true, Validators: []validator.String{lifecycle.DurationLimits}, MarkdownDescription: syncTimeoutDescription},
		},
	}
}

func (a *syncAction) Configure(_ context.Context, req action.ConfigureRequest, _ *action.ConfigureResponse) {
	a.run, _ = req.ProviderData.(*run)
}

func (a *syncAction) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	config := records.Read(ctx, req.Config.Schema.Type(), req.Config.Raw, &resp.Diagnostics)
	if !requireRun(a.run, &resp.Diagnostics) || resp.Diagnostics.HasError() {
		return
	}
	said := ""
	if err := a.sync(ctx, config, func(message string) {
		if message != said {
			said = message
			resp.SendProgress(action.InvokeProgressEvent{Message: message})
		}
	}); err != nil {
		resp.Diagnostics.AddError("Cannot sync the repository", err.Error())
	}
}

func (a *syncAction) sync(ctx context.Context, config family.Record, progress func(string)) error {
	id := uuidLimits.Clean(config.Text(repositoryID))
	// The answer to the request may already show the sync that it started, so the earlier one is read first.
	before, err := catalog.ObserveSync(ctx, a.store, id)
	if err != nil {
		return err
	}
	accepted, err := catalog.RequestSync(ctx, a.store, id)
	if err != nil {
		return err
	}
	scheduled := "A sync is scheduled."
	if accepted.SchedulingStatus == api.AnsibleRepositorySyncRequestSchedulingStatusAlreadyScheduled {
		scheduled = "A sync was scheduled already."
	}
	progress(fmt.Sprintf("%s It may be as much as one sync interval (%s) away.", scheduled, before.Interval))
	if !config.Bool(waitArgument) {
		return nil
	}
	_, err = a.await(ctx, config, func(ctx context.Context) (catalog.Observation, error) {
		seen, err := catalog.ObserveSync(ctx, a.store, id)
		if err != nil {
			return seen, err
		}
		if seen.At == before.At {
			seen.Good, seen.Hopeless, seen.Summary = false, false, "no sync since the request; "+seen.Summary
		}
		progress(seen.Summary)
		return seen, nil
	})
	return err
}
