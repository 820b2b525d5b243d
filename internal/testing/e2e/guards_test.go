package e2e

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestEnabledObjectStopsADestroyAtPlanTime(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.deploy(clitest.Environment())
	remedies := []string{"apply enabled = false first", "disable_before_destroy = true", "SERVICERADAR_DISABLE_BEFORE_DESTROY"}
	w.keepsState(func() {
		w.Apply("-destroy").Fails(`Cannot destroy enabled credential rule "test"`, `Cannot destroy enabled controller "test"`).Fails(remedies...)
		w.Apply("-replace="+clitest.RuleAddress, "-replace="+clitest.RepositoryAddress).Fails(`Cannot replace enabled credential rule "test"`).Fails(remedies...)
	})
	nothingWasWritten(t, w.server)

	w.deploy(clitest.Secret("test") + clitest.Rule("test", "enabled = false") + clitest.Controller("test", "enabled = false") + clitest.Repository("test"))
	w.Apply("-destroy").Succeeds("4 destroyed")
	landedWrites(t, w.server, map[string]int{"DELETE": 4})
}

func TestRefusedDeleteSwitchesBackOn(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.Env["SERVICERADAR_DISABLE_BEFORE_DESTROY"] = "true"
	w.deploy(clitest.Secret("test") + clitest.Controller("held") + clitest.Controller("edited") + clitest.Controller("stuck") +
		clitest.Rule("held", `timeouts { delete = "3s" }`))
	edited, stuck := w.id(emulator.Controllers, "edited"), w.id(emulator.Controllers, "stuck")
	for _, id := range []string{w.id(emulator.Controllers, "held"), w.id(emulator.Rules, "held"), stuck} {
		w.server.Hold(id)
	}
	w.server.Inject(emulator.Fault{Method: http.MethodDelete, Path: edited, Effect: emulator.Before(func() {
		w.server.Edit(emulator.Controllers, edited, emulator.Object{"description": "theirs"})
	})})
	w.server.Inject(emulator.Fault{Path: stuck + "/enable", Effect: emulator.Respond(http.StatusForbidden, "application/json", `{"error":"forbidden"}`)})

	w.keepsState(func() {
		w.Apply("-destroy").Fails(`Cannot destroy controller "held"`, `Cannot destroy credential rule "held"`, "raise timeouts.delete",
			`Someone changed controller "edited"`, `Could not enable controller "stuck" again`)
	})
	landedWrites(t, w.server, map[string]int{"disable": 4, "enable": 3})
	clitest.Has(t, w.object(emulator.Rules, "held"), emulator.Object{"enabled": true})
	clitest.Has(t, w.object(emulator.Controllers, "held"), emulator.Object{"enabled": true})
	clitest.Has(t, w.object(emulator.Controllers, "edited"), emulator.Object{"enabled": true, "description": "theirs"})
}

func TestDeletionProtection(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.Env["SERVICERADAR_DISABLE_BEFORE_DESTROY"] = "true"
	const protected = "deletion_protection = true"
	everything := func(lines ...string) string {
		return clitest.Environment(lines...) + unversionedBlocks(w.server, "test", lines...)
	}
	w.deploy(everything(protected))
	refusesAll := func(verb string, result clitest.Result) {
		t.Helper()
		for _, noun := range []string{"credential rule", "controller", "repository", "alert rule", "event rule", "role profile", "plugin assignment"} {
			result.Fails("Cannot " + verb + " protected " + noun)
		}
	}

	w.keepsState(func() {
		var replacements []string
		for address := range w.recorded() {
			if address != clitest.SecretAddress { // its refusal would hide those of its dependents
				replacements = append(replacements, "-replace="+address)
			}
		}
		refusesAll("replace", w.Apply(replacements...))
		w.Apply("-destroy").Fails("Cannot destroy protected")
		w.Configure(clitest.Secret("test", protected))
		refusesAll("destroy", w.Apply())
		// Lifting the protection does not count in the plan that replaces.
		w.Configure(everything(protected))
		w.Write("lifted_override.tf", clitest.Block("network_credential_secret", "test", "deletion_protection = false", `credential_provider = "vulncheck"`, `auth_method = "api_token"`))
		w.Apply().Fails(`Cannot replace protected secret "test"`)
		w.Write("lifted_override.tf", "")
	})

	w.Run("taint", clitest.ControllerAddress).Succeeds()
	w.Apply().Fails(`Cannot destroy protected controller "test"`, "terraform untaint")
	nothingWasWritten(t, w.server)
	w.Run("untaint", clitest.ControllerAddress).Succeeds()
	w.deploy(everything())
	w.Apply("-destroy").Succeeds("8 destroyed")
	landedWrites(t, w.server, map[string]int{"disable": 2, "DELETE": 8})
}

func TestRuleWithAnExpiredCertificateCanBeSwitchedOffAndDestroyed(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	bundle := fmt.Sprintf("ca_bundle_pem = %q", clitest.Certificate(t, time.Hour))
	config := func(line string) string {
		return clitest.Secret("test") + clitest.Rule("test", bundle, line) + clitest.Rule("stays_on", bundle)
	}
	clitest.Steps(t, server,
		resource.TestStep{Config: config("enabled = true")},
		resource.TestStep{
			PreConfig: func() { server.Advance(2 * time.Hour) },
			Config:    config("priority = 5"), ExpectError: clitest.Phrases("the only changes that work"),
		},
		resource.TestStep{
			Config: config("enabled = false"),
			Check:  clitest.OnServer(server, emulator.Rules, clitest.RuleAddress, emulator.Object{"enabled": false}),
		},
	)
	landedWrites(t, server, map[string]int{"POST": 3, "disable": 2, "DELETE": 3})
}
