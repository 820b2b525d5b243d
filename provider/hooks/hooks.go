// Package hooks is the registry of what is particular to one family and needs code, where generator_config.yml holds
// data. That code is in the packages below it, and names attributes through gen/views.
package hooks

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/finding"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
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

// Hook is a family's own code. Any member may be nil.
type Hook struct {
	// Overlays makes the hook's parts in the lifecycle, once for each run.
	Overlays   func() []lifecycle.Overlay
	Normalizer lifecycle.Normalizer
	// Abridge takes out of refreshed state, and out of an export, what the provider derives. held is the server's object, and
	// before is nil for an adoption.
	Abridge func(state, held, before family.Record) family.Record
	// Adopt completes an object that is imported or exported with what the server keeps apart from it.
	Adopt func(context.Context, *remote.Store, family.Record) (family.Record, error)
	// Remark is what export has to say of an object; "" for nothing.
	Remark func(context.Context, *remote.Store, family.Record) string
	// Upgrade completes state of an earlier schema version.
	Upgrade func(state family.Record, version int64) family.Record
	// Remover stands in for a delete that the API lacks.
	Remover interface {
		lifecycle.Remover
		lifecycle.Overlay
	}
	// ListsNothing tells an account that may view nothing from an object that is gone, where the family's own list cannot.
	ListsNothing func(context.Context, *remote.Store) (bool, error)
	// Withheld says why export leaves an object out; "" if it does not.
	Withheld func(family.Record) string
	// Findings lists the faults of an object, and Enabled says whether it is in force. Neither does any I/O.
	Findings func(family.Record) []finding.Finding
	Enabled  func(family.Record) bool
	// Lookup gives export an object that values refer to and that no resource manages, with the data source that finds
	// it by its FindBy. The source is nil when there is none.
	Lookup func(ctx context.Context, store *remote.Store, values family.Record) (source *family.Family, object family.Record, err error)
	// Placeholders gives export values to write in place of those of an object that the hook would refuse.
	Placeholders func(object family.Record) family.Record
	// Tidy takes out of an exported object what a configuration need not say.
	Tidy func(object family.Record) family.Record
}

func stateless(overlays ...lifecycle.Overlay) func() []lifecycle.Overlay {
	return func() []lifecycle.Overlay { return overlays }
}

var byFamily = map[*family.Family]Hook{
	families.AlertRule:             {Overlays: stateless(rules.Alert{}, alerting.Duplicate{}), Placeholders: rules.BucketPlaceholder, Findings: rules.AlertFindings, Enabled: rules.Enabled},
	families.AnsibleController:     {Overlays: stateless(ansible.Controller{})},
	families.AnsibleRepository:     {Overlays: stateless(ansible.Repository{})},
	families.AuthorizationSettings: {Overlays: stateless(access.Mappings{})},
	families.DeclarativeCheck: {
		Overlays: check.Overlays, Normalizer: check.Normalizer{}, Abridge: check.Abridge, Upgrade: check.Upgrade, Tidy: check.WithoutImplied,
		Adopt: alerting.Adopt, Remark: alerting.Remark, Findings: check.Findings, Enabled: check.Enabled,
	},
	families.EdgeSite:                {Overlays: stateless(site.Hook{}), Normalizer: site.Normalizer{}},
	families.EventRule:               {Findings: rules.EventFindings, Enabled: rules.Enabled},
	families.NetworkCredentialRule:   {Overlays: stateless(credential.Rule{})},
	families.NetworkCredentialSecret: {Overlays: func() []lifecycle.Overlay { return []lifecycle.Overlay{&credential.Secret{}} }},
	families.NotificationRoute: {
		Overlays: route.Overlays, Remover: route.Park{}, ListsNothing: route.ListsNothing, Findings: route.Findings, Enabled: route.Enabled,
		Normalizer: route.Normalizer{}, Upgrade: route.Upgrade, Adopt: route.Adopt, Abridge: route.Abridge, Tidy: route.WithoutImplied, Withheld: route.Withheld,
	},
	families.User:             {Overlays: stateless(access.User{}, access.Unclearable{}), Tidy: access.WithoutSSOFields},
	families.PluginAssignment: {Overlays: stateless(plugin.Hook{}), Normalizer: plugin.Normalizer{}, Lookup: plugin.LookUpPackage},
	families.RoleProfile:      {Overlays: stateless(access.RoleProfile{})},
}

// Of returns a family's hook, which for most families is empty.
func Of(f *family.Family) Hook { return byFamily[f] }

// Export returns an object as a configuration would declare it, and the results of Lookup.
func (h Hook) Export(ctx context.Context, store *remote.Store, row family.Record) (declared family.Record, source *family.Family, object family.Record, err error) {
	if h.Lookup != nil {
		source, object, err = h.Lookup(ctx, store, row)
	}
	if err == nil {
		row = lifecycle.Ready(ctx, h.Normalizer, store, row).Held(row, nil)
		row, err = h.Written(ctx, store, row, row, nil)
	}
	if h.Tidy != nil {
		row = h.Tidy(row)
	}
	return row, source, object, err
}

// Placeholder is the entry of Placeholders for one attribute; nil for none.
func (h Hook) Placeholder(object family.Record, name string) attr.Value {
	if h.Placeholders == nil {
		return nil
	}
	return h.Placeholders(object)[name]
}

// LeftOut is Withheld, for any family.
func (h Hook) LeftOut(row family.Record) string {
	if h.Withheld == nil {
		return ""
	}
	return h.Withheld(row)
}

// Comment is Remark, for any family.
func (h Hook) Comment(ctx context.Context, store *remote.Store, declared family.Record) string {
	if h.Remark == nil {
		return ""
	}
	return h.Remark(ctx, store, declared)
}

// Written is Abridge. An object that is adopted is completed too, and is given the findings that it has as accepted.
func (h Hook) Written(ctx context.Context, store *remote.Store, state, held, before family.Record) (_ family.Record, err error) {
	if before == nil && h.Adopt != nil {
		if state, err = h.Adopt(ctx, store, maps.Clone(state)); err != nil {
			return state, err
		}
	}
	if before == nil && h.Findings != nil {
		state = records.Merged(state, family.Record{finding.Argument: finding.Accepting(h.Findings(state))})
	}
	if h.Abridge != nil {
		state = h.Abridge(state, held, before)
	}
	return state, nil
}
