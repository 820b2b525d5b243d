package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/audit"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// goDown gives each check a first verdict of down, and lets the time pass in which someone should have been told.
func (r auditRunner) goDown(slugs ...string) {
	for _, slug := range slugs {
		r.server.EvaluateOnAgent(slug, "singleton", "down")
	}
	r.server.Advance(3*time.Minute + 10*time.Second)
}

// wantStates compares the outages, each as "NAME STATE CHANNEL...".
func (r auditRunner) wantStates(want ...string) {
	r.t.Helper()
	var got []string
	for _, object := range decodedAs[audit.Report](r.t, r.run("audit -json").Stdout).Objects {
		for _, outage := range object.Outages {
			got = append(got, strings.Join(append([]string{object.Name, string(outage.State)}, outage.Told...), " "))
		}
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		r.t.Fatalf("the outages are %q, want %q", got, want)
	}
}

func (r auditRunner) alertOf(slug string) string {
	alerts := r.server.Alerts()
	return alerts[slices.IndexFunc(alerts, func(alert emulator.Object) bool { return alert.Text("title") == "declarative_check:"+slug })].Text("id")
}

func TestAuditSaysWhyAnOutageWasNotTold(t *testing.T) {
	t.Parallel()
	r := newAuditRunner(t)
	r.addRoute("shop", r.server.AddChannel("on-call"))
	for _, slug := range []string{"told", "silenced", "unevaluated"} {
		r.addWatched(slug, "shop", emulator.Object{"schedule": emulator.Object{"interval_seconds": 3600}})
	}
	r.addWatched("unrouted", "other", emulator.Object{"schedule": emulator.Object{"interval_seconds": 3600}})
	r.goDown("told", "unrouted")
	r.server.Configure(func(b *emulator.Behavior) { b.Silenced = true })
	r.goDown("silenced")
	r.server.Configure(func(b *emulator.Behavior) { b.Silenced, b.RulesNotEvaluated = false, true })
	r.server.EvaluateOnAgent("unevaluated", "singleton", "down")
	r.wantStates("told told on-call", "silenced untold", "unrouted untold", "unevaluated waiting")

	r.server.Advance(3*time.Minute + 10*time.Second)
	r.wantGaps("", "silenced outage_untold", "unevaluated outage_untold", "unrouted outage_untold", "unrouted nobody_is_told").
		Exits(3, "A silence matches", "SERVICERADAR_ALERT_EVALUATION_MODE", "No route took the alert", `check "told" Down since`, "(9 minutes): told is down.", "Told: on-call.")

	r.server.Configure(func(b *emulator.Behavior) { b.HiddenDeliveries = true })
	r.wantGaps("", "unevaluated outage_untold", "unrouted nobody_is_told").Exits(3, "cannot see who was told of an open alert")
	r.server.Configure(func(b *emulator.Behavior) { b.Missing = []emulator.Collection{emulator.OpenAlerts, emulator.AllAlerts} })
	r.wantGaps("", "unrouted nobody_is_told").Exits(3, "does not show its alerts", `check "told" Down since`)
}

func TestAuditRaisesNoFalseAlarm(t *testing.T) {
	t.Parallel()
	r := newAuditRunner(t)
	onCall, stalling := r.server.AddChannel("on-call"), r.server.AddChannel("stalling")
	r.server.Edit(emulator.Channels, stalling, emulator.Object{"stalls": true})
	r.addRoute("shop", onCall)
	r.addRoute("retried", stalling)
	r.server.Edit(emulator.Routes, r.addRoute("held", onCall), emulator.Object{"group_wait_seconds": 600})
	for slug, team := range map[string]string{"old": "shop", "paused": "shop", "by-hand": "shop", "later": "shop", "held": "held", "retried": "retried"} {
		r.addWatched(slug, team, nil)
	}
	r.addCheck("slow-only", emulator.Object{"alert_policy": emulator.Object{"open_on_statuses": []string{"degraded"}}})
	r.addRule("slow", "slow-only", "degraded", "shop")

	r.server.Configure(func(b *emulator.Behavior) { b.RulesNotEvaluated = true })
	r.server.EvaluateOnAgent("paused", "singleton", "down")
	r.server.Edit(emulator.Checks, "paused", emulator.Object{"state": "disabled"})
	r.server.Configure(func(b *emulator.Behavior) { b.RulesNotEvaluated = false })
	r.goDown("old", "by-hand", "held", "retried", "slow-only")
	r.server.ResolveByHand(r.alertOf("by-hand"))
	r.wantStates("old told on-call", "by-hand resolved_by_hand", "held waiting", "retried waiting", "slow-only no_rule")
	r.wantGaps("")

	r.server.Remove(emulator.Checks, "retried")
	r.server.Advance(31 * 24 * time.Hour)
	r.goDown("later")
	r.wantStates("old unseen", "by-hand unseen", "held unseen", "declarative_check:retried unseen", "slow-only no_rule", "later told on-call")
}

func TestAuditFindsAnUnsentAlertOfAnyKind(t *testing.T) {
	t.Parallel()
	r := newAuditRunner(t)
	r.addRoute("shop", r.server.AddChannel("on-call"))
	r.addWatched("slow", "shop", nil)
	r.addRule("slowness", "slow", "degraded", "shop")
	r.addCheck("gone", nil)
	rule := r.addRule("lost", "gone", "down", "shop")
	r.server.Configure(func(b *emulator.Behavior) { b.Silenced = true })
	r.server.EvaluateOnAgent("slow", "singleton", "degraded")
	r.goDown("gone")
	r.server.Remove(emulator.Checks, "gone")
	r.server.Remove(emulator.AlertRules, rule)
	r.wantGaps("", "slow outage_untold", "lost outage_untold").Exits(3, `open alert "lost"`, "An alert has been open since")

	r.server.Acknowledge(r.server.Alerts()[0].Text("id"))
	r.wantStates("slow acknowledged", "lost untold")
}
