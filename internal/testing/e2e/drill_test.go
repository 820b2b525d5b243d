package e2e

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/drill"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// newDrillWorkspace has a check of the shop and its route, on a server whose jobs run by themselves.
func newDrillWorkspace(t *testing.T, routeLines ...string) liveWorkspace {
	const tick = 40 * time.Millisecond
	w := newLiveWorkspace(t, emulator.Options{Jobs: tick, Checks: tick})
	w.server.Configure(func(b *emulator.Behavior) { b.NoRateLimits = true })
	w.server.AddChannel("shop-oncall")
	w.server.AddChannel("ops-manager")
	// Its agent is offline, so that the check itself gives no verdict.
	w.server.KillAgent("edge-1")
	w.deploy(teamCheck(`"shop"`) + routeBlock("shop", routeLines...))
	return w
}

func (w liveWorkspace) drill(flags ...string) clitest.Result {
	return w.Exec(clitest.Binary(), append([]string{"drill"}, flags...)...)
}

// isClean checks that no drill has left a check, a rule or an open alert.
func (w liveWorkspace) isClean() {
	w.t.Helper()
	for _, alert := range w.server.Alerts() {
		if alert["status"] != "resolved" {
			w.t.Errorf("an alert is still open: %v", alert)
		}
	}
	if checks, rules := w.server.Objects(emulator.Checks), w.server.Objects(emulator.AlertRules); len(checks) != 1 || len(rules) != 1 {
		w.t.Errorf("the server holds %d checks and %d rules, want one of each", len(checks), len(rules))
	}
}

func (w liveWorkspace) wasSent(want ...string) {
	w.t.Helper()
	var got []string
	for _, m := range w.server.Messages() {
		got = append(got, fmt.Sprintf("%s all-clear=%t", m.Channel, m.AllClear))
		if !strings.HasPrefix(m.Title, "DRILL") || m.Severity != "critical" {
			w.t.Errorf("a message is %+v", m)
		}
	}
	if !slices.Equal(got, want) {
		w.t.Errorf("the channels were sent %q, want %q", got, want)
	}
}

const onCallPage, onCallAllClear = "shop-oncall all-clear=false", "shop-oncall all-clear=true"

func TestADrillReachesTheTeam(t *testing.T) {
	t.Parallel()
	w := newDrillWorkspace(t, `steps = [{ channels = ["shop-oncall"] }, { delay_seconds = 900, channels = ["ops-manager"] },
		{ delay_seconds = 1200, channels = ["ops-manager"], condition = "always" }]`)
	w.drill("shop").Exits(2, "shop-oncall is paged at once", "ops-manager is spared", "if the drill lasts 20 min", "give -yes")
	w.drill().Exits(2, "SLUG")
	w.drill("shop", "till").Exits(2, `Unexpected argument "till"`)
	w.drill("-yes", "shpo").Fails(`Did you mean "shop"?`)
	nothingWasWritten(t, w.server)

	w.drill("Shop", "-yes").Succeeds("ok verdict", "ok alert", "ok page to shop-oncall", "ok all-clear to shop-oncall", "Every link held", "agent").
		Without("weaker proof", "audit predicts")
	w.server.Advance(time.Hour)
	w.wasSent(onCallPage, onCallAllClear)
	w.isClean()
	for _, write := range clitest.Writes(w.server) {
		if strings.HasSuffix(write.Path, "/shop") {
			t.Errorf("the real check got %s", write.Method)
		}
	}
	if attemptsAt(w.server, http.MethodPatch, "/acknowledge") != 1 {
		t.Error("the later step was not stopped")
	}

	var report drill.Report
	if err := json.Unmarshal([]byte(w.drill("-yes", "-json", "shop").Succeeds().Stdout), &report); err != nil || !report.Held || len(report.Links) != 5 {
		t.Errorf("the report is %+v: %v", report, err)
	}
	w.Settled()
}

func TestADrillNamesTheBrokenLink(t *testing.T) {
	t.Parallel()
	w := newDrillWorkspace(t)
	whole := w.server.Snapshot()
	channel, route := w.id(emulator.Channels, "shop-oncall"), w.id(emulator.Routes, "shop")
	behave := func(change func(*emulator.Behavior)) func() { return func() { w.server.Configure(change) } }
	edit := func(c emulator.Collection, id string, changes object) func() {
		return func() { w.server.Edit(c, id, changes) }
	}
	for _, c := range []struct {
		cause func()
		want  []string
	}{
		{behave(func(b *emulator.Behavior) { b.ChecksNotRun = true }), []string{"BROKEN verdict", "jobs are probably not running"}},
		{behave(func(b *emulator.Behavior) { b.RulesNotEvaluated = true }), []string{"BROKEN alert", "SERVICERADAR_ALERT_EVALUATION_MODE"}},
		{behave(func(b *emulator.Behavior) { b.Silenced = true }), []string{"BROKEN page to shop-oncall", "A silence matches"}},
		{behave(func(b *emulator.Behavior) { b.Silenced, b.HiddenDeliveries = true, true }), []string{"BROKEN page to shop-oncall", "a silence or"}},
		{edit(emulator.Routes, route, object{"enabled": false}), []string{"BROKEN page", "no route takes it"}},
		{edit(emulator.Channels, channel, object{"enabled": false}), []string{"BROKEN page to shop-oncall", "is disabled"}},
		{edit(emulator.Channels, channel, object{"stalls": true}), []string{"BROKEN page to shop-oncall", "being retried"}},
		{
			edit(emulator.Channels, channel, object{"refuses": true, "fallback_channel_id": w.id(emulator.Channels, "ops-manager")}),
			[]string{"BROKEN page to shop-oncall", "The channel is failing", "ok page to ops-manager", "paged ops-manager, and audit predicts shop-oncall"},
		},
	} {
		w.server.Restore(whole)
		w.server.Configure(func(b *emulator.Behavior) { *b = emulator.Behavior{NoRateLimits: true} })
		c.cause()
		// The verdict and the alert come within a few ticks, even on a busy machine.
		w.drill("-yes", "-timeout", "3s", "shop").Exits(3, c.want...)
		w.isClean()
	}
}

func TestADrillWithoutDeliveriesIsWeakerProof(t *testing.T) {
	t.Parallel()
	w := newDrillWorkspace(t)
	w.server.Configure(func(b *emulator.Behavior) { b.HiddenDeliveries, b.HiddenLinks = true, true })
	w.drill("-yes", "shop").Succeeds("ok page to shop-oncall", "ok all-clear to shop-oncall", "weaker proof")

	w.server.Configure(func(b *emulator.Behavior) { b.HiddenDeliveries, b.HiddenLinks = false, false })
	w.Env["SERVICERADAR_API_TOKEN"] = w.server.Account(emulator.Account{Role: "operator", Permissions: []string{
		"declarative_checks.view", "declarative_checks.manage", "notifications.routes.view", "notifications.channels.view",
		"observability.rules.view", "observability.rules.create", "observability.rules.delete",
	}}).APIToken
	w.drill("-yes", "shop").Succeeds("ok page to shop-oncall", "weaker proof")
	w.wasSent(onCallPage, onCallAllClear, onCallPage, onCallAllClear)
	w.isClean()
}

func TestADrillAllowsForWhatARouteDoesOnPurpose(t *testing.T) {
	t.Parallel()
	w := newDrillWorkspace(t, "resolve_notifies = false", "group_wait_seconds = 1")
	w.drill("-yes", "-timeout", "1s", "shop").Fails("-timeout must be longer")
	w.drill("-yes", "shop").Succeeds("is paged after 1 s", "withheld all-clear to shop-oncall", "resolve_notifies")
	w.deploy(teamCheck(`"shop"`) + routeBlock("shop", "throttle_seconds = 600"))
	w.drill("-yes", "shop").Succeeds("withheld all-clear", "throttle_seconds")
	w.wasSent(onCallPage, onCallPage)

	w.deploy(teamCheck(`"shop"`) + routeBlock("shop", "throttle_seconds = 600", `dedupe_key_template = "{{ alert.metadata.team }}"`))
	w.drill("-yes", "shop").Fails("could swallow a real one")
	nothingWasWritten(t, w.server)
	w.deploy(teamCheck(`"shop"`, "alert_policy = { open_on_statuses = [] }") + routeBlock("shop"))
	w.drill("-yes", "shop").Fails("keeps no enabled alert rule")
	nothingWasWritten(t, w.server)
}

// interruptDrill signals a drill once its alert is open, while the page is being retried.
func (w liveWorkspace) interruptDrill(signal syscall.Signal, meanwhile func()) {
	w.t.Helper()
	channel := w.id(emulator.Channels, "shop-oncall")
	w.server.Edit(emulator.Channels, channel, object{"stalls": true})
	command := w.Command(clitest.Binary(), "drill", "-yes", "-timeout", "3s", "shop")
	stdout, err := command.StdoutPipe()
	if err = cmp.Or(err, command.Start()); err != nil {
		w.t.Fatal(err)
	}
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if strings.HasSuffix(lines.Text(), " alert") {
			meanwhile()
			_ = command.Process.Signal(signal)
		}
	}
	if err := command.Wait(); signal != syscall.SIGKILL && command.ProcessState.ExitCode() != 1 {
		w.t.Errorf("after %s the drill ended with %v", signal, err)
	}
	w.server.Edit(emulator.Channels, channel, object{"stalls": false})
}

func TestAnInterruptedDrillLeavesNoAlertOpen(t *testing.T) {
	t.Parallel()
	w := newDrillWorkspace(t)
	resolvedBy := func(want string) {
		t.Helper()
		w.isClean()
		if alerts := w.server.Alerts(); alerts[len(alerts)-1]["resolved_by"] != want {
			t.Errorf("the alert was not resolved by %s: %v", want, alerts[len(alerts)-1])
		}
	}
	w.interruptDrill(syscall.SIGINT, func() {})
	resolvedBy("system")

	w.interruptDrill(syscall.SIGTERM, func() { w.server.Configure(func(b *emulator.Behavior) { b.ChecksNotRun = true }) })
	resolvedBy("terraform-provider-serviceradar")
	w.server.Configure(func(b *emulator.Behavior) { b.ChecksNotRun = false })

	w.interruptDrill(syscall.SIGKILL, func() {})
	w.Exec(clitest.Binary(), "audit", "-state", "terraform.tfstate").Exits(3, "drill_left")
	adopter := clitest.NewWorkspace(t, w.server)
	adopter.Exec(clitest.Binary(), "export", "-out", ".").Succeeds("a fire drill has left it", "declarative_checks: 1", "alert_rules: 0")
	w.drill("-yes", "shop").Succeeds("It first clears what an earlier drill has left")
	resolvedBy("system")
}
