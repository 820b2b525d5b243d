package e2e

import (
	"maps"
	"slices"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/released"
)

var parkedMatch = object{"all": []object{{"field": "alert.status", "equals": "parked"}}}

func TestASaveInTheUIIsDriftOnlyIfItChangesTheMeaning(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	expression := func(label, text string) string {
		return routeBlock(label, "match_labels = null", "match_expression = jsonencode("+text+")")
	}
	w.deploy(routeBlock("label") +
		routeBlock("number", `match_labels = { floor = "5" }`, `match_severities = ["critical"]`) +
		routeBlock("boolean", `match_labels = { paid = "true" }`) +
		expression("one", `{ field = "alert.title", contains = "Till" }`) +
		expression("short", `{ "alert.metadata.rack" = "7", "alert.severity" = "info" }`) +
		expression("comma", `{ field = "alert.title", in = ["a,b"] }`) +
		expression("negated", `{ not = { field = "alert.title", contains = "test" } }`))
	for _, route := range w.server.Objects(emulator.Routes) {
		w.server.SaveRoute(route.Text("id"))
	}
	clitest.Has(t, w.object(emulator.Routes, "short"), object{"match_expression": object{"all": []object{
		{"field": "alert.metadata.rack", "equals": 7}, {"field": "alert.severity", "equals": "info"},
	}}})

	const route = "serviceradar_notification_route."
	drifted := slices.Sorted(maps.Keys(released.PlannedUpdates(t, w.Plan())))
	if want := []string{route + "boolean", route + "comma", route + "negated"}; !slices.Equal(drifted, want) {
		t.Errorf("the plan changes %v, want %v", drifted, want)
	}
	w.Apply().Succeeds("3 changed")
	w.Settled()
}

func TestAParkedRouteIsGoneOnlyWhileItMatchesNothing(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	w.deploy(routeBlock("shop") + routeBlock("till"))
	id := w.id(emulator.Routes, "shop")
	w.Configure(routeBlock("till"))
	w.Apply().Succeeds("stays in the UI for good")
	w.server.SaveRoute(id)
	parked, _ := w.server.Object(emulator.Routes, id)
	clitest.Has(t, parked, object{"match_expression": parkedMatch})

	const oldName = "parked by Terraform: old"
	old := w.server.AddRoute(oldName, object{"not": object{}}, w.id(emulator.Channels, "ops-manager"))
	w.Exec(clitest.Binary(), "audit").Succeeds(oldName, "warning unsafe_parking", "/notification-routes/"+old).WithoutValues(id)
	w.Exec(clitest.Binary(), "audit", "-state", "terraform.tfstate").Succeeds(oldName, "warning unsafe_parking")
	w.Exec(clitest.Binary(), "unmanaged", "-state", "terraform.tfstate").Succeeds().WithoutValues(oldName)

	w.server.SaveRoute(old)
	w.Exec(clitest.Binary(), "audit").Exits(3, oldName, "GAP revived_route").Without("unsafe_parking")
	w.Exec(clitest.Binary(), "audit", "-state", "terraform.tfstate").Exits(3, oldName, "GAP revived_route")
	w.Exec(clitest.Binary(), "unmanaged", "-state", "terraform.tfstate").Exits(3, oldName)
	clitest.NewWorkspace(t, w.server).Exec(clitest.Binary(), "export", "-out", ".").Succeeds("is not exported: it was destroyed")

	w.server.Edit(emulator.Routes, old, object{"enabled": false})
	w.Exec(clitest.Binary(), "audit").Succeeds().WithoutValues(oldName)
}
