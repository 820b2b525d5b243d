package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

const mockHeading = "Test a module without a server"

// newOfflineReader has neither an endpoint nor a credential.
func newOfflineReader(t *testing.T) guideReader {
	r := newGuideReader(t, clitest.Server(t), "pipelines")
	r.Env["SERVICERADAR_ENDPOINT"], r.Env["SERVICERADAR_API_TOKEN"] = "", ""
	return r
}

func TestTheGuidesMockedTestOfAnIDPasses(t *testing.T) {
	t.Parallel()
	if !clitest.IsOpenTofu() {
		clitest.NeedsTerraform(t, "1.15") // the mock of Terraform 1.11.2 fails on any write-only argument
	}
	r := newOfflineReader(t)
	r.Env["TF_VAR_awx_token"] = "example-token"
	r.Configure(clitest.ProjectFile(t, "examples/resources/serviceradar_ansible_controller/resource.tf"))
	mock := regexp.MustCompile("mock_resource [^`]*").FindString(clitest.ProjectFile(t, "docs/guides/pipelines.md"))
	r.Write("tests/offline.tftest.hcl", `mock_provider "serviceradar" {
  `+strings.Replace(mock, "TYPE", "serviceradar_network_credential_secret", 1)+`
}
run "passes_the_id_on" {
  assert {
    condition     = serviceradar_ansible_controller.awx.sync_credential_secret_id == serviceradar_network_credential_secret.awx_reader.id
    error_message = "The controller must sync with the reader's secret."
  }
}`)
	r.Run("init").Succeeds()
	r.Run("test").Succeeds("1 passed, 0 failed")
}

func TestTheGuideSwapsASecretInUse(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	w.Env["TF_VAR_auth_password"] = "second-material"
	rule := func(method string) string {
		return clitest.Rule("test", `credential_provider = "snmp"`, `auth_method = "`+method+`"`,
			`purpose = "snmp_monitoring"`, "secret_id = serviceradar_network_credential_secret.switches.id")
	}
	w.Configure(rule("community") + clitest.Secret("switches", `credential_provider = "snmp"`, `auth_method = "community"`, `values_wo = { community = "first-material" }`))
	w.Apply().Succeeds("2 added")
	w.Configure(rule("v3") + clitest.FromGuide(t, "secrets", "Changing a secret that is in use", "terraform"))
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
	w.Configure(clitest.FromGuide(t, "checks", "Devices from a query", "terraform"))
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
	r := newOfflineReader(t)
	_, example, _ := strings.Cut(clitest.ProjectFile(t, "README.md"), "```terraform\n")
	example, _, _ = strings.Cut(example, "```")
	r.Write("main.tf", example)
	r.saveExample(mockHeading)
	r.Write("tests/planned.tftest.hcl", strings.Replace(clitest.FromGuide(t, "pipelines", mockHeading, "terraform"), "  assert {", "  command = plan\n  assert {", 1))
	r.Run("init").Succeeds()
	r.Run("test").Succeeds("2 passed, 0 failed")

	r.Write("main.tf", regexp.MustCompile(`expected_json.*`).ReplaceAllString(example, ""))
	r.Run("test").Fails("0 passed, 2 failed", "must be down")
}
