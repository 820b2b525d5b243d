package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestEdgeSiteWithTheServersSlug(t *testing.T) {
	t.Parallel()
	server, sites := clitest.Server(t), clitest.Collection(families.EdgeSite)
	holder := server.Insert(sites, emulator.Object{"name": "North Yard", "slug": "yard"})
	server.Inject(emulator.Fault{Method: http.MethodPost, Path: families.EdgeSite.Path, Effect: emulator.LoseAnswer()})
	w := clitest.NewWorkspace(t, server)
	w.Configure(clitest.Block("edge_site", "north", `name = "North Yard"`))
	w.Apply().Succeeds()
	w.Settled()
	first := w.State()["serviceradar_edge_site.north"]
	clitest.Has(t, first, emulator.Object{"slug": "north-yard"})
	if writes := clitest.Writes(server); len(writes) != 1 || strings.Contains(string(writes[0].Body), "slug") {
		t.Errorf("got %v, want one create with no slug", writes)
	}

	w.Configure(clitest.Block("edge_site", "north", `name = "North yard"`) + clitest.Block("edge_site", "clash", `name = "Yard"`))
	w.Apply().Fails("leaf server goes too", "It is held by", holder)
	second := w.State()["serviceradar_edge_site.north"]
	clitest.Has(t, second, emulator.Object{"name": "North yard", "slug": "north-yard"})
	if held := server.Objects(sites); second.Text("id") == first.Text("id") || len(held) != 2 {
		t.Errorf("the server holds %v, want the holder and a new site", held)
	}
}

func TestAnEmptySlugIsLeftOut(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	for _, slug := range []string{`""`, `""`, "null", `"\n"`, `"north-yard"`} {
		w.Configure(clitest.Block("edge_site", "north", `name = "North Yard"`, "slug = "+slug))
		w.Apply().Succeeds("0 changed, 0 destroyed")
	}
	clitest.Has(t, w.State()["serviceradar_edge_site.north"], emulator.Object{"slug": "north-yard"})
	if writes := clitest.Writes(server); len(writes) != 1 || strings.Contains(string(writes[0].Body), "slug") {
		t.Errorf("got %v, want one create with no slug", writes)
	}
}

func TestMappingsAreTakenOverAndLeftInForce(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	server.Configure(func(b *emulator.Behavior) { b.Newer = true })
	w := clitest.NewWorkspace(t, server)
	w.Configure(clitest.Block("role_profile", "team", `name = "team"`, `permissions = ["devices.view"]`) +
		clitest.Block("authorization_settings", "this", `role_mappings = [{ source = "groups", value = "team", role_profile_id = serviceradar_role_profile.team.id }]`))
	w.Apply().Succeeds()
	profile := w.State()["serviceradar_role_profile.team"].Text("id")
	server.Insert(clitest.Collection(families.User), emulator.Object{"email": "holder@example.com", "role_profile_id": profile})

	w.Run("destroy", "-auto-approve").Succeeds("A reset could lock everyone out", `user "holder@example.com"`, "the authorization settings, by role_mappings[0].role_profile_id")

	server.ResetRequests()
	w.Configure(clitest.Block("authorization_settings", "this", `default_role = "admin"`))
	w.Apply().Fails("Someone has already set", "role_mappings", `id = "authorization_settings"`)
	if writes := clitest.Writes(server); len(writes) > 0 {
		t.Errorf("the settings were written over: %v", writes)
	}
}
