package e2e

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestRulesOfAFailedCreateAreTakenOverByAnotherConfiguration(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	w.Configure(shopWith("warn_latency_ms = 800"))
	w.server.Inject(emulator.Fault{Method: http.MethodPost, Path: "declarative-checks", Effect: badRequest})
	w.server.Inject(emulator.Fault{Method: http.MethodDelete, Path: rulesPath, Effect: badRequest})
	w.Apply().Fails("Cannot create check")
	w.hasRules(downRule, degradedRule)

	w.deploy(shopWith(""))
	w.hasRules(downRule)
}

func TestARuleWhoseCreateWasNeverConfirmedGoesWithItsCheck(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	w.deploy(shopWith(""))
	w.Configure(shopWith("warn_latency_ms = 800"))
	w.afterLostAnswer(http.MethodPost, rulesPath, func() {
		w.server.Inject(emulator.Fault{Method: http.MethodGet, Path: rulesPath, Times: -1, Effect: badRequest})
	})
	w.Apply().Fails("Cannot create alert rule")
	w.server.ClearFaults()
	w.hasRules(downRule, degradedRule)

	w.Apply("-destroy", "-refresh=false").Fails(`its alert rule "` + degradedRule + `"`)
	w.Apply("-destroy").Succeeds("1 destroyed")
	w.hasRules()
}

func TestAnEditOfARuleDuringAnApplyStandsUntilAPlanShowsIt(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	w.deploy(shopWith(""))
	id := w.id(emulator.AlertRules, downRule)
	w.Configure(shopWith("", `alert_labels = { team = "shop" }`, `description = "New"`))
	w.afterLostAnswer(http.MethodPatch, rulesPath, func() { w.server.Edit(emulator.AlertRules, id, object{"priority": 9}) })
	w.Apply().Succeeds("1 changed")
	clitest.Has(t, w.object(emulator.AlertRules, downRule), object{"priority": 9})

	w.Configure(shopWith("", `alert_labels = { team = "web" }`, `description = "New"`))
	w.Apply("-refresh=false").Fails("Someone changed", downRule)
	w.Apply().Succeeds("priority is 9", "1 changed")
}

func TestRulesThatOutliveAnUnconfirmedDestroyAreDeletedOnceSeen(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	w.deploy(shopWith("warn_latency_ms = 800"))
	w.afterLostAnswer(http.MethodDelete, "declarative-checks", func() {
		w.server.Inject(emulator.Fault{Path: "declarative-checks", Times: -1, Effect: badRequest})
	})
	w.Apply("-destroy").Fails("Cannot destroy check")
	w.server.ClearFaults()
	w.server.Edit(emulator.AlertRules, w.id(emulator.AlertRules, degradedRule), object{"priority": 9})

	w.Apply("-destroy", "-refresh=false").Fails(`its alert rule "` + degradedRule + `"`)
	w.Apply("-destroy").Succeeds("has outlived the check", "1 destroyed")
	w.hasRules()
}

var badRequest = emulator.Respond(http.StatusBadRequest, "application/json", `{"error":"invalid_request"}`)

// afterLostAnswer lets the next such write land, runs then, and drops the connection.
func (w liveWorkspace) afterLostAnswer(method, path string, then func()) {
	w.server.Inject(emulator.Fault{Method: method, Path: path, Effect: func(out http.ResponseWriter, in *http.Request, next http.Handler) {
		next.ServeHTTP(httptest.NewRecorder(), in)
		then()
		emulator.Drop()(out, in, next)
	}})
}
