// Package hooks holds what is particular to one family and needs code, where generator_config.yml holds data.
//
// A family's Hook implements whichever of the interfaces here it needs. Each is named for when it runs.
package hooks

import (
	"context"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/access"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/ansible"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/check"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/check/alerting"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/credential"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/plugin"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/route"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/rules"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/site"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Hook is a family's own code. It may also be a lifecycle.Normalizer, and any of the interfaces in this package.
type Hook interface {
	// Overlays returns the hook's parts in the lifecycle, in the order in which they run.
	Overlays() []lifecycle.Overlay
}

// Registry holds the hooks of one run. They remember what the run has seen, so no two runs share them.
type Registry map[*family.Family]Hook

// New returns a hook for every family.
func New() Registry {
	secrets := &credential.Secrets{}
	keeper := &alerting.Keeper{}
	registry := Registry{
		families.AlertRule:               rules.AlertHook{Keeper: keeper},
		families.AnsibleController:       overlays{ansible.Controller{Secrets: secrets}},
		families.AnsibleRepository:       overlays{ansible.Repository{}},
		families.AuthorizationSettings:   overlays{access.Mappings{}},
		families.DeclarativeCheck:        check.Hook{Keeper: keeper},
		families.EdgeSite:                site.Hook{},
		families.EventRule:               rules.EventHook{},
		families.NetworkCredentialRule:   overlays{credential.Rule{Secrets: secrets}},
		families.NetworkCredentialSecret: overlays{secrets},
		families.NotificationRoute:       route.Hook{},
		families.PluginAssignment:        plugin.Hook{},
		families.RoleProfile:             overlays{access.RoleProfile{}},
		families.User:                    access.UserHook{},
	}
	for _, f := range families.All {
		if registry[f] == nil {
			registry[f] = overlays{}
		}
	}
	return registry
}

// overlays is a hook that has nothing else.
type overlays []lifecycle.Overlay

func (o overlays) Overlays() []lifecycle.Overlay { return o }

// OnImport completes an object that is new to Terraform with what the server keeps apart from it.
// It runs for an import, a list and an export, before AfterRead.
type OnImport interface {
	OnImport(ctx context.Context, store *remote.Store, state family.Record) (family.Record, error)
}

// AfterRead takes out of refreshed state what the provider derives. prior is nil for an object that is new to Terraform.
type AfterRead interface {
	AfterRead(state, remote, prior family.Record) family.Record
}

// AfterUpgrade completes state of an earlier schema version.
type AfterUpgrade interface {
	AfterUpgrade(state family.Record, version int64) family.Record
}

// OnReview lists the faults that an object has by itself. Only an object in force can be refused for one.
type OnReview interface {
	OnReview(values family.Record) (found []findings.Finding, inForce bool)
}

// OnDestroy stands in for a delete that the API lacks.
type OnDestroy interface {
	OnDestroy(ctx context.Context, c *lifecycle.Change) error
}

// OnAbsence tells an account that may view nothing from an object that is gone, where the family's own list cannot.
type OnAbsence interface {
	OnAbsence(ctx context.Context, store *remote.Store) (mayBeHidden bool, err error)
}
