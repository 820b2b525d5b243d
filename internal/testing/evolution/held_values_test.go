package evolution

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/released"
)

// checkHeldValues upgrades the provider after people have used the new fields in ServiceRadar's UI.
func (b batch) checkHeldValues(t *testing.T) {
	t.Parallel()
	const joinToken = "an-example-join-token"
	s := b.onNewServer(t)
	s.openLastRelease(t)
	for _, name := range []string{"Branch office", "Depot"} {
		s.server.Edit(emulator.EdgeSites, s.named(t, emulator.EdgeSites, name).Text("id"), emulator.Object{"region": "north", "join_token": joinToken})
	}
	s.server.Edit(emulator.Repositories, s.named(t, emulator.Repositories, "playbooks").Text("id"), emulator.Object{"clone_depth": 9})
	s.setIPVersion(t, "Database port", "any")
	s.setIPVersion(t, "Every probe", "any")
	s.setIPVersion(t, "Two services", "v6")

	// One site declares the region that it has, and the other leaves it out.
	s.Write("region_override.tf", `resource "serviceradar_edge_site" "depot" { region = "north" }`)
	released.PlannedUpdates(t, s.Plan("-refresh=false"))
	updated := slices.Sorted(maps.Keys(released.PlannedUpdates(t, s.Plan())))
	want := []string{"serviceradar_ansible_repository.playbooks", "serviceradar_declarative_check.services", "serviceradar_edge_site.depot"}
	if !slices.Equal(updated, want) {
		t.Errorf("the plan updates %q, want %q", updated, want)
	}
	s.Run("apply", "tfplan").Succeeds()
	s.Settled()
	clitest.Has(t, s.named(t, emulator.Repositories, "playbooks"), emulator.Object{"clone_depth": 1})
	clitest.Has(t, s.named(t, emulator.EdgeSites, "Branch office"), emulator.Object{"region": "north"})
	if nodes := family.Document(s.named(t, emulator.Checks, "Two services")["nodes"]); strings.Contains(nodes, `"v6"`) {
		t.Errorf("the shorthand's probe was not reset: %s", nodes)
	}

	clitest.Has(t, s.State()["serviceradar_edge_site.depot"], emulator.Object{"region": "north", "join_token": nil})
	if strings.Contains(s.Read("terraform.tfstate"), joinToken) {
		t.Error("state holds the password")
	}
	if !surfaceOf(t, b.folder)["resource serviceradar_edge_site"].Attributes["join_token"].Sensitive {
		t.Error("the password is not sensitive")
	}
}

// setIPVersion writes the new field into each TCP probe of a check on the server.
func (s scene) setIPVersion(t *testing.T, name, version string) {
	t.Helper()
	stored := s.named(t, emulator.Checks, name)
	for _, item := range stored["nodes"].([]any) {
		if node := item.(map[string]any); node["kind"] == "tcp_connect" {
			node["config"].(map[string]any)["ip_version"] = version
		}
	}
	s.server.Edit(emulator.Checks, stored.Text("slug"), emulator.Object{"nodes": stored["nodes"]})
}
