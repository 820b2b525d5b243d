package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

const (
	alertsPath      = "/api/v2/alerts"
	willResolve     = "This plan resolves an open alert"
	wasResolved     = "Resolved an open alert"
	willNotBeTold   = "An outage that is under way will not be told"
	stopsEscalating = "An open alert will stop escalating"
)

// newOutage deploys a configuration, and has the check "shop" go down.
func newOutage(t *testing.T, config string) liveWorkspace {
	w := newRouteWorkspace(t, false)
	w.deploy(config)
	w.server.Evaluate("shop", "static", "down")
	return w
}

// hasOpenAlerts goes by the names of their rules.
func (w liveWorkspace) hasOpenAlerts(want ...string) {
	w.t.Helper()
	var got []string
	for _, alert := range w.server.Alerts() {
		if alert["status"] != "resolved" {
			got = append(got, fmt.Sprint(alert["metadata"].(map[string]any)["incident_rule_name"]))
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		w.t.Fatalf("the open alerts are those of %q, want %q", got, want)
	}
}

func TestRemovingADownChecksRuleResolvesItsAlert(t *testing.T) {
	t.Parallel()
	route, check := routeBlock("shop"), teamCheck(`"shop"`)
	deleteWithRule := func(w liveWorkspace) {
		w.server.Remove(emulator.AlertRules, w.id(emulator.AlertRules, downRule))
		w.server.Remove(emulator.Checks, "shop")
	}
	for name, tc := range map[string]struct {
		config string
		before func(liveWorkspace)
		flag   string
	}{
		"destroyed":             {},
		"another slug":          {config: teamCheck(`"shop"`, `slug = "store"`)},
		"created before":        {config: teamCheck(`"shop"`, `slug = "store"`, "lifecycle { create_before_destroy = true }")},
		"replaced":              {config: check, flag: "-replace=" + shopCheck},
		"tainted":               {config: check, before: func(w liveWorkspace) { w.Run("taint", shopCheck).Succeeds() }},
		"already deleted":       {before: func(w liveWorkspace) { w.server.Remove(emulator.Checks, "shop") }},
		"deleted with its rule": {before: deleteWithRule},
		"created again":         {config: check, before: deleteWithRule},
		"fewer statuses":        {config: teamCheck(`"shop"`, "alert_policy = { open_on_statuses = [] }")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newOutage(t, route+check)
			if tc.before != nil {
				tc.before(w)
			}
			w.Configure(route + tc.config)
			if tc.flag == "" {
				w.Apply().Succeeds(willResolve, `open alerts of check "Shop"`, wasResolved, "No all-clear is sent").Without(willNotBeTold)
			} else { // Terraform shows no warning of the plan that knows of -replace
				w.Apply(tc.flag).Succeeds(wasResolved, "No all-clear is sent")
			}
			w.hasOpenAlerts()
			w.server.Advance(20 * time.Minute)
			if messages := w.server.Messages(); len(messages) != 1 || messages[0].Channel != "shop-oncall" {
				t.Errorf("want the first page alone, got %v", messages)
			}
		})
	}
}

func TestOnlyTheAlertsOfRulesThatGoAreResolved(t *testing.T) {
	t.Parallel()
	rest := routeBlock("shop") + clitest.AlertRule("own", `signal = "event"`, "threshold = 1", `group_by = ["check_slug"]`, `accepted_findings = ["*"]`,
		`match = jsonencode({ attribute_equals = { check_slug = "shop", to_status = "down" } })`)
	w := newOutage(t, rest+teamCheck(`"shop"`))
	w.Settled().Without("open alert")
	if asked := attemptsAt(w.server, http.MethodGet, alertsPath) + attemptsAt(w.server, http.MethodPost, "/api/query"); asked > 0 {
		t.Errorf("a plan with no change asked about outages %d times", asked)
	}

	w.Configure(rest + teamCheck(`"shop"`, `state = "disabled"`))
	w.Apply().Succeeds("This plan disables a check that has an open alert").Without(willResolve)
	w.hasOpenAlerts(downRule, "own")

	w.Configure(rest)
	w.server.Inject(emulator.Fault{Method: http.MethodDelete, Path: "declarative-checks", Effect: emulator.Respond(http.StatusForbidden, "text/plain", "no")})
	w.Apply().Fails(willResolve, "This plan leaves an alert open")
	w.hasOpenAlerts(downRule, "own")
	w.Apply().Succeeds("1 destroyed")
	w.hasOpenAlerts("own")
}

func TestADestroyGoesOnWithoutAlerts(t *testing.T) {
	t.Parallel()
	for method, warning := range map[string]string{http.MethodGet: "The open alerts could not be read", http.MethodPatch: "could not be resolved"} {
		t.Run(method, func(t *testing.T) {
			t.Parallel()
			w := newOutage(t, teamCheck(`"shop"`))
			w.server.Inject(emulator.Fault{Method: method, Path: alertsPath, Times: -1, Effect: emulator.Respond(http.StatusForbidden, "text/plain", "no")})
			w.Run("destroy", "-auto-approve").Succeeds(warning, "1 destroyed").Without(wasResolved)
			w.hasRules()
		})
	}
}

func TestManyChecksShareOneWarningAndFewRequests(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	w.deploy(teamCheck(`"shop"`, "count = 20", `slug = "shop-${count.index}"`, `name = "Shop ${count.index}"`))
	for i := range 5 {
		w.server.Evaluate(fmt.Sprint("shop-", i), "static", "down")
	}
	w.Run("destroy", "-auto-approve").Succeeds(`check "Shop 0", check "Shop 1", check "Shop 2" and 2 more`, "20 destroyed")
	w.hasOpenAlerts()
	if listings := attemptsAt(w.server, http.MethodGet, alertsPath); listings > 8 {
		t.Errorf("the destroy listed the alerts %d times", listings)
	}
}

func TestAPlanSaysThatAnOutageStopsEscalating(t *testing.T) {
	t.Parallel()
	const keepsLabels, pagesAgain = "keeps its old labels", "goes to another route"
	check := teamCheck(`"shop"`)
	w := newOutage(t, check+routeBlock("shop"))

	w.Configure(teamCheck(`"shop"`, `description = "Sells"`) + routeBlock("shop", "priority = 5") + routeBlock("till"))
	w.Run("plan").Succeeds("2 to change").Without("open alert", willNotBeTold)
	w.Configure(teamCheck(`"shop"`, `alert_severity = "emergency"`) + routeBlock("shop"))
	w.Run("plan").Succeeds(keepsLabels).Without(stopsEscalating)
	w.Configure(check + routeBlock("till", `match_labels = { team = "shop" }`))
	w.Run("plan").Succeeds(stopsEscalating, pagesAgain).Without(keepsLabels)

	w.Configure(teamCheck(`"till"`) + routeBlock("shop", `match_labels = { team = "till" }`))
	w.Apply().Succeeds(keepsLabels, stopsEscalating).Without(pagesAgain, untoldWarning)
	w.server.Advance(20 * time.Minute)
	w.hasPaged("ops-manager", 0)
}

func TestAPlanSaysThatAnOutageWillNotBeTold(t *testing.T) {
	t.Parallel()
	w := newOutage(t, teamCheck(`"shop"`, "alert_policy = { open_on_statuses = [] }"))
	w.Configure(teamCheck(`"shop"`))
	w.Apply().Succeeds(willNotBeTold, `down now: check "Shop"`)
	w.hasOpenAlerts()

	w.server.Evaluate("shop", "static", "healthy")
	w.server.Evaluate("shop", "static", "down")
	w.server.Advance(2 * time.Minute)
	w.Configure(teamCheck(`"shop"`) + routeBlock("shop"))
	w.Apply().Succeeds("An open alert will not reach its new route")
	w.server.Advance(20 * time.Minute)
	w.hasPaged("shop-oncall", 0)
}
