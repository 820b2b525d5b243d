package shapes

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/projectcopy"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/shapes/invented"
)

const courierSearch = "/api/admin/couriers/search"

func TestAFamilyWithoutUpdateIsReplaced(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.Configure(clitest.Block("depot", "test", `name = "East"`))
	s.Apply().Succeeds()
	first := s.only(invented.Depots).Text("id")
	s.holds(invented.Depots, `{"name": "East", "code": "chosen"}`)
	s.Settled()

	// Stating the code that the server chose, or respelling the name, is no change to the object.
	s.Configure(clitest.Block("depot", "test", `name = "East\n"`, `code = "chosen"`))
	s.Apply().Succeeds("0 added", "0 destroyed")

	s.Configure(clitest.Block("depot", "test", `name = "West"`, `code = "west"`))
	s.Apply().Succeeds("1 added, 0 changed, 1 destroyed")
	s.holds(invented.Depots, `{"name": "West", "code": "west"}`)
	if s.only(invented.Depots).Text("id") == first {
		t.Error("the depot was not replaced")
	}
	says(t, s.exported(1).Read("depots.tf"), `name = "West"`, `code = "west"`)
}

func TestWhatTheServerFillsInStaysAndAFamilyWithoutDeleteIsForgotten(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.Configure(clitest.Block("courier", "test", `name = "Ada"`))
	s.Apply().Succeeds()
	s.holds(invented.Couriers, `{"shift": "early", "region": "north"}`)

	s.server.Edit(invented.Couriers, s.only(invented.Couriers).Text("id"), emulator.Object{"shift": "late"})
	s.Configure(clitest.Block("courier", "test", `name = "Ada"`, `note = "unrelated"`))
	s.Apply().Succeeds("0 added, 1 changed, 0 destroyed").Without("known after apply")
	s.holds(invented.Couriers, `{"note": "unrelated", "shift": "late", "region": "north"}`)
	s.Settled()

	s.Configure(clitest.Block("courier", "test", `name = "Ada"`, `region = "south"`))
	s.Run("plan").Fails("keeps the name that the new one needs")
	s.Configure(clitest.Block("courier", "test", `name = "Bo"`, `region = "south"`))
	s.Run("plan").Succeeds(`"south" # forces replacement`)

	s.Configure("")
	s.Apply().Succeeds("1 destroyed", "Warning:", "courier")
	s.holds(invented.Couriers, `{"name": "Ada"}`)
}

func TestAPostThatOnlyReadsListsAndIsRetried(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	for _, name := range []string{"Ada", "Bo", "Cy"} { // one more than the default limit
		s.server.Insert(invented.Couriers, emulator.Object{"name": name, "note": "of " + name})
	}
	s.server.Inject(emulator.Fault{Path: courierSearch, Effect: emulator.Respond(http.StatusBadGateway, "text/html", "<p>")})
	s.Configure(`data "serviceradar_courier" "one" { name = "Cy" }
		output "note" { value = data.serviceradar_courier.one.note }`)
	s.Apply().Succeeds(`note = "of Cy"`)
	searches := clitest.Writes(s.server)
	if len(searches) != 2 || searches[0].Status != http.StatusBadGateway || string(searches[0].Body) != string(searches[1].Body) {
		t.Fatalf("want a 502 and then the same search again, got %+v", searches)
	}
	clitest.Has(t, object(t, string(searches[1].Body)), emulator.Object{"name": "Cy"})
	s.exported(3)
}

func TestASingleton(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.Exec(inCopy(t, projectcopy.Binary), "export", "-out", "defaults").Succeeds("Wrote 0 resources")
	if _, err := os.Stat(filepath.Join(s.Dir, "defaults", "portal_settings.tf")); !os.IsNotExist(err) {
		t.Errorf("settings at their defaults are exported: %v", err)
	}

	s.Configure(clitest.Block("portal_settings", "test", `theme = "Dark"`, `links = [{ title = "Runbook" }]`) +
		`data "serviceradar_portal_settings" "test" { depends_on = [serviceradar_portal_settings.test] }
		output "theme" { value = data.serviceradar_portal_settings.test.theme }`)
	s.Apply().Succeeds("1 added", `theme = "dark"`)
	const declared = `{"theme": "dark", "links": [{"title": "Runbook", "pinned": false}]}`
	s.holds(invented.PortalSettings, declared)
	s.Settled()
	says(t, s.exported(1).Read("portal_settings.tf"), `id = "portal_settings"`, `title = "Runbook" }, ]`)

	rival := sceneOn(t, s.server)
	rival.Configure(clitest.Block("portal_settings", "test", `theme = "light"`))
	rival.Apply().Fails("import {")
	s.holds(invented.PortalSettings, declared)

	s.server.Edit(invented.PortalSettings, "", object(t, `{"links": [{"title": "Runbook", "pinned": true}]}`))
	s.Apply().Succeeds("- pinned = true", "1 changed")
	s.holds(invented.PortalSettings, declared)

	s.Configure(clitest.Block("portal_settings", "test", `theme = "dark"`))
	s.Apply().Succeeds("1 changed")
	s.Configure("")
	s.Apply().Succeeds("1 destroyed", "Warning:")
	s.holds(invented.PortalSettings, `{"theme": "dark", "links": []}`)
}
