package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// unversionedBlocks is one object of each family that has no ETag and no idempotency key. The label "test" is
// assigned to one agent, and any other to a second.
func unversionedBlocks(server *emulator.Server, label string, lines ...string) string {
	packages := server.Objects(emulator.PluginPackages)
	approved := packages[slices.IndexFunc(packages, func(p emulator.Object) bool { return p.Text("status") == "approved" })]
	agent := "edge-2"
	if label == "test" {
		agent = "edge-1"
	}
	block := func(familyName string, own ...string) string {
		return clitest.Block(familyName, label, append(own, lines...)...)
	}
	name := fmt.Sprintf("name = %q", label)
	return clitest.AlertRule(label, lines...) + clitest.EventRule(label, lines...) + block("role_profile", name, `permissions = ["devices.view"]`) +
		block("plugin_assignment", fmt.Sprintf("agent_uid = %q", agent), fmt.Sprintf("plugin_package_id = %q", approved.Text("id")),
			`params = jsonencode({ url = "https://probe.example.com" })`)
}

// unversionedUpdate changes one field of each object labelled "test".
func unversionedUpdate(server *emulator.Server) string {
	config := unversionedBlocks(server, "test")
	for familyName, line := range map[string]string{
		"alert_rule": "threshold = 9", "event_rule": "priority = 9", "role_profile": `description = "ours"`, "plugin_assignment": "timeout_seconds = 9",
	} {
		header := fmt.Sprintf("\"serviceradar_%s\" \"test\" {\n", familyName)
		config = strings.Replace(config, header, header+line+"\n", 1)
	}
	return config
}

func TestUnversionedWritesSurviveLostAnswers(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	seen := map[string]bool{}
	server.Intercept(func(r *http.Request) emulator.Effect {
		write := r.Method + " " + r.URL.Path
		body, _ := io.ReadAll(r.Body)
		if r.Method == http.MethodPatch && (strings.Contains(string(body), `"name"`) || strings.Contains(string(body), `"enabled"`)) {
			t.Errorf("%s sends what has not changed: %s", write, body)
		}
		if r.Method == http.MethodGet {
			return nil
		}
		if seen[write] {
			t.Errorf("%s was repeated, though it had landed", write)
		}
		seen[write] = true
		if strings.Contains(write, string(emulator.EventRules)) {
			return emulator.RespondAfterHandling(http.StatusInternalServerError)
		}
		return emulator.LoseAnswer()
	})
	clitest.Steps(t, server,
		resource.TestStep{Config: unversionedBlocks(server, "test")},
		resource.TestStep{
			Config: unversionedUpdate(server),
			Check:  clitest.OnServer(server, emulator.AlertRules, "serviceradar_alert_rule.test", emulator.Object{"threshold": 9}),
		},
	)
	landedWrites(t, server, map[string]int{"POST": 4, "PATCH": 4, "DELETE": 4})
}

func TestUnversionedWritesStopAtAPersonsEdit(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.deploy(unversionedBlocks(w.server, "test") + unversionedBlocks(w.server, "old"))
	w.Configure(unversionedUpdate(w.server))
	w.Run("plan", "-out=tfplan").Succeeds("4 to change, 4 to destroy", `This plan deletes role profile "old"`)

	for collection, edit := range map[emulator.Collection]emulator.Object{
		emulator.EventRules: {"enabled": false}, emulator.RoleProfiles: {"permissions": []string{"devices.update"}}, emulator.PluginAssignments: {"interval_seconds": 5},
	} {
		for _, object := range w.server.Objects(collection) {
			if object["system"] != true {
				w.server.Edit(collection, object.Text("id"), edit)
			}
		}
	}
	// The alert rules are edited later: after the provider's read, while the server keeps it waiting.
	for _, rule := range w.server.Objects(emulator.AlertRules) {
		id := rule.Text("id")
		w.server.Inject(emulator.Fault{Path: id, Skip: 1, Effect: func(out http.ResponseWriter, r *http.Request, next http.Handler) {
			w.server.Edit(emulator.AlertRules, id, emulator.Object{"threshold": 2})
			emulator.RetryAfter(http.StatusServiceUnavailable, 1)(out, r, next)
		}})
	}
	w.keepsState(func() {
		result := w.Apply("tfplan").Fails("saw in threshold.", "saw in enabled.", "saw in permissions.", "saw in interval_seconds.")
		if refusals := strings.Count(result.Output, "Error: Someone changed"); refusals != 8 {
			t.Errorf("%d refusals, want 8:\n%s", refusals, result.Output)
		}
	})
	landedWrites(t, w.server, nil)
}

func TestLostCreateTakesOnlyItsOwnObject(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.Env["SERVICERADAR_MAX_RETRIES"] = "2"
	creates := func(collection emulator.Collection, effect emulator.Effect) {
		w.server.Inject(emulator.Fault{Method: http.MethodPost, Path: string(collection), Effect: effect})
	}
	// Just what is sent, but there before.
	match := emulator.Object{"service_name": "lab"}
	w.server.Insert(emulator.EventRules, emulator.Object{"name": "test", "match": match})
	creates(emulator.EventRules, emulator.LoseAnswer())
	// New, but someone else's.
	creates(emulator.AlertRules, func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		w.server.Insert(emulator.AlertRules, emulator.Object{"name": "test", "signal": "event", "match": match, "group_by": []string{}, "threshold": 2})
		emulator.Drop()(out, r, next)
	})
	// Ours, though the first look for it uses up its retries.
	creates(emulator.RoleProfiles, func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		w.server.Inject(emulator.Fault{Path: string(emulator.RoleProfiles), Times: 3, Effect: emulator.RetryAfter(http.StatusServiceUnavailable, 0)})
		next.ServeHTTP(httptest.NewRecorder(), r)
		emulator.Drop()(out, r, next)
	})
	// Ours, though it lands only after the first look for it.
	creates(emulator.PluginAssignments, w.server.LandLate(1, emulator.Drop()))

	w.Configure(unversionedBlocks(w.server, "test"))
	w.Apply().Fails(`Cannot create event rule "test"`, "to = serviceradar_event_rule.test", "differs in threshold, so it was not taken", "to = serviceradar_alert_rule.test")
	w.holds("serviceradar_role_profile.test", "serviceradar_plugin_assignment.test")
	landedWrites(t, w.server, map[string]int{"POST": 2})
}

func TestUnversionedAbsence(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	config := clitest.Repository("test") + unversionedBlocks(w.server, "test")
	w.deploy(config)

	w.keepsState(func() {
		w.server.Configure(func(b *emulator.Behavior) {
			b.Missing = []emulator.Collection{emulator.AlertRules, emulator.EventRules, emulator.RoleProfiles, emulator.PluginAssignments}
		})
		w.Apply("-refresh-only").Fails("too old for serviceradar_alert_rule", "too old for serviceradar_event_rule",
			"too old for serviceradar_role_profile", "too old for serviceradar_plugin_assignment").Withoutf("Cannot read %s", "repository")
		w.server.Configure(func(b *emulator.Behavior) { b.Missing = nil })

		w.server.ExpireTokens()
		w.Apply("-refresh-only").Fails(`Cannot read alert rule "test"`, `Cannot read event rule "test"`, "wrong or expired")
		w.Apply("-destroy", "-refresh=false").Fails(`Cannot destroy alert rule "test"`, `Cannot destroy event rule "test"`)
	})

	// With client credentials, a token that expires in the midst of a run is replaced.
	delete(w.Env, "SERVICERADAR_API_TOKEN")
	w.Env["SERVICERADAR_CLIENT_ID"], w.Env["SERVICERADAR_CLIENT_SECRET"] = w.server.ClientID, w.server.ClientSecret
	w.server.Inject(emulator.Fault{Path: w.id(emulator.AlertRules, "test"), Effect: emulator.Before(w.server.ExpireTokens)})
	w.server.SeedRules()
	w.server.Remove(emulator.EventRules, w.id(emulator.EventRules, "test"))
	w.server.Remove(emulator.RoleProfiles, w.id(emulator.RoleProfiles, "test"))
	w.Apply().Succeeds("2 added, 0 changed, 0 destroyed")
	landedWrites(t, w.server, map[string]int{"POST": 2})

	// A role profile's 400 means absent to a delete, as its 422 did to the read.
	profile := w.id(emulator.RoleProfiles, "test")
	w.server.Inject(emulator.Fault{Method: http.MethodDelete, Path: profile, Effect: emulator.Before(func() { w.server.Remove(emulator.RoleProfiles, profile) })})
	w.Apply("-destroy").Succeeds("5 destroyed")
	w.holds()
}
