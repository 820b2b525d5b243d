package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/audit"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

const auditedURL = "https://shop.example.com/hidden-path?key=hidden-query"

type auditRunner struct {
	subcommandRunner
	t *testing.T
}

func newAuditRunner(t *testing.T) auditRunner {
	r := auditRunner{newSubcommandRunner(t), t}
	r.server.Configure(func(b *emulator.Behavior) { b.NoRateLimits, b.Newer = true, true })
	return r
}

// addCheck stores a check that has no finding of its own, with any changes.
func (r auditRunner) addCheck(slug string, changes emulator.Object) {
	check := emulator.Object{
		"slug": slug, "name": slug, "state": "enabled",
		"nodes": json.RawMessage(`[{"id":"probe","kind":"http_request","config":{"url":"` + auditedURL + `","agent_id":"edge-1","timeout_ms":5000}},
			{"id":"limit","kind":"threshold_assert","config":{"field":"status_code","crit":{"op":">=","value":400},"fail_closed_field":"probe_failed"}},{"id":"out","kind":"alert_output"}]`),
		"edges": json.RawMessage(`[{"id":"a","source":"probe","target":"limit"},{"id":"b","source":"limit","target":"out"}]`),
	}
	maps.Copy(check, changes)
	r.server.Insert(emulator.Checks, check)
}

func (r auditRunner) addRule(name, slug, status, team string) string {
	to := func(status string) emulator.Object {
		return emulator.Object{"subject_prefix": "declarative_check.health.state_change", "attribute_equals": emulator.Object{"check_slug": slug, "to_status": status}}
	}
	match := to(status)
	match["recovery"] = to("healthy")
	return r.server.Insert(emulator.AlertRules, emulator.Object{
		"name": name, "signal": "event", "threshold": 1, "cooldown_seconds": 0, "group_by": []string{"check_slug"}, "match": match,
		"alert": emulator.Object{"metadata": emulator.Object{"team": team}},
	})
}

func (r auditRunner) addWatched(slug, team string, changes emulator.Object) {
	r.addRule("declarative_check:"+slug, slug, "down", team)
	r.addCheck(slug, changes)
}

func (r auditRunner) addRoute(team string, channels ...string) string {
	return r.server.AddRoute(team+" team", emulator.Object{"field": "alert.metadata.team", "equals": team}, channels...)
}

// wantGaps runs both forms of the report, and compares its gaps, each as "NAME CODE". It returns the run that printed text.
func (r auditRunner) wantGaps(flags string, want ...string) clitest.Result {
	r.t.Helper()
	r.server.ResetRequests()
	code, secrets := 3*min(len(want), 1), []string{emulator.WebhookSecret, "hidden-path", "hidden-query", "\x1b", `\u001b`}
	text := r.run("audit " + flags).Exits(code).WithoutValues(secrets...)
	var report audit.Report
	if err := json.Unmarshal([]byte(r.run("audit -json "+flags).Exits(code).WithoutValues(append(secrets, ": null")...).Stdout), &report); err != nil {
		r.t.Fatal(err)
	}
	var got []string
	for _, object := range report.Objects {
		for _, f := range object.Findings {
			if f.Gap {
				got = append(got, object.Name+" "+f.Code)
			}
		}
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) || report.Gaps != len(want) || strings.Count(text.Stdout, "  GAP ") != len(want) {
		r.t.Fatalf("the gaps are %q, want %q:\n%s", got, want, text.Output)
	}
	if writes := clitest.Writes(r.server); len(writes) > 0 {
		r.t.Fatalf("the server was written to: %v", writes)
	}
	return text
}

func TestAuditSaysWhoIsToldAndWhen(t *testing.T) {
	t.Parallel()
	r := newAuditRunner(t)
	r.server.SeedChecks()
	r.server.SeedRules()
	r.wantGaps("").Succeeds("No gap.", "owned by the server:").Without("(the server owns it)")
	r.wantGaps("-all").Succeeds("No gap.", "(the server owns it)", findings.NoAlertRule.Name, findings.NobodyIsTold.Name)

	r.addWatched("shop", "shop", nil)
	r.wantGaps("", "shop nobody_is_told").Exits(3, "no route takes it", "either it has none, or this account lacks notifications.routes.view")

	route, _ := r.server.Object(emulator.Routes, r.addRoute("shop", r.server.AddChannel("on-call")))
	later := r.server.Insert(emulator.Steps, emulator.Object{"policy_id": route["escalation_policy_id"], "step_number": 2, "delay_seconds": 900})
	r.server.Insert(emulator.StepChannels, emulator.Object{"step_id": later, "channel_id": r.server.AddChannel("manager\x1b[2J")})
	r.wantGaps("").Succeeds("on-call at once, manager", `after 15 min 1 check, when down: "shop" by route "shop team"`)

	var report audit.Report
	if err := json.Unmarshal([]byte(r.run("audit -json").Succeeds().Stdout), &report); err != nil {
		t.Fatal(err)
	}
	shop := report.Objects[slices.IndexFunc(report.Objects, func(o audit.Object) bool { return o.Name == "shop" })]
	clitest.Has(t, emulator.Object{"alerts": shop.Alerts}, emulator.Object{"alerts": json.RawMessage(`[{"status": "down", "rule": "declarative_check:shop", "severity": "warning", "told": [
		{"channel": "on-call", "route": "shop team", "after_seconds": 0, "condition": "if_unacknowledged", "scheduled": false, "sure": true},
		{"channel": "manager\ufffd[2J", "route": "shop team", "after_seconds": 900, "condition": "if_unacknowledged", "scheduled": false, "sure": true}], "unsure": false}]`)})

	r.server.Configure(func(b *emulator.Behavior) { b.HiddenLinks = true })
	r.wantGaps("").Succeeds("a channel at once", "does not show which channels a step has")
	r.server.Configure(func(b *emulator.Behavior) { b.Missing = emulator.Notifications })
	r.wantGaps("", "shop nobody_is_told").Exits(3, "too old to have notification routes")
}

func TestAuditFindsEachGap(t *testing.T) {
	t.Parallel()
	r := newAuditRunner(t)
	onCall, off, failing := r.server.AddChannel("on-call"), r.server.AddChannel("off"), r.server.AddChannel("failing")
	r.server.Edit(emulator.Channels, off, emulator.Object{"enabled": false})
	r.server.Edit(emulator.Channels, failing, emulator.Object{"health": "failing"})
	r.addRoute("shop", onCall)
	r.addRoute("dead", off, failing)
	r.addRoute("empty")

	r.addWatched("sound", "shop", nil)
	r.addCheck("draft", emulator.Object{"state": "draft"})
	r.addCheck("slow-only", emulator.Object{"alert_policy": emulator.Object{"open_on_statuses": []string{"degraded"}}})
	r.addRule("slow", "slow-only", "degraded", "shop")
	r.addCheck("bare", nil)
	r.addCheck("half", nil)
	r.addRule("half slow", "half", "degraded", "shop")
	r.addWatched("mute", "shop", emulator.Object{"alert_policy": emulator.Object{"emit_ocsf_transition": false}})
	r.addWatched("twice", "shop", nil)
	r.addRule("again", "twice", "down", "shop")
	r.addWatched("unrouted", "other", nil)
	r.addWatched("unheard", "dead", nil)
	r.addWatched("blind", "shop", emulator.Object{"nodes": json.RawMessage(`[{"id":"probe","kind":"http_request","config":{"url":"` + auditedURL + `","timeout_ms":5000}},
		{"id":"limit","kind":"threshold_assert","config":{"field":"latency_ms","crit":{"op":">","value":9000}}},{"id":"out","kind":"alert_output"}]`)})
	r.addRule("lone", "elsewhere", "down", "other")
	r.server.Edit(emulator.AlertRules, r.addRule("switched off", "sound", "down", "other"), emulator.Object{"enabled": false})
	r.server.Insert(emulator.EventRules, emulator.Object{"name": "all logs", "match": emulator.Object{"subject_prefx": "logs"}})

	r.wantGaps("", "bare no_alert_rule", "half no_alert_rule", "mute no_alert_rule", "twice alerts_twice", "unrouted nobody_is_told", "unheard nobody_is_told",
		"blind stays_healthy", "lone nobody_is_told", "all logs matches_everything", "empty team no_first_step",
	).Exits(3, "Gaps: 10", "all its channels are disabled or failing", "emit_ocsf_transition = false", "warning dead_channel", "when degraded")
}

func TestAuditProvesNothingWithoutAChannel(t *testing.T) {
	t.Parallel()
	r := newAuditRunner(t)
	r.addWatched("shop", "shop", nil)
	channel := r.server.AddChannel("on-call")
	r.addRoute("shop", channel)
	r.wantGaps("")
	r.server.Remove(emulator.Channels, channel)
	r.wantGaps("", "shop nobody_is_told").Exits(3, "either it has none, or this account lacks notifications.channels.view")
}

func TestAuditFollowsEveryWayThatAnAlertMayGo(t *testing.T) {
	t.Parallel()
	r := newAuditRunner(t)
	onCall := r.server.AddChannel("on-call")
	route := func(name string, priority int, match string, channels ...string) string {
		var expression emulator.Object
		if err := json.Unmarshal([]byte(match), &expression); err != nil {
			t.Fatal(err)
		}
		id := r.server.AddRoute(name, expression, channels...)
		r.server.Edit(emulator.Routes, id, emulator.Object{"priority": priority})
		return id
	}
	r.server.Insert(emulator.AlertRules, emulator.Object{
		"name": "db", "signal": "event", "cooldown_seconds": 0, "group_by": []string{"service_name"},
		"match": emulator.Object{"subject_prefix": "db.", "severity_number_min": 5}, "alert": emulator.Object{"severity_from": "source", "metadata": emulator.Object{"team": "db"}},
	})
	route("critical", 10, `{"alert.metadata.team": "db", "alert.severity": "critical"}`, onCall)
	r.wantGaps("", "db nobody_is_told").Exits(3, `on-call at once 1 alert rule, when it fires as critical: "db"`, "Nobody is told of the emergency alert")
	route("one service", 20, `{"alert.metadata.incident_group_values.service_name": "postgres"}`, onCall)
	r.wantGaps("", "db nobody_is_told").Exits(3, "UNSURE: perhaps on-call at once", "If it does not, no route takes it")
	route("the rest", 30, `{"field": "alert.metadata.team", "matches": "^(?!payments)"}`, onCall)
	r.wantGaps("")

	mute := route("mute", 1, `{"field": "alert.event_id", "exists": true}`)
	r.wantGaps("", "db nobody_is_told", "db nobody_is_told", "mute no_first_step").Exits(3, `route "mute" takes it`)
	r.server.Remove(emulator.Routes, mute)

	r.server.Insert(emulator.EventRules, emulator.Object{
		"name": "oom", "match": emulator.Object{"body_contains": "out of memory"}, "event": emulator.Object{"alert": emulator.Object{"severity": "critical"}},
	})
	r.wantGaps("", "oom nobody_is_told")
}

func TestAuditFindsStaleVerdictsByTheServersClock(t *testing.T) {
	t.Parallel()
	r := newAuditRunner(t)
	r.addRoute("shop", r.server.AddChannel("on-call"))
	for _, slug := range []string{"alive", "dead", "never"} {
		r.addWatched(slug, "shop", emulator.Object{"schedule": emulator.Object{"interval_seconds": 60, "jitter_seconds": 0, "timeout_seconds": 30}})
	}
	r.server.EvaluateOnAgent("dead", "singleton", "healthy")
	r.server.Advance(6 * time.Minute)
	r.wantGaps("")
	r.server.Advance(2*time.Minute + 10*time.Second) // past the minute, since an age can be read a second short
	r.server.EvaluateOnAgent("alive", "singleton", "down")
	r.wantGaps("", "dead stale_verdict", "never stale_verdict").Exits(3, "The last verdict is 8m", "has given no verdict in 8m", "allows 7m30s")
}

func TestAuditGoesByTheGivenStates(t *testing.T) {
	t.Parallel()
	r := newAuditRunner(t)
	r.addCheck("by-hand", nil)
	r.Configure(`
resource "serviceradar_declarative_check" "each" {
  for_each          = { plain = null, named = ["nobody_is_told"], all = ["*"], other = ["stale_verdict"] }
  slug              = each.key
  name              = each.key
  tcp               = { host = "192.0.2.1", port = 443, agent_id = "edge-1" }
  accepted_findings = each.value
}`)
	r.Apply()
	r.Write("shown.json", r.Run("show", "-json").Succeeds().Stdout)
	for _, state := range []string{"terraform.tfstate", "shown.json"} {
		r.wantGaps("-state "+state, "plain nobody_is_told", "other nobody_is_told").
			Exits(3, "accepted nobody_is_told", `check "plain" at serviceradar_declarative_check.each["plain"]`, "In no given state: 1 check").WithoutValues("by-hand")
	}
	r.run("audit -all -state shown.json").Exits(3, `"by-hand" (in no given state)`)
	r.run("audit -json -state shown.json").Exits(3, `"slug": "by-hand", "address": ""`, `"slug": "all", "address": "serviceradar_declarative_check.each[\"all\"]"`)
	r.wantGaps("", "plain nobody_is_told", "other nobody_is_told", "named nobody_is_told", "all nobody_is_told", "by-hand no_alert_rule")
	r.server.AddRoute("everything", nil, r.server.AddChannel("on-call"))
	r.wantGaps("-state shown.json")

	for name, typeName := range map[string]string{"foreign.json": "random_id", "elsewhere.json": "serviceradar_alert_rule"} {
		r.Write(name, `{"version": 4, "lineage": "l", "resources": [{"mode": "managed", "type": "`+typeName+`", "name": "n", "instances": [{"attributes": {"id": "hunter2"}}]}]}`)
	}
	r.run("audit -state foreign.json").Fails("no given state holds a ServiceRadar resource")
	r.run("audit -state elsewhere.json").Fails("none of the state's checks").WithoutValues("hunter2")
	r.wantGaps("-state shown.json -state elsewhere.json").Succeeds("does not show 1 of the state's")
}

func TestAuditFailsWhereItCannotRead(t *testing.T) {
	t.Parallel()
	r := newAuditRunner(t)
	r.addCheck("shop", nil)
	r.run("help").Succeeds("audit [-state FILE ... | -plan FILE] [-json | -markdown]")
	r.run("audit everything").Exits(2, "Unexpected argument")
	r.run("audit -state absent.json").Fails("the state cannot be read")
	r.server.Configure(func(b *emulator.Behavior) {
		b.Missing = append([]emulator.Collection{emulator.Checks, emulator.AlertRules, emulator.EventRules}, emulator.Notifications...)
	})
	r.run("audit").Fails("nothing was audited")
	r.server.Configure(func(b *emulator.Behavior) { b.Missing = nil })
	r.server.Inject(emulator.Fault{Path: "/api/query", Effect: emulator.Respond(http.StatusBadRequest, "application/json", `{"error":"no such entity"}`)})
	r.run("audit").Fails("verdicts could not be read")
	r.Env["SERVICERADAR_API_TOKEN"] = "not-a-token"
	r.run("audit").Fails("nothing was audited")
}

func TestAuditOfAThousandChecksTakesFewRequests(t *testing.T) {
	t.Parallel()
	r := newAuditRunner(t)
	r.server.Configure(func(b *emulator.Behavior) { b.QueryPageCap = 500 })
	channels := []string{r.server.AddChannel("first"), r.server.AddChannel("second")}
	r.addRoute("shop", channels...)
	secret := r.server.Insert(emulator.Secrets, emulator.Object{"name": "login", "provider": "awx", "auth_method": "bearer_token"})
	for i := range 1000 {
		slug := fmt.Sprint("shop-", i)
		r.addCheck(slug, emulator.Object{
			"credential_slots": []emulator.Object{{"slot": "login"}}, "credential_bindings": []emulator.Object{{"slot": "login", "credential_secret_id": secret}},
			"nodes": json.RawMessage(`[{"id":"probe","kind":"http_request","config":{"url":"https://shop.example.com","agent_id":"edge-1","timeout_ms":5000,"credential_slot":"login"}},
				{"id":"limit","kind":"threshold_assert","config":{"field":"status_code","crit":{"op":">=","value":400},"fail_closed_field":"probe_failed"}},{"id":"out","kind":"alert_output"}]`),
		})
		r.server.EvaluateOnAgent(slug, "singleton", "healthy")
	}
	for i := range 1000 { // after the verdicts, each of which the emulator would show to every rule
		r.addRule(fmt.Sprint("declarative_check:shop-", i), fmt.Sprint("shop-", i), "down", "shop")
	}
	if text := r.run("audit").Succeeds("first at once, second at once 1000 checks, when down:", "and 990 more").Stdout; strings.Count(text, "\n") > 40 {
		t.Errorf("the report is too long to read:\n%s", text)
	}
	if requests := len(r.server.Requests()); requests > 30+len(channels) {
		t.Errorf("the audit took %d requests", requests)
	}

	quiet := len(r.server.Requests())
	down := []string{"shop-1", "shop-2", "shop-3", "shop-4", "shop-5"}
	r.goDown(down...)
	r.server.ResetRequests()
	told := strings.Count(r.run("audit").Succeeds().Stdout, "Told: first, second.")
	if more := len(r.server.Requests()) - quiet; told != len(down) || more > 1+len(down)*(1+len(channels)) {
		t.Errorf("%d of %d outages are told, which took %d more requests", told, len(down), more)
	}
}
