package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

const (
	serversKey = `dedupe_key_template = ""`
	keyWarning = "the dedupe key of"
)

// outage has the check "shop" down for a while, and then healthy for a minute.
func (w liveWorkspace) outage(length time.Duration) {
	w.server.Evaluate("shop", "static", "down")
	w.server.Advance(length)
	w.server.Evaluate("shop", "static", "healthy")
	w.server.Advance(time.Minute)
}

func (w liveWorkspace) hasPaged(channel string, want int) {
	w.t.Helper()
	pages := slices.DeleteFunc(w.server.Messages(), func(m emulator.Message) bool { return m.AllClear || m.Channel != channel })
	if len(pages) != want {
		w.t.Fatalf("%s got %d pages, want %d: %v", channel, len(pages), want, pages)
	}
}

// keyedAndShared sends the shop's alerts to shop-oncall under the default key, and to ops-manager under the server's.
func keyedAndShared(line string) string {
	return routeBlock("shop", `steps = [{ channels = ["shop-oncall"] }]`, "priority = 1", "continue = true", line) +
		routeBlock("shared", `steps = [{ channels = ["ops-manager"] }]`, `match_labels = { team = "shop" }`, serversKey, line)
}

func TestASecondOutageWithinTheCooldownPages(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	w.deploy(keyedAndShared("group_wait_seconds = 0") + shopWith("", `alert_labels = { team = "shop" }`, "alert_policy = { cooldown_seconds = 300 }"))
	w.Settled()
	w.outage(time.Minute)
	w.outage(time.Minute)
	w.hasPaged("shop-oncall", 2)
	w.hasPaged("ops-manager", 1)
}

func TestGroupWaitHoldsBackEveryBlip(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	w.deploy(keyedAndShared("group_wait_seconds = 180") + shopWith("", `alert_labels = { team = "shop" }`))
	for _, length := range []time.Duration{time.Minute, 10 * time.Minute, time.Minute, time.Minute} {
		w.outage(length)
	}
	w.hasPaged("shop-oncall", 1)
	w.hasPaged("ops-manager", 3)
}

func TestAChangedKeyCountsTheOpenAlerts(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	check := shopWith("", `alert_labels = { team = "shop" }`)
	w.deploy(check + routeBlock("shop", serversKey) + routeBlock("till", serversKey))
	w.Configure(check + routeBlock("shop") + routeBlock("till"))
	w.Run("plan").Succeeds("2 to change").Without(keyWarning)

	w.server.Configure(func(b *emulator.Behavior) { b.Missing = []emulator.Collection{emulator.OpenAlerts} })
	w.Run("plan").Succeeds(keyWarning, "The open alerts could not be read")
	w.server.Configure(func(b *emulator.Behavior) { b.Missing = nil })

	w.server.Evaluate("shop", "static", "down")
	w.hasPaged("shop-oncall", 1)
	w.Apply().Succeeds(keyWarning+` notification route "shop"`, "this route takes: 1.", serversKey).
		Withoutf("This plan changes the dedupe key of %s", `notification route "till"`)
	w.server.Advance(2 * time.Minute)
	w.hasPaged("shop-oncall", 2)

	w.Configure(check + routeBlock("shop") + routeBlock("till") + `data "serviceradar_alerts" "open" {}`)
	w.Apply().Succeeds("0 changed").Without(keyWarning)
	if items, _ := w.recorded()["serviceradar_alerts.open"]["items"].([]any); len(items) != 1 {
		t.Errorf("the open alerts are %v, want one", items)
	}
}

const recoveringMatch = `jsonencode({ body_contains = "link down", recovery = { body_contains = "link up" } })`

func TestDefaultsFollowValuesThatThePlanDoesNotKnow(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	w.deploy(`resource "terraform_data" "late" { input = { none = 0, some = 60, match = ` + recoveringMatch + ` } }
		` + routeBlock("free", "throttle_seconds = terraform_data.late.output.none") +
		routeBlock("throttled", "throttle_seconds = terraform_data.late.output.some") +
		routeBlock("grouped", "group_interval_seconds = 60") +
		clitest.AlertRule("recovers", "match = terraform_data.late.output.match") +
		clitest.AlertRule("hopeless", `match = jsonencode({ body_contains = "down", recovery = { service_name = [] } })`) +
		clitest.AlertRule("plain"))
	for route, key := range map[string]any{"free": "{{ alert.id }}", "throttled": nil, "grouped": nil} {
		clitest.Has(t, w.object(emulator.Routes, route), object{"dedupe_key_template": key})
	}
	for rule, seconds := range map[string]int{"recovers": 0, "hopeless": 300, "plain": 300} {
		clitest.Has(t, w.object(emulator.AlertRules, rule), object{"cooldown_seconds": seconds})
	}
	w.Write("once.tf", clitest.AlertRule("once", "threshold = 1", "cooldown_seconds = 0"))
	w.Run("plan").Succeeds("1 to add, 0 to change", "The rule pages only once")
}

func TestAdoptionKeepsTheKeyAndTheCooldown(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	w.deploy(routeBlock("shop", serversKey) + routeBlock("keyed") + routeBlock("throttled", "throttle_seconds = 60") +
		clitest.AlertRule("slow", "match = "+recoveringMatch, "cooldown_seconds = 300") + clitest.AlertRule("quick", "match = "+recoveringMatch))

	exported := exportAndAdopt(t, w.server, 5)
	files := strings.Join(strings.Fields(exported.Read("notification_routes.tf")+exported.Read("alert_rules.tf")), " ")
	for _, text := range []string{"dedupe_key_template", serversKey, "cooldown_seconds =", "cooldown_seconds = 300"} {
		if strings.Count(files, text) != 1 {
			t.Errorf("want %s once in: %s", text, files)
		}
	}

	adopter := clitest.NewWorkspace(t, w.server)
	adopter.Configure(importInto(shopRoute, "name:shop") + importInto("serviceradar_notification_route.throttled", "name:throttled") +
		importInto("serviceradar_alert_rule.slow", "name:slow"))
	adopter.Run("plan", "-generate-config-out=generated.tf", "-out=tfplan").Succeeds("3 to import, 0 to add, 0 to change")
	adopter.Apply("tfplan").Succeeds("3 imported")
	adopter.Settled()
}
