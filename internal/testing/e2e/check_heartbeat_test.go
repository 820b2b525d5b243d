package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

const watchesShop = "check = " + shopCheck + ".slug"

func heartbeatBlock(label, arguments string, lines ...string) string {
	return checkBlock(label, append([]string{"heartbeat = { " + arguments + " }"}, lines...)...)
}

func TestADeadAgentPages(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	w.server.AddRoute("everything", nil, w.server.AddChannel("on-call"))
	target := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(target.Close)
	w.deploy(checkBlock("shop", fmt.Sprintf(`http = { url = %q, agent_id = "edge-1" }`, target.URL)) +
		checkBlock("other", fmt.Sprintf(`http = { url = %q, agent_id = "edge-2" }`, target.URL)) +
		heartbeatBlock("edge", watchesShop, `runbook_url = "https://wiki.example.com/{summary}?a=b\n"`) +
		`output "stale" { value = provider::serviceradar::verdict(serviceradar_declarative_check.edge, { rows = 1 }).status }`)
	w.Settled()
	w.Run("output", "stale").Succeeds("down")
	w.server.RunChecks()
	w.Exec(clitest.Binary(), "audit").Succeeds(`No heartbeat watches agent "edge-2"`).Withoutf("watches agent %q", "edge-1")

	runAfter := func(wait time.Duration, pages int) {
		t.Helper()
		w.server.Advance(wait)
		w.server.RunChecks()
		w.hasPaged("on-call", pages)
	}
	w.server.KillAgent("edge-1")
	runAfter(14*time.Minute, 0)
	runAfter(2*time.Minute, 1)
	if page := w.server.Messages()[0].Description; !strings.HasPrefix(page, "The heartbeat of check shop is down.") ||
		!strings.HasSuffix(page, " Runbook: https://wiki.example.com/%7Bsummary%7D?a=b") {
		t.Errorf("the page says %q", page)
	}
	w.server.ReviveAgent("edge-1")
	runAfter(time.Minute, 1)
	runAfter(time.Minute, 1)
	if messages := w.server.Messages(); len(messages) != 2 || !messages[1].AllClear {
		t.Errorf("want a page and its all-clear, got %v", messages)
	}
}

func TestAHeartbeatIsAdoptedAndRepaired(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	w.deploy(shopWith("", `runbook_url = "https://wiki.example.com/shop"`) +
		heartbeatBlock("usual", watchesShop) + heartbeatBlock("odd", watchesShop+", max_age_seconds = 1000"))
	w.server.ResetRequests()
	file := exportAndAdopt(t, w.server, 3).Read("declarative_checks.tf")
	for text, want := range map[string]int{"heartbeat =": 2, "max_age_seconds": 1, "= 1020": 1, "wiki.example.com/shop": 1, "nodes": 0, "manage_alert_rules": 0} {
		if got := strings.Count(file, text); got != want {
			t.Errorf("%q is there %d times, want %d:\n%s", text, got, want, file)
		}
	}

	editJSON(w.server, emulator.Checks, "usual", "nodes", "last_15m", "last_60m", "15 min", "60 min")
	editJSON(w.server, emulator.Checks, "odd", "nodes", "state:enabled", "state:draft")
	w.Apply().Succeeds("max_age_seconds = 3600", "differs in probe", "2 changed")
	w.Settled()
}

func TestAPlanJudgesHeartbeats(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	w.server.AddRoute("everything", nil, w.server.AddChannel("on-call"))
	w.server.SeedChecks()
	w.Configure(heartbeatBlock("self", `check = "self"`))
	w.Run("plan").Fails("The heartbeat watches itself")
	w.Configure(heartbeatBlock("wide", `check = "shop state:draft"`))
	w.Run("validate").Fails("lower-case letters")

	// Without a reference, a heartbeat may be planned before its check.
	const byName = `check = "shop"`
	w.Configure(shopWith("", `state = "disabled"`) + heartbeatBlock("edge", byName) + heartbeatBlock("pack", fmt.Sprintf("check = %q", emulator.PackCheck)))
	w.Apply().Succeeds("3 added").Without("does not exist", "cannot keep", "can trip")

	w.Configure(shopWith("", "schedule = { interval_seconds = 900 }") + heartbeatBlock("edge", byName) + heartbeatBlock("typo", `check = "shpo"`))
	w.Apply().Succeeds(`Resuming check "shop" can trip`, `Check "shop" cannot keep`, "max_age_seconds = 1890", `check "shpo" does not exist`)
	w.Exec(clitest.Binary(), "audit").Exits(3, "blind_heartbeat")

	w.Configure(heartbeatBlock("edge", byName))
	w.Run("plan").Succeeds(`check "shop" does not exist`).Without("can trip")
}
