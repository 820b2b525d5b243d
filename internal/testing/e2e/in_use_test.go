package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestDestroyOutwaitsGrants(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	clitest.Steps(t, server, resource.TestStep{Config: clitest.Environment(), PostApplyFunc: func() {
		server.RunJobs()
		server.Grant(server.Objects(emulator.Rules)[0].Text("id"), emulator.DefaultGrant/3)
		for _, collection := range []emulator.Collection{emulator.Rules, emulator.Secrets} {
			server.Inject(emulator.Fault{
				Method: http.MethodDelete, Path: string(collection), Times: -1, Effect: emulator.After(func() { server.Advance(40 * time.Second) }),
			})
		}
	}})
	for _, collection := range []emulator.Collection{emulator.Rules, emulator.Secrets} {
		if attempts := attemptsAt(server, http.MethodDelete, string(collection)); attempts < 3 {
			t.Errorf("%d attempts to delete from %s, so no grant was in the way", attempts, collection)
		}
	}
	landedWrites(t, server, map[string]int{"POST": 4, "disable": 2, "DELETE": 4})
}

func TestDefaultDeleteTimeoutOutlastsAGrant(t *testing.T) {
	t.Parallel()
	plugin, err := clitest.Factories()["serviceradar"]()
	if err != nil {
		t.Fatal(err)
	}
	schemas, err := plugin.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		t.Fatal(err)
	}
	timeouts := schemas.ResourceSchemas["serviceradar_network_credential_secret"].Block.BlockTypes[0].Block.Attributes
	described := timeouts[slices.IndexFunc(timeouts, func(a *tfprotov6.SchemaAttribute) bool { return a.Name == "delete" })].Description
	_, rest, _ := strings.Cut(described, "Defaults to `")
	stated, _, _ := strings.Cut(rest, "`")
	if limit, err := time.ParseDuration(stated); err != nil || limit <= emulator.DefaultGrant {
		t.Errorf("the default is %q, want more than %s", stated, emulator.DefaultGrant)
	}
}

func TestSecretInUseNamesItsReferrersAndARemedyThatWorks(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.deploy(clitest.Secret("test") + clitest.Rule("test") + clitest.Controller("test"))
	old := w.id(emulator.Secrets, "test")
	referrers := []string{
		`credential rule "test" (` + w.id(emulator.Rules, "test") + "), by secret_id",
		`controller "test" (` + w.id(emulator.Controllers, "test") + "), by sync_credential_secret_id",
		"Keep the old secret, add the new one as a second resource, point them at it, and apply. Then drop the old secret.",
	}

	w.Run("plan", "-replace="+clitest.SecretAddress).Fails(`Cannot replace secret "test", which is in use`).Fails(referrers...)
	w.Configure(clitest.Secret("test", `credential_provider = "vulncheck"`, `auth_method = "api_token"`) + clitest.Rule("test") + clitest.Controller("test"))
	w.Run("plan", "-out=tfplan").Succeeds(`This plan replaces secret "test", which is in use`).Succeeds(referrers...)
	w.Apply("tfplan").Fails("credential_in_use").Fails(referrers...)
	if attempts := attemptsAt(w.server, http.MethodDelete, old); attempts != 1 {
		t.Errorf("%d attempts to delete, want it to fail at once", attempts)
	}
	landedWrites(t, w.server, nil)

	const next = "serviceradar_network_credential_secret.next.id"
	moved := clitest.Secret("next") + clitest.Rule("test", "secret_id = "+next) + clitest.Controller("test", "sync_credential_secret_id = "+next)
	w.deploy(clitest.Secret("test") + moved)
	w.Configure(moved)
	w.Apply().Succeeds("0 added, 0 changed, 1 destroyed")
	landedWrites(t, w.server, map[string]int{"DELETE": 1})

	// With a new name, create_before_destroy does all of that in one apply.
	w.Configure(strings.Replace(moved, `name = "next"`, `name = "third"`+"\n"+createFirst, 1))
	w.Apply("-replace=serviceradar_network_credential_secret.next").Succeeds("1 added, 2 changed, 1 destroyed")
	clitest.Has(t, w.object(emulator.Rules, "test"), emulator.Object{"secret_id": w.id(emulator.Secrets, "third")})
}

func TestPrintedRemovedBlockWorksWhateverTheGuardsSay(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.Env["SERVICERADAR_DISABLE_BEFORE_DESTROY"] = "true"
	config := func(lines ...string) string {
		return clitest.Secret("test") + clitest.Controller("test", lines...) + clitest.Repository("test", lines...)
	}
	w.deploy(config())
	w.server.Hold(w.id(emulator.Controllers, "test"))
	w.server.Hold(w.id(emulator.Repositories, "test"))
	w.Configure(clitest.Secret("test"))
	result := w.Apply().Fails("controller_in_use", "repository_in_use")
	if attempts := attemptsAt(w.server, http.MethodDelete, ""); attempts != 2 {
		t.Errorf("%d attempts to delete, want each to fail at once", attempts)
	}

	delete(w.Env, "SERVICERADAR_DISABLE_BEFORE_DESTROY")
	w.deploy(config("deletion_protection = true"))
	w.Configure(clitest.Secret("test") + printedBlocks(t, result, "removed"))
	w.Apply().Succeeds()
	w.holds(clitest.SecretAddress)
	nothingWasWritten(t, w.server)
	clitest.Has(t, w.object(emulator.Controllers, "test"), emulator.Object{"enabled": true})
}

func TestAFailedLookForReferrersIsRepeated(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	w.Configure(clitest.Secret("test", `timeouts { delete = "1m" }`))
	w.Apply().Succeeds()
	server.Insert(emulator.Controllers, emulator.Object{"name": "by hand", "base_url": "https://awx.example.com", "agent_id": "edge-1",
		"sync_credential_secret_id": server.Objects(emulator.Secrets)[0].Text("id")})
	server.Inject(emulator.Fault{Path: string(emulator.Controllers), Effect: emulator.Respond(500, "application/json", `{"error":"internal_error"}`)})
	w.Apply("-destroy").Fails("These refer to it", `controller "by hand"`)
}
