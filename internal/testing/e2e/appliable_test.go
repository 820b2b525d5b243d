package e2e

import (
	"net/http"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestARenameOntoAHeldNameIsRefused(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	config := func(teams string) string {
		listed := []string{"count = length(local.teams)", "name = local.teams[count.index]"}
		return "locals { teams = " + teams + " }\n" + routeBlock("team", append(listed, "match_labels = { team = local.teams[count.index] }")...) + clitest.AlertRule("team", listed...)
	}
	w.deploy(config(`["b", "c"]`))
	w.Configure(config(`["a", "b", "c"]`))
	output := w.Apply().Fails(`Cannot rename notification route "c"`, `held by notification route "b"`, "for_each", "moved {")
	output.Fails(`Cannot rename alert rule "c"`)
	nothingWasWritten(t, w.server)
	w.deploy(config(`["b", "d"]`))
	w.object(emulator.Routes, "d")
}

func TestDriftNeverStopsADestroy(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	chat := w.server.AddChannel("qa-chat")
	w.deploy(routeBlock("shop", `steps = [{ channels = ["qa-chat"] }]`) + routeBlock("till") + clitest.AlertRule("a") +
		checkBlock("hand", handGraph(`{ id = "probe", http_request = { url = "https://a.example.com", agent_id = "edge-1" } }`, `{ op = "!=", value = 200 }`)...))
	w.server.Edit(emulator.Channels, chat, object{"name": "quality"})
	w.server.Remove(emulator.Channels, w.id(emulator.Channels, "shop-oncall"))
	w.server.Edit(emulator.AlertRules, w.id(emulator.AlertRules, "a"), object{"name": "b"})
	w.server.Insert(emulator.AlertRules, object{"name": "a"})
	editJSON(w.server, emulator.Checks, "hand", "nodes", `"agent_id"`, `"retries":1,"agent_id"`, "a.example", "b.example")
	w.Apply("-refresh-only").Succeeds()

	plan := w.Run("plan").Succeeds(`Warning: Unknown channel "qa-chat"`, `Step 1 is linked to "quality" now`).Without("Did you mean")
	plan.Succeeds(`Warning: Cannot rename alert rule "b"`)
	plan.Succeeds("Warning: Changing nodes would erase")
	w.Apply().Fails("No channel is named")
	nothingWasWritten(t, w.server)
	w.Apply("-destroy").Succeeds("4 destroyed")
}

func TestASiteIsFoundByTheSlugThatTheServerMakes(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.server.Inject(emulator.Fault{Method: http.MethodPost, Path: string(emulator.EdgeSites), Effect: emulator.LoseAnswer()})
	w.deploy(clitest.Block("edge_site", "izmir", `name = "İzmir"`))
	clitest.Has(t, w.recorded()["serviceradar_edge_site.izmir"], object{"slug": "i-zmir"})
	w.Settled()
}

func TestDeletingAProfileIDSaysWhatIsGained(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	config := func(lines ...string) string {
		return clitest.Block("role_profile", "narrow", `name = "Narrow"`, `permissions = ["devices.view"]`) +
			clitest.Block("user", "a", append(lines, `email = "a@example.com"`, `role = "admin"`, `password_wo = "an example password"`)...)
	}
	w.deploy(config("role_profile_id = serviceradar_role_profile.narrow.id"))
	w.Configure(config())
	w.Run("plan").Succeeds(`from profile "Narrow" to "Admin"`, "The user gains", "settings.rbac.manage").WithoutValues(" devices.view")
}
