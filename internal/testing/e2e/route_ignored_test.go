package e2e

import (
	"encoding/json"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestNestedIgnoreChangesKeepsARoutesEditedMatch(t *testing.T) {
	t.Parallel()
	edits := map[string]string{
		"label":    `{"all":[{"field":"alert.metadata.team","equals":"till"}]}`,
		"severity": `{"field":"alert.severity","in":["critical"]}`,
		"nested":   `{"all":[{"field":"alert.metadata.team","equals":"shop"},{"not":{"alert.title":"x"}}]}`,
		"nothing":  `{}`,
	}
	for _, ignored := range []string{"all", "[match_labels]", "[]"} {
		t.Run(ignored, func(t *testing.T) {
			t.Parallel()
			w := newRouteWorkspace(t, false)
			config := func(lines ...string) (text string) {
				for name := range edits {
					text += routeBlock(name, append(lines, "lifecycle { ignore_changes = "+ignored+" }")...)
				}
				return text
			}
			w.deploy(config())
			clitest.Has(t, w.recorded()["serviceradar_notification_route.label"], object{"match_expression": nil})
			for name, expression := range edits {
				w.server.Edit(emulator.Routes, w.id(emulator.Routes, name), object{"match_expression": json.RawMessage(expression)})
			}
			w.Configure(config(`description = "edited"`))
			w.Apply().Succeeds()
			w.Settled()
			for name, want := range edits {
				if ignored == "[]" {
					want = `{"field":"alert.metadata.team","equals":"` + name + `"}`
				}
				clitest.Has(t, w.object(emulator.Routes, name), object{"match_expression": json.RawMessage(want)})
			}
			if ignored != "[]" {
				clitest.Has(t, w.recorded()["serviceradar_notification_route.label"], object{"match_labels": object{"team": "till"}, "match_expression": nil})
			}
			w.Apply("-destroy").Succeeds("4 destroyed")
		})
	}
}

func TestNestedStepsDecideBesideAnIgnoredPolicyID(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	const ignored = "lifecycle { ignore_changes = [escalation_policy_id] }"
	w.deploy(routeBlock("shop", ignored))
	w.server.Edit(emulator.Steps, w.stepsOf("shop")[1].Text("id"), object{"delay_seconds": 60})
	w.Apply().Succeeds("1 changed")
	w.tells("shop", shopSteps, 2)
	w.deploy(routeBlock("shop", ignored, `steps = [{ channels = ["ops-manager"] }]`))
	w.tells("shop", "0 if_unacknowledged ops-manager", 3)
	w.Apply().Succeeds("0 changed")
	clitest.Has(t, w.recorded()[shopRoute], object{"escalation_policy_id": w.object(emulator.Routes, "shop")["escalation_policy_id"]})
}
