package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/waiting"
)

// syncAction asks for a repository's sync.
type syncAction struct{ store *remote.Store }

var _ action.ActionWithConfigure = (*syncAction)(nil)

var (
	repositoryID       = views.AnsibleRepositorySyncOf(nil).RepositoryID().Name()
	repositoryIDLimits = family.Limits{Format: family.FormatUUID, NotBlank: true}
)

func (a *syncAction) Metadata(_ context.Context, _ action.MetadataRequest, resp *action.MetadataResponse) {
	resp.TypeName = family.Prefix + "ansible_repository_sync"
}

func (a *syncAction) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Asks ServiceRadar to sync a playbook repository, and can wait for the result. " +
			"The request does not bring a sync forward: the next one can be a whole `sync_interval_seconds` away. " +
			"Needs Terraform 1.14 or later.",
		Attributes: map[string]schema.Attribute{
			repositoryID: schema.StringAttribute{
				Required:            true,
				Validators:          []validator.String{repositoryIDLimits},
				MarkdownDescription: "The repository's UUID.",
			},
			waiting.WaitArgument: schema.BoolAttribute{
				Optional:            true,
				MarkdownDescription: "Wait for a sync that finishes after the request, and fail unless it is `ok`. Defaults to `false`.",
			},
			waiting.TimeoutArgument: schema.StringAttribute{
				Optional:            true,
				Validators:          []validator.String{lifecycle.DurationLimits},
				MarkdownDescription: waiting.SyncTimeoutDescription,
			},
		},
	}
}

func (a *syncAction) Configure(_ context.Context, req action.ConfigureRequest, _ *action.ConfigureResponse) {
	a.store, _ = req.ProviderData.(*remote.Store)
}

func (a *syncAction) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	config := records.Read(ctx, req.Config.Schema.Type(), req.Config.Raw, &resp.Diagnostics)
	if !lifecycle.Configured(a.store != nil, &resp.Diagnostics) || resp.Diagnostics.HasError() {
		return
	}
	lastMessage := ""
	progress := func(message string) {
		if message != lastMessage {
			lastMessage = message
			resp.SendProgress(action.InvokeProgressEvent{Message: message})
		}
	}
	if err := a.sync(ctx, config, progress); err != nil {
		resp.Diagnostics.AddError("Cannot sync the repository", err.Error())
	}
}

func (a *syncAction) sync(ctx context.Context, config family.Record, progress func(string)) error {
	id := repositoryIDLimits.Clean(config.Text(repositoryID))
	// The answer to the request may already show the sync that it started, so the earlier one is read first.
	before, err := catalog.ObserveSync(ctx, a.store, id)
	if err != nil {
		return err
	}
	alreadyScheduled, err := catalog.RequestSync(ctx, a.store, id)
	if err != nil {
		return err
	}
	scheduled := "A sync is scheduled."
	if alreadyScheduled {
		scheduled = "A sync was scheduled already."
	}
	progress(fmt.Sprintf("%s It may be as much as one sync interval (%s) away.", scheduled, before.Interval))
	if !config.Bool(waiting.WaitArgument) {
		return nil
	}
	_, err = waiting.Await(ctx, a.store, config, func(ctx context.Context) (catalog.Observation, error) {
		seen, err := catalog.ObserveSync(ctx, a.store, id)
		if err != nil {
			return seen, err
		}
		if seen.At == before.At {
			seen.Good = false
			seen.Final = false
			seen.Summary = "no sync since the request; " + seen.Summary
		}
		progress(seen.Summary)
		return seen, nil
	})
	return err
}
