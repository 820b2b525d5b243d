package e2e

import (
	"slices"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestTheGuidesMockedTestPasses(t *testing.T) {
	t.Parallel()
	if !clitest.IsOpenTofu() {
		clitest.NeedsTerraform(t, "1.15") // the mock of Terraform 1.11.2 fails on any write-only argument
	}
	server := clitest.Server(t)
	r := newGuideReader(t, server, "pipelines")
	r.Env["SERVICERADAR_ENDPOINT"], r.Env["SERVICERADAR_API_TOKEN"] = "", ""
	r.Configure(clitest.ProjectFile(t, "examples/resources/serviceradar_ansible_controller/resource.tf"))
	r.saveExample("Test a module without a server")
	r.Run("init").Succeeds()
	r.Run("test").Succeeds("1 passed, 0 failed")
}

func TestTheGuideSwapsASecretInUse(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	w.Env["TF_VAR_auth_password"] = "second-material"
	rule := func(method string) string {
		return `variable "auth_password" { ephemeral = true }` + "\n" + clitest.Rule("test", `credential_provider = "snmp"`, `auth_method = "`+method+`"`,
			`purpose = "snmp_monitoring"`, "secret_id = serviceradar_network_credential_secret.switches.id")
	}
	w.Configure(rule("community") + clitest.Secret("switches", `credential_provider = "snmp"`, `auth_method = "community"`, `values_wo = { community = "first-material" }`))
	w.Apply().Succeeds("2 added")
	w.Configure(rule("v3") + fromGuide(t, "secrets", "Changing a secret that is in use", "terraform"))
	w.Apply().Succeeds("1 added, 1 changed, 1 destroyed")
	secrets := server.Objects(emulator.Secrets)
	if len(secrets) != 1 {
		t.Fatalf("the server holds %d secrets", len(secrets))
	}
	clitest.Has(t, secrets[0], emulator.Object{"name": "lab switches v3"})
	clitest.Has(t, server.Objects(emulator.Rules)[0], emulator.Object{"secret_id": secrets[0].Text("id")})
}

func TestTheGuideChecksEachDeviceOfAQuery(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	server.ApproveRunner()
	server.SeedDevices("lab")
	server.SeedDevices("harbour")
	w := clitest.NewWorkspace(t, server)
	w.Configure(fromGuide(t, "checks", "Devices from a query", "terraform"))
	w.Apply().Succeeds("2 added") // the lab's third device has no address
	w.Settled()
	var names []string
	for _, check := range server.Objects(emulator.Checks) {
		names = append(names, check.Text("name"))
	}
	if slices.Sort(names); !slices.Equal(names, []string{"SSH on 192.0.2.1", "SSH on 192.0.2.2"}) {
		t.Errorf("the server holds the checks %q", names)
	}
}

func TestTheGuidesMockedTestOfAVerdictPasses(t *testing.T) {
	t.Parallel()
	r := newGuideReader(t, clitest.Server(t), "checks")
	r.Env["SERVICERADAR_ENDPOINT"], r.Env["SERVICERADAR_API_TOKEN"] = "", ""
	r.Configure(fromGuide(t, "checks", "A URL, with its alert", "terraform"))
	r.saveExample("Test a verdict")
	r.Run("init").Succeeds()
	r.Run("test").Succeeds("1 passed, 0 failed")
}
