package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

const settingsProbe = `data "serviceradar_ansible_repositories" "all" {}`

func TestArgumentsWinOverVariables(t *testing.T) {
	t.Parallel()
	server, other := clitest.Server(t), clitest.Server(t)
	w := clitest.NewWorkspace(t, other)
	w.Env["TF_VAR_key"], w.Env["SERVICERADAR_API_KEY"] = server.APIKey+"\n", other.APIKey
	w.Configure(fmt.Sprintf(`
		variable "key" { ephemeral = true }
		provider "serviceradar" {
			endpoint       = "%s/\n"
			api_key        = var.key
			api_token      = ""
			ca_certificate = %q
		}
		`, server.URL, strings.ReplaceAll(server.CACertificate, "\n", "\r\n")) + clitest.Repository("test"))
	w.Apply().Succeeds()

	if len(server.Objects(emulator.Repositories)) != 1 || len(other.Requests()) != 0 {
		t.Fatal("the environment's server was used")
	}
	header := server.Requests()[0].Header
	if header.Get("X-API-Key") != server.APIKey || header.Get("Authorization") != "" || !strings.HasPrefix(header.Get("User-Agent"), "terraform-provider-serviceradar/") {
		t.Errorf("unexpected headers %v", header)
	}
}

func TestBadSettingsAreExplained(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	for _, c := range []struct{ variable, value, says string }{
		{"SERVICERADAR_API_KEY", server.APIKey, "set exactly one credential"},
		{"SERVICERADAR_API_TOKEN", "", "set exactly one of the three"},
		{"SERVICERADAR_ENDPOINT", strings.Replace(server.URL, "https", "http", 1), "must be an https:// URL"},
		{"SERVICERADAR_CA_CERTIFICATE", "", "For a private CA, set ca_certificate"},
		{"SERVICERADAR_DISABLE_BEFORE_DESTROY", "perhaps", "must be true or false"},
	} {
		w := clitest.NewWorkspace(t, server)
		w.Configure(settingsProbe)
		w.Env[c.variable] = c.value
		w.Run("plan").Fails(c.says).WithoutValues(server.APIKey, server.APIToken)
	}
	if requests := server.Requests(); len(requests) != 0 {
		t.Errorf("%d requests were sent", len(requests))
	}
}

func TestUnknownSettingNeverFallsBackToTheEnvironment(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	w.Configure(`
		resource "terraform_data" "installation" { input = "https://serviceradar.example.com" }
		provider "serviceradar" { endpoint = terraform_data.installation.output }
		` + clitest.Repository("test"))
	w.Apply().Fails("Provider setting endpoint is not known yet", "two stages: install ServiceRadar")
	if requests := server.Requests(); len(requests) != 0 {
		t.Errorf("%d requests were sent", len(requests))
	}
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	server.Inject(emulator.Fault{Effect: emulator.Redirect(server.URL + "/health/ready")})
	w := clitest.NewWorkspace(t, server)
	w.Configure(settingsProbe)
	w.Run("plan").Fails("no redirect is followed")
	if requests := server.Requests(); len(requests) != 1 {
		t.Errorf("%d requests were sent, want 1", len(requests))
	}
}

func TestHTTPSProxyIsHonoured(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	proxy, err := emulator.StartProxy(server)
	if err != nil {
		t.Fatal(err)
	}
	defer proxy.Close()
	w := clitest.NewWorkspace(t, server)
	w.Env["SERVICERADAR_ENDPOINT"], w.Env["HTTPS_PROXY"], w.Env["NO_PROXY"], w.Env["no_proxy"] = proxy.Endpoint, proxy.URL, "", ""
	w.Configure(clitest.Repository("test"))
	w.Apply().Succeeds()
	if writes := clitest.Writes(server); proxy.Tunnels() == 0 || len(writes) != 1 || writes[0].Status != http.StatusCreated {
		t.Errorf("%d tunnels, and the writes %v", proxy.Tunnels(), writes)
	}
}
