package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestTakenNamesAndUnknownSecretsAreNamed(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	profile := func(label, name string) string {
		return clitest.Block("role_profile", label, fmt.Sprintf("name = %q", name), `permissions = ["devices.view"]`)
	}
	w.deploy(profile("renamed", "mine"))
	secret := w.server.Insert(emulator.Secrets, emulator.Object{"name": "test", "provider": "awx", "auth_method": "bearer_token"})
	taken := w.server.Insert(emulator.RoleProfiles, emulator.Object{"name": "taken", "permissions": []string{}})
	const nowhere = "3f2b8c1e-5a47-4d09-9c36-7e1f0a8b2d54"
	w.Configure(clitest.Secret("test") + profile("renamed", "theirs") + profile("new", "taken") + clitest.Rule("test", fmt.Sprintf("secret_id = %q", nowhere)))
	w.Run("plan", "-out=tfplan").Succeeds()
	// The name is taken after every plan, the apply's own included.
	const theirs = "7c1d2a90-4e5b-4f36-8a07-b3c9d1e2f405"
	w.server.Inject(emulator.Fault{Method: http.MethodGet, Path: string(emulator.RoleProfiles) + "/" + w.id(emulator.RoleProfiles, "mine"), Effect: emulator.Before(func() {
		w.server.Insert(emulator.RoleProfiles, emulator.Object{"id": theirs, "name": "theirs", "permissions": []string{}})
	})})
	w.Apply("tfplan").Fails(fmt.Sprintf("id = %q", secret), fmt.Sprintf("id = %q", taken), `Cannot update role profile "theirs"`, theirs, "swapping names",
		"no secret with the ID "+nowhere+", which secret_id names").Without("Apply again", "may have carried it out", "create_before_destroy")
	landedWrites(t, w.server, nil)
}

func TestABuildThatAnswers422ForWhatIsGone(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.Env["SERVICERADAR_DISABLE_BEFORE_DESTROY"] = "true"
	w.server.Configure(func(b *emulator.Behavior) { b.AbsentIsInvalid = true })
	w.deploy(clitest.Environment(fixedKey))
	for _, collection := range []emulator.Collection{emulator.Rules, emulator.Controllers, emulator.Repositories, emulator.Secrets} {
		w.server.Remove(collection, w.id(collection, "test"))
	}
	w.Apply().Succeeds("4 added, 0 changed, 0 destroyed")

	w.server.Edit(emulator.Controllers, w.id(emulator.Controllers, "test"), emulator.Object{emulator.PastRuns: true})
	w.server.Remove(emulator.Repositories, w.id(emulator.Repositories, "test"))
	w.Apply("-destroy", "-refresh=false").Fails("past runs", "from = serviceradar_ansible_controller.test").Without("may have carried it out")
	w.holds(clitest.ControllerAddress, clitest.SecretAddress)
	clitest.Has(t, w.object(emulator.Controllers, "test"), emulator.Object{"enabled": true})
}

func TestRenamingAForEachKeyWithoutMovedLosesNothing(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	config := func(key string) string {
		each := fmt.Sprintf("for_each = toset([%q])", key)
		return clitest.Repository("test", each) + unversionedBlocks(w.server, "test", each)
	}
	w.deploy(config("old"))
	// Slow deletes make every create meet the object that it is to take the place of.
	w.server.Intercept(func(r *http.Request) emulator.Effect {
		if r.Method != http.MethodDelete {
			return nil
		}
		return emulator.Before(func() { time.Sleep(1200 * time.Millisecond) })
	})
	w.Configure(config("new"))
	w.Apply().Succeeds("5 added, 0 changed, 5 destroyed")
	landedWrites(t, w.server, map[string]int{"POST": 5, "DELETE": 5})
}

func TestMessagesSayOnlyWhatApplies(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.deploy(clitest.Secret("test") + clitest.Rule("test"))
	result := w.Run("plan", "-destroy").Fails("Cannot destroy enabled").Without("terraform untaint")
	if said := strings.Contains(result.Output, "Terraform 1.11 plans"); said != strings.Contains(w.Run("version").Stdout, "v1.11.") {
		t.Errorf("the advice for 1.11 is given: %v\n%s", said, result.Output)
	}
	w.Configure(clitest.Secret("test") + clitest.Rule("test") + clitest.Repository("test"))
	w.server.Inject(emulator.Fault{Path: string(emulator.Repositories), Effect: emulator.Respond(http.StatusForbidden, "application/json", `{"errors":{"detail":"Forbidden"}}`)})
	w.Run("import", clitest.RepositoryAddress, "3f2b8c1e-5a47-4d09-9c36-7e1f0a8b2d54").Fails("Cannot import repository").Without("It stays in state")
}

func TestImportingWhatStateHoldsIsPointedOut(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.deploy(clitest.Repository("test"))
	w.Settled().Without("Two resources hold")
	w.Configure(clitest.Repository("test") + strings.Replace(clitest.Repository("test"), `"test" {`, `"again" {`, 1) +
		fmt.Sprintf("import {\nto = serviceradar_ansible_repository.again\nid = %q\n}\n", w.id(emulator.Repositories, "test")))
	w.Run("plan").Succeeds(`Two resources hold repository "test"`, "Delete the new import block")
}
