// Package catalog gives typed look-ups of what ServiceRadar holds and no resource manages: agents, plugin packages,
// permissions, and the status of syncs, probes and checks. A list is whole only when its error is nil: at the server's
// cap, the rows that did come are returned beside a *remote.CapError.
package catalog

import (
	"cmp"
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"
	"golang.org/x/mod/semver"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

func viewsOf[V any](rows []family.Record, viewOf func(family.Record) V) []V {
	all := make([]V, len(rows))
	for i, row := range rows {
		all[i] = viewOf(row)
	}
	return all
}

// Agents lists the enrolled agents.
func Agents(ctx context.Context, s *remote.Store) ([]views.Agent, error) {
	rows, err := s.ListReadOnly(ctx, families.Agent, nil)
	return viewsOf(rows, views.AgentOf), err
}

// AgentsOnce is Agents, once for the run.
func AgentsOnce(ctx context.Context, s *remote.Store) ([]views.Agent, error) {
	return remote.Shared(ctx, s, remote.Key{Name: "the list of agents"}, func(ctx context.Context) ([]views.Agent, error) {
		return Agents(ctx, s)
	})
}

// FindAgent returns the agent that has an ID.
func FindAgent(agents []views.Agent, uid string) (views.Agent, bool) {
	for _, agent := range agents {
		// A plan searches the whole fleet for each object, so this builds no view of the member.
		if agent.Record().Text(families.Agent.Key) == uid {
			return agent, true
		}
	}
	return views.AgentOf(nil), false
}

// Packages lists the versions of a plugin, or of every plugin if its ID is empty.
func Packages(ctx context.Context, s *remote.Store, pluginID string) ([]views.PluginPackage, error) {
	f := families.PluginPackage
	wanted := views.PluginPackageOf(nil).SetPluginID(types.StringValue(pluginID)).Record()
	rows, err := s.ListReadOnly(ctx, f, f.Sendable(wanted, f.Filters))
	return viewsOf(rows, views.PluginPackageOf), err
}

// PackagesOnce is Packages, once for the run.
func PackagesOnce(ctx context.Context, s *remote.Store, pluginID string) ([]views.PluginPackage, error) {
	key := remote.Key{Name: "the packages of " + pluginID}
	return remote.Shared(ctx, s, key, func(ctx context.Context) ([]views.PluginPackage, error) {
		return Packages(ctx, s, pluginID)
	})
}

// Package reads a plugin package, once for the run. Beside an error, it returns one with no member set.
func Package(ctx context.Context, s *remote.Store, id string) (views.PluginPackage, error) {
	found, err := remote.Shared(ctx, s, remote.Key{Name: "the package " + id}, func(ctx context.Context) (family.Record, error) {
		found, err := s.Get(ctx, families.PluginPackage, family.Record{family.ID: types.StringValue(id)})
		if refusal := client.AsError(err); refusal.NotFound() {
			refusal.Remedy = "The server has no such plugin package, or is too old for plugins. " +
				"The serviceradar_plugin_package data source finds a package's ID."
		}
		return found, err
	})
	return views.PluginPackageOf(found), err
}

// IsApproved reports a package that the server lets agents run.
func IsApproved(p views.PluginPackage) bool {
	return p.Status().Value() == string(api.PluginPackageStatusApproved)
}

// CompareVersions orders two packages of a plugin by semantic version, and by age where that does not decide.
func CompareVersions(x, y views.PluginPackage) int {
	version := func(p views.PluginPackage) string { return "v" + strings.TrimPrefix(p.Version().Value(), "v") }
	return cmp.Or(
		semver.Compare(version(x), version(y)),
		cmp.Compare(x.InsertedAt().Value(), y.InsertedAt().Value()),
	)
}

// Permissions reads the permission catalog, once for the run.
func Permissions(ctx context.Context, s *remote.Store) ([]views.PermissionSection, error) {
	rows, err := remote.Shared(ctx, s, remote.Key{Name: "the permission catalog"}, func(ctx context.Context) ([]family.Record, error) {
		return s.ListReadOnly(ctx, families.PermissionSection, nil)
	})
	return viewsOf(rows, views.PermissionSectionOf), err
}

// Policies lists the escalation policies.
func Policies(ctx context.Context, s *remote.Store) ([]views.EscalationPolicy, error) {
	rows, err := s.ListReadOnly(ctx, families.EscalationPolicy, nil)
	return viewsOf(rows, views.EscalationPolicyOf), err
}
