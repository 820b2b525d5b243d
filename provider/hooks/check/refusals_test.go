package check_test

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/check"
)

func storedCheck(t *testing.T, b *overlaytest.Bench) family.Record {
	t.Helper()
	b.Server.Insert(clitest.Collection(b.Parts.Family), emulator.Object{
		"slug": "shop", "name": "Shop", "state": "enabled",
		"nodes": json.RawMessage(`[{"id":"p","kind":"tcp_connect","config":{"host":"192.0.2.7","port":22,"agent_id":"egde-1"}},
			{"id":"t","kind":"threshold_assert","config":{"fail_closed_field":"probe_failed"}},{"id":"o","kind":"alert_output"}]`),
		"edges": json.RawMessage(`[{"id":"a","source":"p","target":"t"},{"id":"b","source":"t","target":"o"}]`),
	})
	object, err := b.Parts.Store.Get(t.Context(), b.Parts.Family, overlaytest.Text("slug", "shop"))
	if err != nil {
		t.Fatal(err)
	}
	return object
}

func TestTheRunnerIsListedOnceARun(t *testing.T) {
	for _, mayList := range []bool{true, false} {
		b := overlaytest.New(t, families.DeclarativeCheck)
		planned, want := storedCheck(t, b), []string{"not enrolled", "runner is not approved"}
		b.Server.Insert(emulator.PluginPackages, emulator.Object{"plugin_id": emulator.RunnerPlugin, "version": "1.0.0", "status": "staged"})
		if !mayList {
			b.Server.Intercept(func(*http.Request) emulator.Effect {
				return emulator.Respond(http.StatusForbidden, "application/json", `{"error":"forbidden"}`)
			})
			want = nil
		}
		b.Server.ResetRequests()
		for range 3 {
			c := b.Change(nil, planned)
			check.Refusals{}.Review(t.Context(), c)
			overlaytest.Says(t, c, want...)
		}
		if requests := b.Server.Requests(); len(requests) != 2 {
			t.Errorf("got %v, want one listing of agents and one of packages", requests)
		}
	}
}
