package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

const (
	downRule     = "declarative_check:shop"
	degradedRule = downRule + ":degraded"
	rulesPath    = "stateful-alert-rules"
)

func shopWith(http string, lines ...string) string {
	return checkBlock("shop", append([]string{`name = "Shop"`, `http = { url = "https://shop.example.com/healthz", agent_id = "edge-1", ` + http + ` }`}, lines...)...)
}

func newShopWorkspace(t *testing.T, generatesRules bool) liveWorkspace {
	w := newLiveWorkspace(t)
	w.server.ApproveRunner()
	w.server.SeedRules()
	w.server.Configure(func(b *emulator.Behavior) { b.CheckRules = generatesRules })
	return w
}

func (w liveWorkspace) hasRules(want ...string) {
	w.t.Helper()
	var got []string
	for _, rule := range w.server.Objects(emulator.AlertRules) {
		if rule["managed"] != true {
			got = append(got, rule.Text("name"))
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		w.t.Fatalf("the server has the rules %q, want %q", got, want)
	}
}

// writeOrder gives each write as its method and "rule" or "check".
func writeOrder(server *emulator.Server) string {
	var order []string
	for _, r := range clitest.Writes(server) {
		order = append(order, r.Method+map[bool]string{true: " rule", false: " check"}[strings.Contains(r.Path, rulesPath)])
	}
	server.ResetRequests()
	return strings.Join(order, ", ")
}

func TestACheckAlertsByItself(t *testing.T) {
	t.Parallel()
	for _, generatesRules := range []bool{false, true} {
		t.Run(fmt.Sprint("generated ", generatesRules), func(t *testing.T) {
			t.Parallel()
			w := newShopWorkspace(t, generatesRules)
			w.Configure(shopWith("warn_latency_ms = 800", `alert_labels = { team = "shop" }`, `alert_severity = "Emergency"`))
			w.Apply().Succeeds("1 added")
			if order := writeOrder(w.server); !strings.HasPrefix(order, "POST rule, POST rule, POST check") {
				t.Errorf("the create sent %s", order)
			}
			w.Settled()
			clitest.Has(t, w.object(emulator.AlertRules, downRule), object{"cooldown_seconds": 0, "renotify_seconds": 0, "threshold": 1})
			var raised []string
			for _, status := range []string{"healthy", "degraded", "down", "degraded", "healthy", "down"} {
				w.server.EvaluateOnAgent("shop", "singleton", status)
			}
			for _, alert := range w.server.Alerts() {
				raised = append(raised, fmt.Sprint(alert["title"], " ", alert["severity"], " ", alert["metadata"].(map[string]any)["team"], " ", alert["status"]))
			}
			if want := []string{"Shop is degraded warning shop resolved", "Shop is down emergency shop resolved", "Shop is down emergency shop pending"}; !slices.Equal(raised, want) {
				t.Errorf("got the alerts %q, want %q", raised, want)
			}

			w.Configure(shopWith("warn_latency_ms = 800", `alert_policy = { open_on_statuses = ["degraded"] }`))
			w.Apply().Succeeds("1 changed")
			w.hasRules(degradedRule)
			w.Settled()
			w.Configure(shopWith("", `state = "disabled"`))
			w.Apply().Succeeds("1 changed")
			w.hasRules(downRule)
			clitest.Has(t, w.object(emulator.AlertRules, downRule), object{"enabled": false, "alert": object{"title": "Shop is down", "severity": "critical", "metadata": object{}}})
			w.Settled()
			w.Configure(shopWith("warn_latency_ms = 800"))
			w.Apply().Succeeds("1 changed")
			w.server.ResetRequests()
			w.Run("destroy", "-auto-approve").Succeeds("1 destroyed")
			if order := writeOrder(w.server); !strings.HasPrefix(order, "PATCH rule, DELETE check, DELETE rule") {
				t.Errorf("the destroy sent %s", order)
			}
			w.hasRules()
		})
	}
}

func TestAnEditOfAChecksRuleIsItsDrift(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	w.deploy(shopWith("warn_latency_ms = 800"))
	w.server.Edit(emulator.AlertRules, w.id(emulator.AlertRules, downRule), object{"cooldown_seconds": 60})
	w.server.Remove(emulator.AlertRules, w.id(emulator.AlertRules, degradedRule))
	w.Run("plan", "-out=tfplan").Succeeds("1 to change", "cooldown_seconds is 60, not 0", `"`+degradedRule+`" = "is missing"`)

	w.server.Edit(emulator.AlertRules, w.id(emulator.AlertRules, downRule), object{"enabled": false})
	w.Apply("tfplan").Fails("Someone changed", `its alert rule "`+downRule+`"`)
	nothingWasWritten(t, w.server)
	w.server.Inject(emulator.Fault{Method: http.MethodPost, Path: rulesPath, Effect: emulator.LoseAnswer()})
	w.Apply().Succeeds("1 changed")
	if order := writeOrder(w.server); order != "PATCH rule, POST rule" {
		t.Errorf("the repair sent %s", order)
	}
	w.hasRules(downRule, degradedRule)

	// A person's edit of the check stops the write of its rules.
	w.Configure(shopWith("warn_latency_ms = 800", `alert_labels = { team = "shop" }`))
	w.Plan()
	w.server.Edit(emulator.Checks, "shop", object{"description": "Mine"})
	w.Apply("tfplan").Fails("Someone changed", "description")
	nothingWasWritten(t, w.server)

	w.Configure(shopWith("warn_latency_ms = 800", `description = "Mine"`, "manage_alert_rules = false"))
	w.Apply().Succeeds("stay in force", "1 changed")
	w.server.Remove(emulator.AlertRules, w.id(emulator.AlertRules, downRule))
	w.server.ResetRequests()
	w.Run("destroy", "-auto-approve").Succeeds("1 destroyed")
	if w.hasRules(degradedRule); writeOrder(w.server) != "DELETE check" {
		t.Error("rules that are left alone were written")
	}
}

func TestAFailureHalfWayIsFinishedByTheNextApply(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	own := w.Env["SERVICERADAR_API_TOKEN"]
	viewer := w.server.Account(emulator.Account{Role: "viewer", Permissions: []string{"declarative_checks.view", "declarative_checks.manage"}}).APIToken
	asViewer := func(arguments ...string) {
		t.Helper()
		before := family.Document(w.server.Objects(emulator.Checks))
		w.Env["SERVICERADAR_API_TOKEN"] = viewer
		w.Apply(arguments...).Fails("operator or admin role", "manage_alert_rules = false")
		if w.Env["SERVICERADAR_API_TOKEN"] = own; family.Document(w.server.Objects(emulator.Checks)) != before {
			t.Error("the check was written without its rules")
		}
	}
	w.Configure(shopWith("warn_latency_ms = 800"))
	asViewer()
	w.server.Inject(emulator.Fault{Method: http.MethodPost, Path: "declarative-checks", Effect: badRequest})
	w.Apply().Fails("Cannot create check")
	w.hasRules()
	w.Apply().Succeeds("1 added")
	asViewer("-destroy")

	for _, next := range [][2]string{{"-destroy=false", "1 changed"}, {"-destroy", "1 destroyed"}} {
		w.server.Inject(emulator.Fault{Method: http.MethodDelete, Path: rulesPath, Effect: badRequest})
		w.Apply("-destroy").Fails("Cannot destroy alert rule")
		w.hasRules(degradedRule)
		w.Apply(next[0]).Succeeds("has outlived the check", next[1])
	}
	w.hasRules()
	w.holds()
}

func TestASlugThatIsTakenKeepsItsRules(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	w.deploy(shopWith("", `alert_labels = { team = "shop" }`))
	rival := clitest.NewWorkspace(t, w.server)
	rival.Configure(shopWith("warn_latency_ms = 5"))
	rival.Apply().Fails("import {")
	w.hasRules(downRule)
	w.Settled()

	// With no moved block, the destroy and the create run at once.
	w.Configure(strings.Replace(shopWith("warn_latency_ms = 5"), `" "shop" {`, `" "renamed" {`, 1))
	w.Apply().Succeeds("1 added", "1 destroyed")
	w.hasRules(downRule, degradedRule)
	w.Settled()
}

func TestNobodyIsPagedTwice(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	rule := clitest.AlertRule("mine", "threshold = 1", "match = "+shopCheck+".alert_match", "group_by = "+shopCheck+".alert_group_by")
	w.Configure(shopWith("") + rule)
	w.Run("plan").Succeeds("Warning: One outage would alert twice")
	w.deploy(shopWith("", "alert_policy = { open_on_statuses = [] }") + rule)
	w.hasRules("mine")
	w.Configure(shopWith("") + rule)
	w.Apply().Succeeds("Warning: One outage would alert twice", `"mine"`, "manage_alert_rules = false", "Delete or disable one")
	w.hasRules(downRule, "mine")
	w.Settled().Succeeds("Warning: One outage would alert twice")
	w.deploy(shopWith("", "alert_policy = { open_on_statuses = [] }") + rule)
	w.Settled().Without("would alert twice")

	// One apply hands the check over to its own rule.
	w.Configure(shopWith(""))
	w.Apply().Succeeds("1 changed, 1 destroyed").Without("would alert twice")
	w.hasRules(downRule)

	w.Configure(shopWith("", `alert_labels = { "a.b" = 1, incident_id = 2 }`))
	w.Run("validate").Fails(`Invalid label alert_labels["a.b"]`, `Invalid label alert_labels["incident_id"]`)
}

func TestAdoptionGivesTheShorthandAndLeavesOthersRulesAlone(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	w.deploy(clitest.Secret("test") + shopWith(`credential_secret_id = `+clitest.SecretAddress+`.id, expected_statuses = [302], expected_body = "a (b)",
		expected_json = { "$.n" = 3, "$.s" = "unknown" }, expected_headers = { X-Version = "1.10" }`, `alert_labels = { team = "shop" }`, `alert_severity = "info"`) +
		checkBlock("tls", `tls = { host = "shop.example.com", agent_id = "edge-1", warn_days = 30 }`) +
		checkBlock("tcp", `tcp = { host = "192.0.2.7", port = 22, agent_id = "edge-1" }`, "manage_alert_rules = false") +
		checkBlock("dns", `dns = { hostname = "example.com", nameserver = "192.0.2.53", agent_id = "edge-1", expected_answers = ["192.0.2.2", "192.0.2.1"] }`))
	w.server.Edit(emulator.AlertRules, w.id(emulator.AlertRules, "declarative_check:dns"), object{"priority": 9})
	adopted := exportAndAdopt(t, w.server, 5)
	file := adopted.Read("declarative_checks.tf")
	for text, want := range map[string]int{
		"manage_alert_rules = false": 2, "No alert rule covers this check": 1, "warn_days": 1, `team = "shop"`: 1, `"info"`: 1, "expected_": 5, "object": 0,
		"serviceradar_network_credential_secret.test.id": 1, "nodes": 0, "edges": 0, "credential_slots": 0, "timeout_ms": 0, "crit_days": 0, "alert_policy": 0, "follow_redirects": 0,
	} {
		if got := strings.Count(file, text); got != want {
			t.Errorf("%q is there %d times, want %d:\n%s", text, got, want, file)
		}
	}
}
