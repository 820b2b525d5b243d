package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
)

const (
	shopRoute = "serviceradar_notification_route.shop"
	twoSteps  = `steps = [{ channels = ["shop-oncall"] }, { delay_seconds = 900, channels = ["ops-manager"] }]`
	shopSteps = "0 if_unacknowledged shop-oncall; 900 if_unacknowledged ops-manager"
)

func routeBlock(label string, lines ...string) string {
	return clitest.Block("notification_route", label, append([]string{fmt.Sprintf("name = %q", label), fmt.Sprintf("match_labels = { team = %q }", label), twoSteps}, lines...)...)
}

func newRouteWorkspace(t *testing.T, hiddenLinks bool) liveWorkspace {
	w := newShopWorkspace(t, false)
	w.server.AddChannel("shop-oncall")
	w.server.AddChannel("ops-manager")
	w.server.Configure(func(b *emulator.Behavior) { b.HiddenLinks = hiddenLinks })
	return w
}

// stepsOf returns the steps of the policy that a route points at, by number.
func (w liveWorkspace) stepsOf(route string) []object {
	policy := w.object(emulator.Routes, route).Text("escalation_policy_id")
	steps := slices.DeleteFunc(w.server.Objects(emulator.Steps), func(step object) bool { return step.Text("policy_id") != policy })
	slices.SortFunc(steps, func(x, y object) int { return cmp.Compare(fmt.Sprint(x["step_number"]), fmt.Sprint(y["step_number"])) })
	return steps
}

func (w liveWorkspace) tells(route, want string, policies int) {
	w.t.Helper()
	var steps []string
	for _, step := range w.stepsOf(route) {
		words := fmt.Sprint(step["delay_seconds"], " ", step["condition"])
		for _, link := range w.server.Objects(emulator.StepChannels) {
			if channel, _ := w.server.Object(emulator.Channels, link.Text("channel_id")); link["step_id"] == step["id"] {
				words += " " + channel.Text("name")
			}
		}
		steps = append(steps, words)
	}
	if got, count := strings.Join(steps, "; "), len(w.server.Objects(emulator.Policies)); got != want || count != policies {
		w.t.Fatalf("route %s has the steps %q among %d policies, want %q among %d", route, got, count, want, policies)
	}
}

func TestTheLifeOfARoute(t *testing.T) {
	t.Parallel()
	for _, hiddenLinks := range []bool{false, true} {
		t.Run(fmt.Sprint("hidden links ", hiddenLinks), func(t *testing.T) {
			t.Parallel()
			w := newRouteWorkspace(t, hiddenLinks)
			for _, path := range []string{"escalation-policies", "escalation-steps", "step-channels", "notification-routes"} {
				w.server.Inject(emulator.Fault{Method: http.MethodPost, Path: path, Effect: emulator.LoseAnswer()})
			}
			w.deploy(routeBlock("shop", `match_severities = ["Critical"]`) + routeBlock("till"))
			w.tells("shop", shopSteps, 1)
			w.tells("till", shopSteps, 1)
			clitest.Has(t, w.object(emulator.Routes, "shop"), object{"match_expression": json.RawMessage(
				`{"all":[{"field":"alert.metadata.team","equals":"shop"},{"field":"alert.severity","in":["critical"]}]}`)})
			w.Settled()
			id := w.id(emulator.Routes, "shop")

			// The route moves only once its new policy is whole.
			w.Configure(routeBlock("shop", `steps = [{ channels = ["ops-manager"], condition = "always" }]`, "repeat_count = 2", "repeat_interval_seconds = 21600"))
			w.server.Inject(emulator.Fault{Method: http.MethodPost, Path: "step-channels", Effect: emulator.Respond(http.StatusBadRequest, "application/json", `{"error":"invalid_request"}`)})
			w.Apply().Fails("the route was not written", `This plan parks notification route "till"`)
			w.tells("shop", shopSteps, 2)
			w.Apply().Succeeds("1 changed")
			w.tells("shop", "0 always ops-manager", 2)
			w.Settled()
			w.deploy(routeBlock("shop"))
			w.tells("shop", shopSteps, 2)

			w.server.Edit(emulator.Steps, w.stepsOf("shop")[1].Text("id"), object{"delay_seconds": 60})
			w.server.Edit(emulator.Routes, id, object{"enabled": false})
			w.Run("plan", "-out=tfplan").Succeeds("60 -> 900", "false -> true", "This plan enables")
			w.server.Edit(emulator.Steps, w.stepsOf("shop")[1].Text("id"), object{"delay_seconds": 61})
			w.Apply("tfplan").Fails("Someone changed", "saw in steps")
			w.Apply().Succeeds("1 changed")
			w.tells("shop", shopSteps, 3)
			clitest.Has(t, w.object(emulator.Routes, "shop"), object{"id": id, "enabled": true})
			w.Settled()

			w.server.Inject(emulator.Fault{Method: http.MethodPatch, Path: "notification-routes", Effect: emulator.LoseAnswer()})
			w.Apply("-replace="+shopRoute).Succeeds("1 added", "1 destroyed")
			parked, _ := w.server.Object(emulator.Routes, id)
			clitest.Has(t, parked, object{"match_expression": parkedMatch, "name": "parked by Terraform: shop (" + id + ")"})
			w.tells("shop", shopSteps, 3)
		})
	}
}

func TestALinkThatIsChangedInTheUIIsRepaired(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	w.deploy(routeBlock("shop"))
	w.server.Remove(emulator.StepChannels, w.server.Objects(emulator.StepChannels)[0].Text("id"))
	w.Apply().Succeeds("1 changed")
	w.tells("shop", shopSteps, 2)
	w.server.Insert(emulator.StepChannels, object{"step_id": w.stepsOf("shop")[0]["id"], "channel_id": w.server.AddChannel("intern")})
	w.Apply().Succeeds(`- "intern"`, "1 changed")
	w.tells("shop", shopSteps, 2) // the first policy is free again, and lacks only a link
	w.Settled()

	w.Env["SERVICERADAR_API_TOKEN"] = w.server.Account(emulator.Account{Permissions: []string{}}).APIToken
	w.keepsState(func() { w.Apply("-refresh-only").Fails("may be hidden, not gone", "notifications.routes.view") })
}

func TestRoutesAreAdoptedAndParkedOnesAreAbsent(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	w.deploy(routeBlock("shop", `match_severities = ["critical"]`, "resolve_notifies = false") + routeBlock("gone"))
	gone := w.id(emulator.Routes, "gone")
	w.server.AddRoute("by hand", object{"alert.title": "Till"}, w.id(emulator.Channels, "ops-manager"))
	w.server.Edit(emulator.Routes, w.server.AddRoute("off", object{"alert.title": "Off"}), object{"enabled": false})
	w.Configure(routeBlock("shop", `match_severities = ["critical"]`, "resolve_notifies = false") + `
		data "serviceradar_notification_routes" "all" {}
		data "serviceradar_notification_channels" "all" {}
		data "serviceradar_notification_channel" "one" { name = "shop-oncall\n" }
		data "serviceradar_escalation_policies" "all" {}
		data "serviceradar_escalation_policy" "one" { id = ` + shopRoute + `.escalation_policy_id }`)
	w.Apply().Succeeds("1 destroyed")
	w.Env["TF_LOG"] = "trace"
	w.Apply().Succeeds("0 destroyed").WithoutValues(emulator.WebhookSecret)
	delete(w.Env, "TF_LOG")
	state := w.recorded()
	if strings.Contains(w.Read("terraform.tfstate"), emulator.WebhookSecret) || len(state["serviceradar_notification_routes.all"]["items"].([]any)) != 3 {
		t.Errorf("state holds a channel's secret, or other routes than the three live ones: %v", state)
	}
	clitest.Has(t, state["serviceradar_notification_channel.one"], object{"id": w.id(emulator.Channels, "shop-oncall"), "enabled": true})
	clitest.Has(t, state["serviceradar_escalation_policy.one"], object{"resolve_notifies": false})
	w.Exec(clitest.Binary(), "unmanaged", "-state", "terraform.tfstate").Exits(3, "by hand", "Unmanaged objects: 2")

	adopter := clitest.NewWorkspace(t, w.server)
	adopter.Exec(clitest.Binary(), "export", "-out", ".").Succeeds(`"off" is not exported: it is disabled`, "notification_routes: 2")
	file := adopter.Read("notification_routes.tf")
	for text, want := range map[string]int{"match_labels": 1, "match_severities": 1, "match_expression": 1, "escalation_policy_id": 1, "channels": 2, "resolve_notifies": 1, "condition": 0} {
		if strings.Count(file, text) != want {
			t.Errorf("want %s %d times in:\n%s", text, want, file)
		}
	}
	adopter.Apply().Succeeds("2 imported, 0 added, 0 changed")
	adopter.Write("gone.tf", routeBlock("gone"))
	adopter.Run("import", "serviceradar_notification_route.gone", gone).Fails("non-existent")
}

func TestARoutesFindings(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	expression := func(label, text string) string {
		return routeBlock(label, "match_labels = null", "match_expression = jsonencode("+text+")")
	}
	w.Configure(expression("a", `{ field = "alert.severty", equals = "x" }`) + routeBlock("b", `match_expression = "{}"`) + routeBlock("c", "steps = null") +
		routeBlock("d", "repeat_count = 1") + routeBlock("e", `match_labels = { "a.b" = "c" }`) + routeBlock("f", `steps = [{ channel = "x" }]`) +
		routeBlock("g", "match_severities = []"))
	output := w.Run("validate").Fails()
	for _, want := range []string{`Did you mean "alert.severity"?`, "Write one form", "Give either steps", "Missing repeat_interval_seconds", "Invalid label", `Did you mean "channels"?`, "Empty match_severities"} {
		output.Fails(want)
	}

	w.server.Insert(emulator.AlertRules, object{"name": "slow", "signal": "event", "renotify_seconds": 30000, "alert": object{"metadata": object{"team": "e"}}})
	w.server.Edit(emulator.Channels, w.id(emulator.Channels, "ops-manager"), object{"health": "failing"})
	w.server.Edit(emulator.Routes, w.server.AddRoute("everything", object{}), object{"priority": 500})
	w.Configure(routeBlock("a", `steps = [{ channels = ["shop-oncal"] }]`, `accepted_findings = ["unknown_channel"]`) +
		routeBlock("b", `steps = [{ channels = ["shop-oncall"], delay_seconds = 60 }, { channels = [] }]`) +
		routeBlock("c", "repeat_count = 1", "repeat_interval_seconds = 600") + expression("d", `{ all = [{ "alert.severity" = "high" }, { field = "alert.tags", contains = "x" }] }`) +
		routeBlock("e", "priority = 1", `dedupe_key_template = ""`) + routeBlock("f", "priority = 501") + routeBlock("h", "priority = 1", "match_labels = null", `match_severities = ["warning"]`))
	output = w.Run("plan").Fails()
	for _, want := range []string{
		`Error: Unknown channel "shop-oncal"`, `Did you mean "shop-oncall"?`, "Error: No step is due", "Step 2 has no channel", "Step 2 is due before step 1",
		"Error: The repeat interval is under", "repeat_interval_seconds = 30000", `Error: alert.severity is never "high"`, "No alert from a rule has alert.tags",
		`Warning: Channel "ops-manager" is failing`, `The cooldown of rule "slow"`, `Route "f" is never reached`, "has the same priority",
	} {
		output.Fails(want)
	}
	output.WithoutValues(`"unknown_channel", "unknown_channel"`) // the offer to add its code to the accepted ones
	nothingWasWritten(t, w.server)
}

// proposedRoute is the block in a warning, with the team filled in.
func proposedRoute(output string) string {
	block := regexp.MustCompile(`(?s)resource "serviceradar_notification_route".*?\n  }\n`).FindString(output)
	return strings.ReplaceAll(block, "VALUE", "shop")
}

func TestAPlanSaysWhenNobodyWouldBeTold(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	const warning = "Nobody would be told"
	checks := shopWith("", `alert_labels = { team = "shop" }`) + checkBlock("till", `tcp = { host = "192.0.2.7", port = 22, agent_id = "edge-1" }`, `alert_labels = { team = "shop" }`)
	w.deploy(checks)
	plan := w.Settled().Succeeds(warning, `the labels ["team"]`, "either it has none, or this account lacks", `accepted_findings = ["nobody_is_told"]`)
	if strings.Count(plan.Output, warning) != 1 {
		t.Errorf("want one warning:\n%s", plan.Output)
	}
	channel := w.server.AddChannel("CHANNEL")
	w.deploy(checks + proposedRoute(plan.Output))
	w.Settled().Without(warning)
	w.server.Edit(emulator.Channels, channel, object{"enabled": false})
	w.Settled().Succeeds(warning, "all its channels are disabled or failing")

	w.server.Configure(func(b *emulator.Behavior) { b.Missing = []emulator.Collection{emulator.Routes} })
	w.Settled("-target=" + shopCheck).Without(warning)
}

func TestTheProposedRouteTellsSomeone(t *testing.T) {
	t.Parallel()
	labelled := shopWith("warn_latency_ms = 800", `alert_labels = { team = "shop" }`)
	for name, c := range map[string]struct {
		check   string
		match   object // of a route that is there
		linked  bool
		advised []string
	}{
		"a step that lost its channel": {labelled, object{}, false, []string{`Mend route "Shop"`, "priority = 99"}},
		"only the gravest is routed":   {labelled, object{"alert.severity": "critical"}, true, []string{"The warning alert of", `match_severities = ["warning"]`}},
		"no labels":                    {shopWith(""), object{"alert.metadata.team": "till"}, true, []string{"every alert that no other takes", "priority = 1000"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newShopWorkspace(t, false)
			w.server.AddRoute("Shop", c.match, map[bool][]string{true: {w.server.AddChannel("CHANNEL")}}[c.linked]...)
			w.deploy(c.check)
			w.deploy(c.check + proposedRoute(w.Settled().Succeeds(c.advised...).Output))
			w.Settled().Without("Nobody would be told", "is never reached", "has the same priority")
		})
	}
}

// Every CLI writes a route's policy ID beside its steps.
func TestAGeneratedRouteIsImportedUnchanged(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	w.deploy(routeBlock("shop", "resolve_notifies = false") + shopWith(`expected_json = { "$.status" = "ok" }`, `alert_labels = { team = "shop" }`))
	adopter := clitest.NewWorkspace(t, w.server)
	adopter.Configure(importInto(shopRoute, "name:shop") + importInto(shopCheck, "shop"))
	adopter.Run("plan", "-generate-config-out=generated.tf", "-out=tfplan").Succeeds("2 to import, 0 to add, 0 to change")
	adopter.Apply("tfplan").Succeeds("2 imported")
	adopter.Run("plan", "-detailed-exitcode").Succeeds("Delete escalation_policy_id")

	edited := strings.Replace(adopter.Read("generated.tf"), "= 900", "= 600", 1)
	adopter.Write("generated.tf", edited)
	adopter.Apply().Succeeds("The steps decide", "1 changed")
	w.tells("shop", strings.Replace(shopSteps, "900", "600", 1), 2)
	adopter.Settled()
	adopter.Write("generated.tf", regexp.MustCompile(`escalation_policy_id .*`).ReplaceAllString(edited, ""))
	adopter.Settled().Without("The steps decide")

	adopter.Write("both.tf", routeBlock("till", fmt.Sprintf("escalation_policy_id = %q", w.object(emulator.Routes, "shop").Text("escalation_policy_id"))))
	adopter.Run("plan").Fails("These steps need a policy that the provider chooses")
}
