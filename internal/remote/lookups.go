package remote

import (
	"context"
	"net/http"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// The contract's caps on the lists that belong to no family.
const (
	agentCap   = 1000
	packageCap = 500
)

// Agents lists the enrolled agents.
func (s *Store) Agents(ctx context.Context) ([]api.Agent, error) {
	list, err := client.Fetch(ctx, s.Client, client.Request{
		Permission: families.ListAgentsPermission, List: true,
		Send: func(ctx context.Context, c *api.Client) (*http.Response, error) {
			return c.ListAgents(ctx, &api.ListAgentsParams{Limit: new(int64(agentCap))})
		},
	}, func(list api.AgentList) bool { return list.Data != nil })
	if len(list.Data) >= agentCap {
		return nil, &CapError{What: "agents", Cap: agentCap}
	}
	return list.Data, explainMissingRoute(err)
}

// Packages lists the versions of a plugin.
func (s *Store) Packages(ctx context.Context, pluginID string) ([]api.PluginPackage, error) {
	packages, err := client.Fetch(ctx, s.Client, client.Request{
		Permission: families.ListPluginPackagesPermission, List: true,
		Send: func(ctx context.Context, c *api.Client) (*http.Response, error) {
			return c.ListPluginPackages(ctx, &api.ListPluginPackagesParams{PluginId: &pluginID, Limit: new(int64(packageCap))})
		},
	}, func(packages []api.PluginPackage) bool { return packages != nil })
	if len(packages) >= packageCap {
		return nil, &CapError{What: "plugin packages", Cap: packageCap}
	}
	return packages, explainMissingRoute(err)
}

// Package reads a plugin package, once for the run.
func (s *Store) Package(ctx context.Context, id string) (api.PluginPackage, error) {
	return Cached(s, "package "+id, func() (api.PluginPackage, error) {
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
func (s *Store) Permissions(ctx context.Context) ([]api.PermissionSection, error) {
	if err := s.Reaches(families.RoleProfile); err != nil {
		return nil, err
	}
	return Cached(s, "permissions", func() ([]api.PermissionSection, error) {
		sections, err := client.Fetch(ctx, s.Client, client.Request{
			Permission: families.ListPermissionsPermission, List: true,
			Send: func(ctx context.Context, c *api.Client) (*http.Response, error) { return c.ListPermissions(ctx) },
		}, func(sections []api.PermissionSection) bool { return len(sections) > 0 })
		return sections, explainMissingRoute(err)
	})
}

// RepositorySync reads what the server observed of a repository's last sync.
func (s *Store) RepositorySync(ctx context.Context, id string) (family.Record, error) {
	sync, err := client.Fetch(ctx, s.Client, client.Request{
		Permission: families.GetAnsibleRepositorySyncPermission,
		Send: func(ctx context.Context, c *api.Client) (*http.Response, error) {
			return c.GetAnsibleRepositorySync(ctx, id)
		},
	}, func(sync api.AnsibleRepositorySync) bool { return sync.RepositoryId == id })
	return families.AnsibleRepositorySyncRecord(sync), err
}

// RequestSync asks for a repository's sync. Asking twice schedules one, so it is safe to repeat.
func (s *Store) RequestSync(ctx context.Context, id string) (api.AnsibleRepositorySyncRequest, error) {
	s.hasWritten.Store(true)
	return client.Fetch(ctx, s.Client, client.Request{
		Permission: families.SyncAnsibleRepositoryPermission, Status: http.StatusAccepted,
		Send: func(ctx context.Context, c *api.Client) (*http.Response, error) {
			return c.SyncAnsibleRepository(ctx, id)
		},
	}, func(sync api.AnsibleRepositorySyncRequest) bool { return sync.RepositoryId == id })
}

// ControllerReadiness reads what the server last observed of a controller.
func (s *Store) ControllerReadiness(ctx context.Context, id string) (family.Record, error) {
	readiness, err := client.Fetch(ctx, s.Client, client.Request{
		Permission: families.GetAnsibleControllerReadinessPermission,
		Send: func(ctx context.Context, c *api.Client) (*http.Response, error) {
			return c.GetAnsibleControllerReadiness(ctx, id)
		},
	}, func(readiness api.AnsibleControllerReadiness) bool { return readiness.ControllerId == id })
	return families.AnsibleControllerReadinessRecord(readiness), err
}

func explainMissingRoute(err error) error {
	if refusal := client.AsError(err); refusal.NotFound() {
		refusal.Remedy = "The server is too old to have this route, or the endpoint is not ServiceRadar's."
	}
	return err
}
