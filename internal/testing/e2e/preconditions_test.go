package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestSavedPlanOutlivesTheServersOwnWrites(t *testing.T) {
	t.Parallel()
	compressing := func(tag string) string { return "W/" + strings.TrimSuffix(tag, `"`) + `-gzip"` }
	for name, behavior := range map[string]emulator.Behavior{
		"a newer server behind a compressing proxy": {
			ETag: compressing, Newer: true,
			ExtraFields: emulator.Object{"tenant": emulator.Object{"tier": 2}, "rotation_state": "escrowed", "credential_kind": "passkey"},
		},
		"opaque tags behind a compressing proxy": {ETag: compressing, OpaqueTags: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newLiveWorkspace(t, emulator.Options{SkipContractCheck: behavior.Newer})
			w.server.Configure(func(b *emulator.Behavior) { *b = behavior })
			w.Env["SERVICERADAR_DISABLE_BEFORE_DESTROY"] = "true"
			w.deploy(clitest.Environment() + clitest.Rule("old", "enabled = false") + clitest.Controller("old") + clitest.Repository("old"))

			w.Configure(clitest.Environment(`description = "reviewed"`))
			w.Run("plan", "-out=tfplan").Succeeds("0 to add, 4 to change, 3 to destroy")
			health, outcome := "ok", "success"
			if behavior.Newer {
				health, outcome = "hibernating", "inconclusive"
			}
			for _, name := range []string{"test", "old"} {
				controller := w.id(emulator.Controllers, name)
				w.server.Probe(controller, health)
				w.server.Sync(w.id(emulator.Repositories, name), "ok")
				w.server.TestRule(w.id(emulator.Rules, name), outcome)
				// The next probe comes between the provider's read and its second attempt.
				w.server.Inject(emulator.Fault{Method: http.MethodGet, Path: controller, Effect: emulator.After(func() { w.server.Probe(controller, health) })})
			}
			w.Apply("tfplan").Succeeds()

			for _, request := range clitest.Writes(w.server) {
				if tag := request.Header.Get("If-Match"); !strings.HasPrefix(tag, `"`) || strings.Contains(tag, "gzip") {
					t.Errorf("%s %s has If-Match %q, want the server's own tag", request.Method, request.Path, tag)
				}
			}
			landedWrites(t, w.server, map[string]int{"PATCH": 4, "disable": 1, "DELETE": 3})
			clitest.Has(t, w.object(emulator.Controllers, "test"), emulator.Object{"description": "reviewed", "status": health})
			w.holds(clitest.SecretAddress, clitest.RuleAddress, clitest.ControllerAddress, clitest.RepositoryAddress)
			w.Settled()
		})
	}
}

func TestPersonsEditFailsASavedPlan(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.Env["SERVICERADAR_DISABLE_BEFORE_DESTROY"] = "true"
	updated := func(lines ...string) string {
		return clitest.Secret("test") + clitest.Secret("rotated", lines...) + clitest.Rule("test", lines...) +
			clitest.Controller("test", lines...) + clitest.Repository("test", lines...)
	}
	w.deploy(updated() + clitest.Secret("edited") + clitest.Secret("old") + clitest.Rule("old") + clitest.Controller("old") + clitest.Repository("old"))
	w.Configure(updated(`description = "reviewed"`) + clitest.Secret("edited", `values_wo = { api_token = "ours" }`, "values_version = 2"))
	w.Run("plan", "-out=tfplan").Succeeds("5 to change, 4 to destroy")

	edit := func(collection emulator.Collection, name string, changes emulator.Object) {
		w.server.Edit(collection, w.id(collection, name), changes)
	}
	edit(emulator.Rules, "test", emulator.Object{"priority": 7, "scope_value": "edge-2"})
	edit(emulator.Controllers, "test", emulator.Object{"description": "theirs"})
	edit(emulator.Repositories, "test", emulator.Object{"git_ref": "hotfix"})
	edit(emulator.Secrets, "edited", emulator.Object{"description": "theirs"})
	edit(emulator.Rules, "old", emulator.Object{"purpose": "console_access"})
	edit(emulator.Controllers, "old", emulator.Object{"enabled": false})
	edit(emulator.Repositories, "old", emulator.Object{"sync_interval_seconds": 90})
	for _, name := range []string{"rotated", "old"} {
		w.server.Rotate(w.id(emulator.Secrets, name), map[string]string{"api_token": "theirs"})
	}
	// A person's switching off must not pass for the provider's own, whose request is lost here.
	w.server.Inject(emulator.Fault{Path: "/disable", Times: 2, Effect: emulator.Drop()})

	w.keepsState(func() {
		result := w.Apply("tfplan").Fails("Their change was not overwritten")
		for subject, fields := range map[string]string{
			`credential rule "test"`: "priority, scope_value", `controller "test"`: "description", `repository "test"`: "git_ref",
			`credential rule "old"`: "purpose", `controller "old"`: "enabled", `repository "old"`: "sync_interval_seconds",
			`secret "edited"`: "description", `secret "rotated"`: "last_rotated_at. That means that its material was rotated", `secret "old"`: "last_rotated_at",
		} {
			_, rest, _ := strings.Cut(result.Output, "Someone changed "+subject+" after the plan")
			if detail, _, _ := strings.Cut(rest, "Error:"); !clitest.Phrases("what the plan saw in " + fields + ".").MatchString(detail) {
				t.Errorf("no error about %s names %s:\n%s", subject, fields, result.Output)
			}
		}
	})
	landedWrites(t, w.server, nil)
}

func TestEditAfterALostAnswerIsKeptAndVouchedForByNoTag(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.deploy(clitest.Repository("test") + clitest.Repository("restless"))
	id, restless := w.id(emulator.Repositories, "test"), w.id(emulator.Repositories, "restless")
	w.server.Inject(emulator.Fault{Method: http.MethodPatch, Path: id, Effect: emulator.LoseAnswer()})
	w.server.Inject(emulator.Fault{Method: http.MethodPatch, Path: id, Effect: emulator.Before(func() {
		w.server.Edit(emulator.Repositories, id, emulator.Object{"git_ref": "hotfix"})
	})})
	w.server.Inject(emulator.Fault{Method: http.MethodPatch, Path: restless, Times: -1, Effect: emulator.Before(func() { w.server.Sync(restless, "ok") })})
	w.Configure(clitest.Repository("test", `description = "ours"`) + clitest.Repository("restless", `description = "ours"`))
	w.Apply().Fails(`Cannot update repository "restless"`, "refused 8 versions in a row").Without("Someone changed")
	clitest.Has(t, w.recorded()[clitest.RepositoryAddress], emulator.Object{"description": "ours", "git_ref": "main"})
	landedWrites(t, w.server, map[string]int{"PATCH": 1})

	w.Configure(clitest.Repository("test", `description = "ours"`, `git_ref = "release"`) + clitest.Repository("restless"))
	w.Apply("-refresh=false").Fails(`Someone changed repository "test"`, "git_ref")
	clitest.Has(t, w.object(emulator.Repositories, "test"), emulator.Object{"description": "ours", "git_ref": "hotfix"})
}
