package check_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/check"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

func storedCheck(t *testing.T, b *overlaytest.Bench, window int) family.Record {
	t.Helper()
	b.Server.Insert(clitest.Collection(b.Parts.Family), emulator.Object{
		"slug": "shop", "name": "Shop", "state": "enabled", "alert_policy": emulator.Object{"window_seconds": window},
		"nodes": json.RawMessage(`[{"id":"p","kind":"tcp_connect","config":{"host":"h","port":22,"agent_id":"egde-1"}},
			{"id":"t","kind":"threshold_assert","config":{"fail_closed_field":"probe_failed"}},{"id":"o","kind":"alert_output"}]`),
		"edges": json.RawMessage(`[{"id":"a","source":"p","target":"t"},{"id":"b","source":"t","target":"o"}]`),
	})
	object, err := b.Parts.Store.Get(t.Context(), b.Parts.Family, overlaytest.Text("slug", "shop"))
	if err != nil {
		t.Fatal(err)
	}
	return object
}

func TestWhatACheckHoldsIsNeverRefused(t *testing.T) {
	b := overlaytest.New(t, families.DeclarativeCheck)
	b.Server.ApproveRunner()
	faulty := storedCheck(t, b, 90)
	sound := maps.Clone(faulty)
	sound["alert_policy"] = families.DeclarativeCheck.Attribute("alert_policy").Default
	review := func(c *lifecycle.Change, phrases ...string) {
		t.Helper()
		check.Findings{}.Review(t.Context(), c)
		if overlaytest.Says(t, c, phrases...); c.Diags.HasError() {
			t.Errorf("got %v, want no error", *c.Diags)
		}
	}
	update := func(prior, planned family.Record) *lifecycle.Change {
		c := b.Change(prior, planned)
		c.Changed = []string{"name"}
		return c
	}
	review(b.Change(nil, faulty), "multiple of 60", "not enrolled")
	review(update(sound, faulty), "multiple of 60")
	review(update(faulty, faulty), "multiple of 60")
	review(b.Change(faulty, faulty))
	review(b.Change(faulty, nil))

	replacement := b.Change(nil, faulty)
	replacement.Replacement = &lifecycle.Replacement{Prior: faulty}
	review(replacement, "multiple of 60", "not enrolled")
}

func TestTheRunnerIsListedOnceARun(t *testing.T) {
	for _, mayList := range []bool{true, false} {
		b := overlaytest.New(t, families.DeclarativeCheck)
		planned, want := storedCheck(t, b, 300), []string{"not enrolled", "runner is not approved"}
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
			check.Findings{}.Review(t.Context(), c)
			overlaytest.Says(t, c, want...)
		}
		if requests := b.Server.Requests(); len(requests) != 2 {
			t.Errorf("got %v, want one listing of agents and one of packages", requests)
		}
	}
}
