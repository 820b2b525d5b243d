package idempotency_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/idempotency"
)

func keyed() *idempotency.Keyed {
	return &idempotency.Keyed{Base: idempotency.Base{Families: families.All}}
}

func posts(server *emulator.Server) int { return len(clitest.Writes(server)) }

// explained is the diagnostic of a create that must fail.
func explained(t *testing.T, strategy idempotency.Strategy, c *lifecycle.Change) diag.Diagnostic {
	t.Helper()
	c.Overlays = []lifecycle.Overlay{strategy}
	object, err := create(t, strategy, c)
	if object != nil {
		t.Fatalf("created %v", object)
	}
	c.Report(t.Context(), "create", c.Planned, err)
	return c.Diags.Errors()[0]
}

func TestATakenNameGivesItsHolderWhateverTheServerAnswers(t *testing.T) {
	for _, plain := range []bool{false, true} {
		b := overlaytest.New(t, families.AnsibleRepository)
		b.Server.Configure(func(behavior *emulator.Behavior) { behavior.PlainClashes = plain })
		holder := b.Insert(emulator.Object{"name": "a", "git_url": "https://git.example.com/other.git"})
		detail := explained(t, keyed(), b.Change(nil, repository())).Detail()
		if !strings.Contains(detail, fmt.Sprintf("id = %q", holder.Text(family.ID))) || strings.Contains(detail, "Apply again") || posts(b.Server) > 3 {
			t.Errorf("plain %v: after %d requests: %s", plain, posts(b.Server), detail)
		}
	}
}

func TestAnUnknownSecretIsReportedOnItsAttribute(t *testing.T) {
	for _, plain := range []bool{false, true} {
		b := overlaytest.New(t, families.AnsibleController)
		b.Server.Configure(func(behavior *emulator.Behavior) { behavior.PlainClashes = plain })
		planned := overlaytest.Text("name", "a", "base_url", "https://awx.example.com", "agent_id", "edge-1", "sync_credential_secret_id", key)
		got, onAttribute := explained(t, keyed(), b.Change(nil, planned)).(diag.DiagnosticWithPath)
		if !onAttribute || got.Path().String() != "sync_credential_secret_id" || strings.Contains(got.Detail(), "Apply again") || posts(b.Server) > 3 {
			t.Errorf("plain %v: after %d requests: %v", plain, posts(b.Server), got)
		}
	}
}

func TestAPassingUnavailableIsRetried(t *testing.T) {
	unavailable := emulator.Respond(http.StatusServiceUnavailable, "application/json", `{"error":"idempotency_unavailable"}`)
	for _, lostFirst := range []bool{false, true} {
		b := overlaytest.New(t, families.AnsibleRepository)
		if lostFirst {
			b.Server.Inject(emulator.Fault{Method: http.MethodPost, Effect: emulator.LoseAnswer()})
		}
		b.Server.Inject(emulator.Fault{Method: http.MethodPost, Times: 4, Effect: unavailable})
		if _, err := create(t, keyed(), b.Change(nil, repository())); err != nil || len(b.Server.Objects(emulator.Repositories)) != 1 {
			t.Errorf("lost first %v: %v", lostFirst, err)
		}
	}
}

func TestASpentKeyHasASuccessorWhateverTheServerAnswers(t *testing.T) {
	for _, invalid := range []bool{false, true} {
		b := overlaytest.New(t, families.AnsibleRepository)
		b.Server.Configure(func(behavior *emulator.Behavior) { behavior.AbsentIsInvalid = invalid })
		for range 3 {
			object, err := create(t, keyed(), b.Change(nil, repository()))
			if err != nil {
				t.Fatalf("422 %v: %v", invalid, err)
			}
			b.Server.Remove(emulator.Repositories, object.Text(family.ID))
		}
	}
}

func TestEndlessConflictsEnd(t *testing.T) {
	for configured, want := range map[string]int{key: 51, "": 1} {
		b := overlaytest.New(t, families.AnsibleRepository)
		b.Server.Inject(emulator.Fault{Times: -1, Effect: emulator.Respond(http.StatusConflict, "application/json", `{"error":"idempotency_conflict"}`)})
		detail := explained(t, keyed(), b.Change(nil, records.Merged(repository(), overlaytest.Text(idempotency.KeyArgument, configured)))).Detail()
		if posts(b.Server) != want || !strings.Contains(detail, "rewrites Idempotency-Key") {
			t.Errorf("%d requests, want %d: %s", posts(b.Server), want, detail)
		}
	}
}

func TestADisabledAssignmentIsNeverSentAgainOnAGuess(t *testing.T) {
	gateway := emulator.Respond(http.StatusBadGateway, "text/html", "<h1>Bad Gateway</h1>")
	for looks, lands := range map[int]bool{1: true, 5: true, 100: false} {
		for _, fault := range []emulator.Effect{gateway, emulator.Drop()} {
			b := overlaytest.New(t, families.PluginAssignment)
			b.Parts.Normalizer = hooks.New()[families.PluginAssignment].(lifecycle.Normalizer)
			packages := b.Server.Objects(emulator.PluginPackages)
			approved := packages[slices.IndexFunc(packages, func(p emulator.Object) bool { return p.Text("status") == "approved" })]
			planned := overlaytest.Text("agent_uid", "edge-1", "plugin_package_id", approved.Text("id"), "params", `{"url":"https://a.example.com"}`)
			for _, a := range families.PluginAssignment.Attributes {
				if !planned.Has(a.Name) && a.Default != nil {
					planned[a.Name] = a.Default
				}
			}
			planned["enabled"] = types.BoolValue(false)
			b.Server.Inject(emulator.Fault{Method: http.MethodPost, Effect: b.Server.LandLate(looks, fault)})
			object, err := create(t, &idempotency.Unkeyed{}, b.Change(nil, planned))
			if made := len(b.Server.Objects(emulator.PluginAssignments)); posts(b.Server) != 1 || (object != nil) != lands || (made == 1) != lands {
				t.Errorf("landing after %d looks: %d requests made %d objects, and gave %v, %v", looks, posts(b.Server), made, object, err)
			}
		}
	}
}
