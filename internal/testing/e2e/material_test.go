package e2e

import (
	"maps"
	"net/http"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func materialIs(t *testing.T, server *emulator.Server, name string, want map[string]string) {
	t.Helper()
	secret, _ := server.Named(emulator.Secrets, name)
	if got := server.Material(secret.Text("id")); !maps.Equal(got, want) {
		t.Fatalf("the material of %s is %q, want %q", name, got, want)
	}
}

func TestOnlyRaisingTheVersionRotates(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	w.Configure(clitest.Secret("test", "values_version = 2"))
	w.Apply().Succeeds()

	const second = `values_wo = { api_token = "second-material" }`
	w.Configure(clitest.Secret("test", "values_version = 2", second, `description = "other"`))
	w.Apply().Succeeds("1 changed")
	materialIs(t, server, "test", map[string]string{"api_token": "first-material"})

	w.Configure(clitest.Secret("test", "values_version = 1", second))
	w.Run("plan").Fails("Cannot lower values_version", "State is at 2")
	w.Configure(clitest.Secret("test", "values_version = 3", "values_wo = null"))
	w.Run("plan").Fails("A rotation needs values_wo")

	// The rotation lands, and the PATCH after it does not.
	w.Configure(clitest.Secret("test", "values_version = 3", second))
	server.Inject(emulator.Fault{Method: http.MethodPatch, Effect: emulator.Respond(500, "application/json", `{"error":"internal_error"}`)})
	w.Apply().Fails("internal_error")
	materialIs(t, server, "test", map[string]string{"api_token": "second-material"})
	clitest.Has(t, w.State()[clitest.SecretAddress], emulator.Object{"values_version": 3, "description": "other", "rotated_outside_terraform": false})
	server.ResetRequests()
	w.Apply().Succeeds().Without("outside Terraform", "changed outside Terraform")
	if writes := clitest.Writes(server); len(writes) != 1 || writes[0].Method != http.MethodPatch {
		t.Fatalf("the second apply wrote %v, want the PATCH alone", writes)
	}

	// Material that will not be sent is not looked at, and neither is a counter that is left out.
	w.Configure(clitest.Secret("test", "values_version = null", `values_wo = { api_token = "" }`))
	w.Settled()
	w.Apply("-destroy").Succeeds("1 destroyed")
}

func TestMaterialIsCheckedAtPlan(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	w.Configure(clitest.Secret("none", "values_wo = null") + clitest.Secret("nulls", "values_wo = { api_token = null }") +
		clitest.Secret("empty", `values_wo = { api_token = "" }`) + clitest.Secret("nameless", `auth_method = ""`) +
		clitest.Secret("unversioned", "values_version = null") + clitest.Secret("zero", "values_version = 0"))
	w.Run("plan").Fails(`Missing material for secret "none"`, `Missing material for secret "nulls"`, `Empty value for "api_token"`,
		`Missing version for secret "unversioned"`, `Missing version for secret "zero"`, "Invalid value for auth_method")

	w.Configure(clitest.Secret("padded", `values_wo = { api_token = "padded-material\n", unused = null }`) +
		clitest.Secret("lines", `values_wo = { api_token = "one\ntwo\n" }`) +
		clitest.Secret("shouted", `credential_provider = "AWX"`) +
		clitest.Secret("misspelt", `values_wo = { token = "misplaced-material" }`))
	w.Apply().Fails(`White space around "api_token" in the material of secret "padded"`,
		`Missing key "api_token" in the material of secret "misspelt"`, `Unexpected key "token"`, `Letter case in secret "shouted"`, `Cannot create secret "misspelt"`, "values_wo =").
		Withoutf("material of %s", `secret "lines"`).Withoutf("%q in", "unused")
	materialIs(t, server, "padded", map[string]string{"api_token": "padded-material\n"})
	materialIs(t, server, "lines", map[string]string{"api_token": "one\ntwo\n"})
}

func TestMaterialMissingAtApplySendsNothing(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	w.Configure(`variable "material" { ephemeral = true }` + "\n" + clitest.Secret("test", "values_wo = { api_token = var.material }"))
	w.Run("plan", "-out=tfplan", "-var=material=planned-material").Succeeds()
	w.Run("apply", "-var=material=", "tfplan").Fails(`Empty value for "api_token"`)
	if writes := clitest.Writes(server); len(writes) != 0 {
		t.Errorf("%d writes were sent", len(writes))
	}
}

func TestReplacingASecret(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	const oldKey, newKey = `idempotency_key = "0b0e6f0c-6d3a-4b53-8d55-0c1f3f0a7a01"`, `idempotency_key = "0b0e6f0c-6d3a-4b53-8d55-0c1f3f0a7a02"`
	snmp := func(lines ...string) string {
		return clitest.Secret("test", append([]string{`credential_provider = "snmp"`, `auth_method = "community"`, `values_wo = { community = "public" }`}, lines...)...)
	}
	untouched := func() { materialIs(t, server, "test", map[string]string{"api_token": "first-material"}) }
	replaced := resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(clitest.SecretAddress, plancheck.ResourceActionReplace)}}
	clitest.Steps(t, server,
		resource.TestStep{Config: clitest.Secret("test", oldKey, "values_version = 4"), Check: resource.TestCheckNoResourceAttr(clitest.SecretAddress, "public_fingerprint")},
		resource.TestStep{Config: snmp(newKey, "values_wo = null"), ExpectError: clitest.Phrases("Nothing was destroyed. A replacement needs values_wo")},
		resource.TestStep{PreConfig: untouched, Config: snmp(oldKey), ExpectError: clitest.Phrases("needs a new idempotency_key")},
		resource.TestStep{PreConfig: untouched, Config: snmp(newKey), ConfigPlanChecks: replaced,
			Check: clitest.OnServer(server, emulator.Secrets, clitest.SecretAddress, emulator.Object{"provider": "snmp"})},
		resource.TestStep{Config: snmp(`auth_method = "v3"`, `values_wo = { username = "monitor", auth_password = "long-password" }`), ConfigPlanChecks: replaced,
			Check: resource.TestCheckResourceAttr(clitest.SecretAddress, "username", "monitor")},
	)
}

func TestImportedSecrets(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	recent := server.Insert(emulator.Secrets, emulator.Object{"name": "test", "provider": "awx", "auth_method": "bearer_token", "values": map[string]string{"api_token": "by-hand"}})
	older := server.Insert(emulator.Secrets, emulator.Object{"name": "older", "provider": "awx"})
	w := clitest.NewWorkspace(t, server)
	without := []string{"values_wo = null", "values_version = null"}
	w.Configure(clitest.Secret("test", without...) + clitest.Secret("older", without...) +
		"import {\n to = serviceradar_network_credential_secret.older\n id = upper(\"" + older + "\")\n}\n")
	w.Run("import", clitest.SecretAddress, recent).Succeeds()
	w.Apply().Succeeds("1 imported, 0 added, 0 changed, 0 destroyed")
	state := w.State()
	clitest.Has(t, state[clitest.SecretAddress], emulator.Object{"values_version": 0, "auth_method": "bearer_token"})
	clitest.Has(t, state["serviceradar_network_credential_secret.older"], emulator.Object{"id": older, "auth_method": ""})

	w.Configure(clitest.Secret("test") + clitest.Secret("older", append(without, `auth_method = "another"`, `description = "kept"`)...))
	w.Apply().Succeeds("0 added, 2 changed, 0 destroyed")
	materialIs(t, server, "test", map[string]string{"api_token": "first-material"})
	w.Settled()
}

func TestGuessableFingerprintsAreWithheld(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	for _, kind := range []string{"api_token", "ssh_private_key", "certificate", "username_password", "snmp", "opaque"} {
		server.Insert(emulator.Secrets, emulator.Object{"name": kind, "provider": "example", "credential_kind": kind, "public_fingerprint": "sha256:" + kind})
	}
	clitest.Steps(t, server, resource.TestStep{
		Config: clitest.Secret("test", `credential_provider = "snmp"`, `auth_method = "community"`, `values_wo = { community = "public" }`) + `
			data "serviceradar_network_credential_secret" "test" { id = serviceradar_network_credential_secret.test.id }
			data "serviceradar_network_credential_secrets" "all" { credential_provider = "example" }
			output "shown" { value = join(" ", compact(data.serviceradar_network_credential_secrets.all.items[*].public_fingerprint)) }`,
		Check: resource.ComposeTestCheckFunc(
			resource.TestCheckNoResourceAttr(clitest.SecretAddress, "public_fingerprint"),
			resource.TestCheckNoResourceAttr("data."+clitest.SecretAddress, "public_fingerprint"),
			resource.TestCheckOutput("shown", "sha256:certificate sha256:ssh_private_key"),
		),
	})
}

func TestAReplacementWarnsOfItsMaterialBeforeTheDestroy(t *testing.T) {
	t.Parallel()
	w := clitest.NewWorkspace(t, clitest.Server(t))
	w.Configure(clitest.Secret("test"))
	w.Apply().Succeeds()
	w.Configure(clitest.Secret("test", `credential_provider = "snmp"`, `auth_method = "community"`))
	w.Run("plan").Succeeds("must be replaced", `Missing key "community"`, `Unexpected key "api_token"`)
}
