package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

const untoldWarning = "Nobody would be told"

// teamCheck is the check "Shop", with a team.
func teamCheck(team string, lines ...string) string {
	return shopWith("", append([]string{fmt.Sprintf("alert_labels = { team = %s }", team)}, lines...)...)
}

// auditPlan plans a configuration, and audits that plan. It returns both results.
func (w liveWorkspace) auditPlan(config string, flags ...string) (plan, audit clitest.Result) {
	w.t.Helper()
	w.Configure(config)
	plan = w.Run("plan", "-out=tfplan").Succeeds()
	w.Write("plan.json", w.Run("show", "-json", "tfplan").Succeeds().Stdout)
	return plan, w.Exec(clitest.Binary(), append([]string{"audit", "-plan", "plan.json"}, flags...)...)
}

func TestAPlanSaysWhoStopsBeingPaged(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	route := routeBlock("shop", `match_severities = ["critical"]`)
	w.Configure(teamCheck(`"shop"`) + route)
	w.Apply().Succeeds("2 added").Without(untoldWarning, "matches none of the alerts")
	w.server.ResetRequests()

	const cutOff = `check "Shop", when down: shop-oncall at once, ops-manager after 15 min -> NOBODY`
	for name, config := range map[string]string{
		"a misspelt team":  teamCheck(`"shpo"`) + route,
		"a lower severity": teamCheck(`"shop"`, `alert_severity = "warning"`) + route,
		"an edited route":  teamCheck(`"shop"`) + routeBlock("shop", `match_labels = { team = "till" }`),
		"a deleted route":  teamCheck(`"shop"`),
	} {
		t.Log(name)
		plan, audit := w.auditPlan(config)
		plan.Succeeds(untoldWarning, `hear of check "Shop"`, `Told today: "shop-oncall", "ops-manager"`, "audit -plan", `accepted_findings = ["nobody_is_told"]`)
		if strings.Count(plan.Output, untoldWarning) != 1 {
			t.Errorf("want one warning:\n%s", plan.Output)
		}
		audit.Exits(3, cutOff, "GAP nobody_is_told", "Gaps that this plan opens: 1.")
	}
	w.Exec(clitest.Binary(), "audit", "-plan", "plan.json", "-markdown").
		Exits(3, `| check "Shop" | down | shop-oncall at once, ops-manager after 15 min | **NOBODY** |`)
	w.Exec(clitest.Binary(), "audit", "-plan", "plan.json", "-json").Exits(3, `"address": "`+shopCheck+`"`, `"after": "NOBODY"`, `"gap": true`)
	nothingWasWritten(t, w.server)

	plan, audit := w.auditPlan(teamCheck(`"shpo"`, `accepted_findings = ["nobody_is_told"]`) + route)
	plan.Without(untoldWarning)
	audit.Succeeds(cutOff, "accepted nobody_is_told")

	plan, audit = w.auditPlan(teamCheck(`"store"`) + routeBlock("shop", `match_labels = { team = "store" }`))
	plan.Without(untoldWarning, "matches none of the alerts")
	audit.Succeeds("does not change who is told")

	// A gap that is there is not the plan's, and the plan that mends it is silent.
	w.deploy(teamCheck(`"shpo"`) + route)
	plan, audit = w.auditPlan(teamCheck(`"shpo"`, `description = "Edited"`) + route)
	plan.Succeeds(untoldWarning, "Nobody does today")
	audit.Succeeds("does not change who is told")
	plan, audit = w.auditPlan(teamCheck(`"shop"`) + route)
	plan.Without(untoldWarning, "matches none of the alerts")
	audit.Succeeds(`NOBODY -> shop-oncall at once`)
	w.Apply("tfplan").Succeeds().Without(untoldWarning)

	plan, audit = w.auditPlan("")
	plan.Without(untoldWarning)
	audit.Succeeds("-> (deleted)")
	w.Configure(teamCheck(`"shop"`) + route)
	w.Run("destroy", "-auto-approve").Succeeds("2 destroyed").Without(untoldWarning)
}

func TestAFirstPlanNamesAFewAndCountsTheRest(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	checks := checkBlock("each", "count = 30", `slug = "shop-${count.index}"`, `name = "Shop ${count.index}"`,
		`tcp = { host = "192.0.2.7", port = 22, agent_id = "edge-1" }`, `alert_labels = { team = "shop" }`)
	rules := clitest.AlertRule("cpu") + clitest.EventRule("oom", `event = jsonencode({ alert = { severity = "critical" } })`)
	plan, audit := w.auditPlan(checks + rules)
	plan.Succeeds(untoldWarning, `check "Shop 0", check "Shop 1", check "Shop 10" and 29 more`)
	audit.Exits(3, `check "Shop 29", when down: (new) -> NOBODY`, `event rule "oom", when it fires as critical: (new) -> NOBODY`, "opens: 32.")

	plan, audit = w.auditPlan(checks + routeBlock("shop"))
	plan.Without(untoldWarning, "matches none of the alerts")
	audit.Succeeds(`check "Shop 7", when down: (new) -> shop-oncall at once, ops-manager after 15 min`, "opens no gap")
}

func TestDeletingARouteNamesTheChecksOfOtherRoots(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	w.deploy(routeBlock("shop"))
	other := liveWorkspace{clitest.NewWorkspace(t, w.server), w.server, t}
	other.deploy(teamCheck(`"shop"`))
	plan, audit := w.auditPlan("")
	plan.Succeeds(untoldWarning, `check "shop"`)
	audit.Exits(3, `check "Shop", when down:`, "NOBODY")
}

func TestUnknownAndSensitiveValuesInAPlan(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	const later = `resource "terraform_data" "later" {}` + "\n"
	plan, audit := w.auditPlan(later + teamCheck("terraform_data.later.id") + routeBlock("shop"))
	plan.Succeeds(untoldWarning, `only the apply can tell whether route "shop" matches its alert.metadata.team`)
	audit.Exits(3, "(new) -> UNSURE: perhaps shop-oncall at once")

	plan, audit = w.auditPlan(later + teamCheck("terraform_data.later.id") + routeBlock("all", "match_labels = null"))
	plan.Without(untoldWarning)
	audit.Succeeds("(new) -> shop-oncall at once")

	// The policy turns out to start late, which the apply still says.
	policy := w.server.Insert(emulator.Policies, object{"name": "late"})
	w.server.Insert(emulator.Steps, object{"policy_id": policy, "step_number": 1, "delay_seconds": 60})
	input := fmt.Sprintf("resource \"terraform_data\" \"policy\" {\n input = %q\n depends_on = [%s]\n}\n", policy, shopCheck)
	byID := routeBlock("shop", "steps = null", "escalation_policy_id = terraform_data.policy.output")
	_, audit = w.auditPlan(input + teamCheck(`"shop"`) + byID)
	audit.Exits(3, "(new) -> UNSURE", "whom that tells is known only after apply")
	w.Apply("tfplan").Succeeds("Warning: No step is due")

	hidden := routeBlock("shop", `name = sensitive("Project Nightjar")`, `match_labels = { team = sensitive("osprey") }`,
		`steps = [{ channels = [sensitive("shop-oncall")] }]`)
	for _, format := range [][]string{nil, {"-json"}, {"-markdown"}} {
		_, audit = w.auditPlan(teamCheck(`sensitive("osprey")`, `name = sensitive("Kestrel | launch")`)+hidden, format...)
		audit.Succeeds("(sensitive) at once").WithoutValues("Nightjar", "osprey", "Kestrel", "shop-oncall")
	}
}

func TestAPlanLooksPastManyChannels(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	for i := range 50 {
		w.server.AddChannel(fmt.Sprint("team-", i))
	}
	channel := w.server.AddChannel("shop-oncall")
	w.server.AddRoute("shop", object{"alert.metadata.team": "shop"}, channel)
	w.deploy(teamCheck(`"shop"`))
	w.Settled().Without(untoldWarning)
	if requests := len(w.server.Requests()); requests > 15 {
		t.Errorf("a plan without a gap took %d requests", requests)
	}
	w.server.Edit(emulator.Channels, channel, object{"health": "failing"})
	for _, refusesLists := range []bool{false, true} {
		w.server.Configure(func(b *emulator.Behavior) { b.SingleLinkFilter = refusesLists })
		w.Settled().Succeeds(untoldWarning, "all its channels are disabled or failing", "or give the alert another label")
	}
	w.server.Inject(emulator.Fault{Path: "notification-channels", Effect: emulator.Respond(http.StatusForbidden, "text/plain", "no")})
	w.Settled().Succeeds("Who would be told of an outage could not be read")
}

func TestFindingsThatACatchAllHides(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	expression := func(label, text string, lines ...string) string {
		return routeBlock(label, append(lines, "match_labels = null", "match_expression = jsonencode("+text+")")...)
	}
	labelled := func(label, labels string, lines ...string) string {
		return routeBlock(label, append(lines, "match_labels = "+labels)...)
	}
	rule := func(name string, lines ...string) string {
		return clitest.AlertRule(name, append(lines, fmt.Sprintf(`alert = jsonencode({ severity = "critical", metadata = { team = %q } })`, name))...)
	}
	const recovers = `match = jsonencode({ service_name = "lab", recovery = { service_name = "lab-ok" } })`
	everyCheck := `match = jsonencode({ subject_prefix = "declarative_check.", attribute_equals = { to_status = "down" } })`
	w.Configure(teamCheck(`"shop"`) + routeBlock("rest", "match_labels = null", "priority = 1000") + routeBlock("shop", "priority = 1") +
		labelled("grave", `{ team = "shop" }`, `match_severities = ["critical"]`, "priority = 2") +
		labelled("star", `{ team = "*" }`) + labelled("prometheus", `{ severity = "critical" }`) +
		expression("both", `{ all = [{ "alert.metadata.team" = "a" }, { "alert.metadata.team" = "b" }] }`) +
		expression("missing", `{ field = "alert.metadata.site", equals = null }`) +
		rule("slowed") + routeBlock("slowed", "throttle_seconds = 60", "repeat_interval_seconds = 600") +
		rule("flaps", recovers, "cooldown_seconds = 600") + routeBlock("flaps", `dedupe_key_template = "{{ alert.id }}"`) +
		rule("held") + routeBlock("held", "group_wait_seconds = 1000") +
		rule("seldom", "renotify_seconds = 90000") + routeBlock("seldom", "repeat_count = 1", "repeat_interval_seconds = 30000") +
		rule("late") + expression("late", `{ "alert.metadata.team" = "late", "alert.status" = "pending" }`,
		`steps = [{ channels = ["shop-oncall"] }, { delay_seconds = 3600, channels = ["ops-manager"] }]`) +
		rule("every", everyCheck, "threshold = 1"))
	w.Run("plan").Succeeds(`Route "grave" is never reached`, `A * in the label "team" is no wildcard`, "The severity is no label",
		`The route can match no alert (notification route "both")`, "Write exists = false", "The throttle can swallow a message",
		"repeat_interval_seconds has no effect", `The cooldown of rule "flaps" holds no flap back`, "Step 2 is due before group_wait_seconds",
		`Rule "seldom" stretches the route's repeats`, `and rule "seldom" has 90000`, "not sent once the alert is escalated",
		`One outage would alert twice (alert rule "every")`,
	).Without(untoldWarning, "has the same priority").Withoutf("Route %q is never reached", "rest")
}

func TestAuditOfAPlanRefusesWhatIsNoPlan(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	w.deploy(teamCheck(`"shop"`) + routeBlock("shop"))
	w.auditPlan(teamCheck(`"shpo"`) + routeBlock("shop"))
	audit := func(flags ...string) clitest.Result {
		return w.Exec(clitest.Binary(), append([]string{"audit"}, flags...)...)
	}
	audit("-plan", "tfplan").Fails("is the saved plan itself", "terraform show -json")
	audit("-plan", "terraform.tfstate").Fails("not a plan")
	audit("-plan", "-").Fails("standard input is empty")
	audit("-plan", "").Fails("the plan cannot be read")
	audit("-plan", "plan.json", "-state", "terraform.tfstate").Exits(2, "only one of -plan and -state")
	audit("-json", "-markdown").Exits(2, "only one of -json and -markdown")
	audit("-markdown").Succeeds("### Who is told", "- **shop-oncall at once, ops-manager after 15 min**", `- 1 check, when down: "Shop"`)
	audit("-plan", "plan.json", "-all").Exits(2, "only one of -all and -plan")

	w.Write("windows.json", "\ufeff"+strings.ReplaceAll(w.Read("plan.json"), "\n", "\r\n"))
	audit("-plan", "windows.json").Exits(3, "NOBODY")
	maps.Copy(w.Env, clitest.Server(t).Env())
	audit("-plan", "plan.json").Fails("none of the plan's checks")
}
