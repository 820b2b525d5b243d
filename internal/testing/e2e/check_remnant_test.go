package e2e

import (
	"net/http"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

const shopRule = "declarative_check:shop"

func (w liveWorkspace) hasShopRule(want bool) {
	w.t.Helper()
	if _, found := w.server.Named(emulator.AlertRules, shopRule); found != want {
		w.t.Fatalf("whether the server has %s is %t, want %t", shopRule, found, want)
	}
}

func TestTheRulesOfADeletedCheckGoWithItsBlock(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	const other = "resource \"serviceradar_edge_site\" \"a\" { name = \"a\" }\n"
	protected := other + shopWith("", "deletion_protection = true", "lifecycle { prevent_destroy = true }")
	w.deploy(protected)
	rule := w.id(emulator.AlertRules, shopRule)
	w.server.Remove(emulator.Checks, "shop")
	w.Apply().Succeeds(`This plan creates check "Shop" again`, "1 changed")
	clitest.Has(t, w.recorded()[shopCheck], object{"id": w.id(emulator.Checks, "Shop"), "alert_rule_drift": nil})
	clitest.Has(t, w.object(emulator.AlertRules, shopRule), object{"id": rule})
	w.Settled()

	w.server.Remove(emulator.Checks, "shop")
	w.server.ResetRequests()
	w.Apply("-refresh-only").Succeeds()
	nothingWasWritten(t, w.server)
	w.Exec(clitest.Binary(), "unmanaged", "-state", "terraform.tfstate").Exits(3, shopRule, "has outlived its check")
	w.Exec(clitest.Binary(), "audit").Exits(3, shopRule, "GAP orphaned_rule")
	w.deploy(other)
	w.hasShopRule(false)

	// The rules of a slug that another check holds by then are that check's.
	w.deploy(other + shopWith(""))
	old := w.object(emulator.Checks, "Shop")
	w.server.Remove(emulator.Checks, "shop")
	w.Configure(other)
	w.Run("plan", "-out=tfplan").Succeeds("1 to destroy")
	delete(old, "id")
	w.server.Insert(emulator.Checks, old)
	w.Apply("tfplan").Succeeds("1 destroyed")
	w.hasShopRule(true)
	w.object(emulator.Checks, "Shop")
}

func TestAnEmptyPolicyDeletesTheRulesThatWereLeftAlone(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	const none, leftAlone = "alert_policy = { open_on_statuses = [] }", "manage_alert_rules = false"
	w.deploy(shopWith(""))
	rule := w.object(emulator.AlertRules, shopRule)
	w.deploy(shopWith("", leftAlone))
	w.deploy(shopWith("", leftAlone, none))
	w.Settled().Succeeds("stay in force", "take that line out")
	w.deploy(shopWith("", none))
	w.hasShopRule(false)

	// A rule that an earlier release left in this way is found too.
	w.server.Insert(emulator.AlertRules, rule)
	w.Apply().Succeeds("is not asked for", "1 changed")
	w.hasShopRule(false)
}

func TestACheckAndARuleCannotShareAName(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	rule := clitest.AlertRule("own", `name = "`+shopRule+`"`)
	w.Configure(shopWith("") + rule)
	w.Apply().Fails("both own the rule")
	nothingWasWritten(t, w.server)
	w.deploy(shopWith("", "manage_alert_rules = false") + rule)
	w.Settled()
}

func TestATimeoutFollowsAScheduleThatIsCopiedFromTheServer(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	config := func(lines ...string) string {
		probe := `{ id = "probe", http_request = { url = "https://a.example.com", agent_id = "edge-1" } }`
		return shopWith("", lines...) + checkBlock("hand", append(handGraph(probe, `{ op = "!=", value = 200 }`), lines...)...)
	}
	w.deploy(config())
	for _, slug := range []string{"shop", "hand"} {
		editJSON(w.server, emulator.Checks, slug, "schedule", `"timeout_seconds":30`, `"timeout_seconds":12`)
	}
	w.deploy(config("schedule = { timeout_seconds = 12 }"))
	holdsJSON(t, w.server, "shop", `"timeout_ms":10000`)
	holdsJSON(t, w.server, "hand", `"timeout_ms":10000`)
	w.Settled()
}

func TestOneChecksTimeoutFailsNoOther(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	w.deploy(shopWith("", `timeouts { read = "600ms" }`) + checkBlock("till", `tcp = { host = "192.0.2.7", port = 22, agent_id = "edge-1" }`))
	w.server.Inject(emulator.Fault{Method: http.MethodGet, Path: "declarative-checks/till", Effect: emulator.Before(func() { time.Sleep(200 * time.Millisecond) })})
	w.server.Inject(emulator.Fault{Method: http.MethodGet, Path: string(emulator.AlertRules), Effect: emulator.Before(func() { time.Sleep(1500 * time.Millisecond) })})
	w.Run("plan").Fails(`Cannot read check "Shop"`).Withoutf("Cannot %s %s", "read", `check "till"`)
}

func TestAFailedOptionalReadFailsNoRoute(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	w.deploy(shopWith("") + routeBlock("shop", "depends_on = ["+shopCheck+"]"))
	w.server.Inject(emulator.Fault{Method: http.MethodGet, Path: string(emulator.Channels), Effect: emulator.Redirect("/login")})
	w.Settled()
	if w.server.FaultsFired() != 1 {
		t.Error("the fault was not met")
	}
}
