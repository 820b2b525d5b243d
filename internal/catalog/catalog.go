// Package catalog reads what ServiceRadar holds and no resource manages: agents, plugin packages, permissions, and the
// status of syncs, probes and checks. A list is whole only when its error is nil: at the server's cap, the rows that
// did come are returned beside a *remote.CapError.
package catalog

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// The contract's caps on the lists that belong to no family.
const (
	agentCap   = 1000
	packageCap = 500
)

// AgentsOnce is Agents, once for the run.
func AgentsOnce(ctx context.Context, s *remote.Store) ([]api.Agent, error) {
	return remote.Shared(ctx, s, remote.Key{Name: "the list of agents"}, func(ctx context.Context) ([]api.Agent, error) { return Agents(ctx, s) })
}

// Agents lists the enrolled agents.
func Agents(ctx context.Context, s *remote.Store) ([]api.Agent, error) {
	list, err := client.Fetch(ctx, s.Client, client.Request{
		Permission: families.ListAgentsPermission, List: true,
		Send: func(ctx context.Context, c *api.Client) (*http.Response, error) {
			return c.ListAgents(ctx, &api.ListAgentsParams{Limit: new(int64(agentCap))})
		},
	}, func(list api.AgentList) bool { return list.Data != nil })
	if len(list.Data) >= agentCap {
		return list.Data, &remote.CapError{What: "agents", Cap: agentCap}
	}
	return list.Data, explainMissingRoute(err)
}

// PackagesOnce lists the versions of a plugin, once for the run.
func PackagesOnce(ctx context.Context, s *remote.Store, pluginID string) ([]api.PluginPackage, error) {
	return remote.Shared(ctx, s, remote.Key{Name: "the packages of " + pluginID}, func(ctx context.Context) ([]api.PluginPackage, error) {
		return Packages(ctx, s, pluginID, "")
	})
}

// Packages lists the packages of a plugin that have a status. An empty filter admits all.
func Packages(ctx context.Context, s *remote.Store, pluginID, status string) ([]api.PluginPackage, error) {
	params, unusedFilters := api.ListPluginPackagesParams{Limit: new(int64(packageCap))}, []string{}
	if pluginID != "" {
		params.PluginId = &pluginID
	} else {
		unusedFilters = append(unusedFilters, views.PluginPackageOf(nil).PluginID().Name())
	}
	if status != "" {
		params.Status = &status
	}
	packages, err := client.Fetch(ctx, s.Client, client.Request{
		Permission: families.ListPluginPackagesPermission, List: true,
		Send: func(ctx context.Context, c *api.Client) (*http.Response, error) {
			return c.ListPluginPackages(ctx, &params)
		},
	}, func(packages []api.PluginPackage) bool { return packages != nil })
	if len(packages) >= packageCap {
		return packages, &remote.CapError{What: "plugin packages", Cap: packageCap, Filters: unusedFilters}
	}
	return packages, explainMissingRoute(err)
}

// Package reads a plugin package, once for the run.
func Package(ctx context.Context, s *remote.Store, id string) (api.PluginPackage, error) {
	return remote.Shared(ctx, s, remote.Key{Name: "the package " + id}, func(ctx context.Context) (api.PluginPackage, error) {
		found, err := client.Fetch(ctx, s.Client, client.Request{
			Permission: families.GetPluginPackagePermission,
			Send:       func(ctx context.Context, c *api.Client) (*http.Response, error) { return c.GetPluginPackage(ctx, id) },
		}, func(found api.PluginPackage) bool { return found.Id == id })
		if refusal := client.AsError(err); refusal.NotFound() {
			refusal.Remedy = "The server has no such plugin package, or is too old for plugins. The serviceradar_plugin_package data source finds a package's ID."
		}
		return found, err
	})
}

// Permissions reads the permission catalog, once for the run.
func Permissions(ctx context.Context, s *remote.Store) ([]api.PermissionSection, error) {
	if err := s.Reaches(families.RoleProfile); err != nil {
		return nil, err
	}
	return remote.Shared(ctx, s, remote.Key{Name: "the permission catalog"}, func(ctx context.Context) ([]api.PermissionSection, error) {
		sections, err := client.Fetch(ctx, s.Client, client.Request{
			Permission: families.ListPermissionsPermission, List: true,
			Send: func(ctx context.Context, c *api.Client) (*http.Response, error) { return c.ListPermissions(ctx) },
		}, func(sections []api.PermissionSection) bool { return len(sections) > 0 })
		return sections, explainMissingRoute(err)
	})
}

func explainMissingRoute(err error) error {
	if refusal := client.AsError(err); refusal.NotFound() {
		refusal.Remedy = "The server is too old to have this route, or the endpoint is not ServiceRadar's. Upgrade ServiceRadar, or leave that type out."
	}
	return err
}

// CompareVersions orders two packages of a plugin by semantic version, and by age where that does not decide.
func CompareVersions(x, y api.PluginPackage) int {
	insertedAt := func(p api.PluginPackage) string { return *cmp.Or(p.InsertedAt, new("")) }
	return cmp.Or(
		semver.Compare("v"+strings.TrimPrefix(x.Version, "v"), "v"+strings.TrimPrefix(y.Version, "v")),
		cmp.Compare(insertedAt(x), insertedAt(y)))
}
