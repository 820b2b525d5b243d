package datasources

import (
	"context"

	schemas "github.com/serviceradar/terraform-provider-serviceradar/gen/datasources"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/waiting"
)

var uuidLimits = family.Limits{Format: family.FormatUUID, NotBlank: true}

func syncSource() dataSource {
	return observedSource{
		name:               "ansible_repository_sync",
		schema:             schemas.AnsibleRepositorySyncDataSourceSchema,
		idArgument:         views.AnsibleRepositorySyncOf(nil).RepositoryID().Name(),
		idLimits:           uuidLimits,
		verdictAttribute:   "synced",
		verdictDescription: "Whether the last sync was `ok` and came after the repository's last change.",
		timeoutDescription: waiting.SyncTimeoutDescription,
		observe: func(ctx context.Context, store *remote.Store, id string, _ family.Record) (catalog.Observation, error) {
			return catalog.ObserveSync(ctx, store, id)
		},
	}.dataSource()
}

func readinessSource() dataSource {
	return observedSource{
		name:               "ansible_controller_readiness",
		schema:             schemas.AnsibleControllerReadinessDataSourceSchema,
		idArgument:         views.AnsibleControllerReadinessOf(nil).ControllerID().Name(),
		idLimits:           uuidLimits,
		verdictAttribute:   "ready",
		verdictDescription: "Whether the controller is enabled, and its last probe was `ok` and came after its last change.",
		timeoutDescription: waiting.DescribeTimeout("`%s`"),
		observe: func(ctx context.Context, store *remote.Store, id string, _ family.Record) (catalog.Observation, error) {
			return catalog.ObserveReadiness(ctx, store, id)
		},
	}.dataSource()
}
