package e2e

import (
	"archive/zip"
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// TestNothingSecretLeaks goes through a create, a rotation and errors that echo the request, with every log on, and
// searches all that the CLI printed or wrote.
func TestNothingSecretLeaks(t *testing.T) {
	t.Parallel()
	for _, credential := range []string{"api_key", "api_token", "client_secret"} {
		t.Run(credential, func(t *testing.T) {
			t.Parallel()
			testLeaks(t, credential)
		})
	}
}

func testLeaks(t *testing.T, credential string) {
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	w.Env["SERVICERADAR_API_TOKEN"], w.Env["TF_LOG"], w.Env["TF_LOG_PATH"] = "", "TRACE", filepath.Join(w.Dir, "trace.log")
	w.Env["TF_VAR_credential"] = map[string]string{"api_key": server.APIKey, "api_token": server.APIToken, "client_secret": server.ClientSecret}[credential]
	extra := ""
	if credential == "client_secret" {
		w.Env["SERVICERADAR_CLIENT_ID"] = server.ClientID
		extra = `ephemeral "serviceradar_access_token" "test" {}
			` + clitest.Secret("token", "values_wo = { api_token = ephemeral.serviceradar_access_token.test.access_token }")
	}
	w.Env["TF_VAR_certificate"], w.Env["TF_VAR_key"], w.Env["TF_VAR_gate"] = behindIngress(t, server)
	secrets := []string{w.Env["TF_VAR_credential"], w.Env["TF_VAR_gate"], strings.Split(w.Env["TF_VAR_key"], "\n")[2]}
	written := map[string]string{}

	round := func(version, exit int, phrases ...string) {
		// The quote and the line break make an echo spell the value differently from how it was given.
		head, tail := fmt.Sprintf("h34d-0f-m4t3r14l-%d", version), fmt.Sprintf("t41l-0f-m4t3r14l-%d", version)
		secrets = append(secrets, head, tail)
		w.Env["TF_VAR_material"] = head + "\"<\n" + tail
		user := ""
		if credential != "api_key" { // users take none
			// Only a create sends the password, so each round makes another user.
			user = clitest.Block("user", fmt.Sprint("round_", version), fmt.Sprintf(`email = "user-%d@example.com"`, version), "password_wo = var.material")
		}
		w.Configure(fmt.Sprintf(`
			variable "credential" { ephemeral = true }
			variable "material" { ephemeral = true }
			variable "certificate" { ephemeral = true }
			variable "key" { ephemeral = true }
			variable "gate" { ephemeral = true }
			provider "serviceradar" {
				%s = var.credential
				client_certificate = var.certificate
				client_key = var.key
				headers = { x-gate = var.gate, X-Unused = null }
			}
			`, credential) + extra + user +
			clitest.Secret("test", "values_wo = { api_token = var.material }", fmt.Sprint("values_version = ", version)) +
			clitest.Block("plugin_assignment", "test", `agent_uid = "edge-1"`, fmt.Sprintf("plugin_package_id = %q", packageID(t, server, "1.1.0")),
				`params = jsonencode({ url = "https://a.example.com" })`, "params_wo = { api_key = var.material }", fmt.Sprint("params_version = ", version)))
		label := fmt.Sprintf("round %d: ", version)
		written[label+"plan output"] = w.Run("plan", "-out=tfplan").Succeeds().Output
		archive, err := zip.OpenReader(filepath.Join(w.Dir, "tfplan"))
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = archive.Close() }()
		for _, entry := range archive.File {
			content, err := fs.ReadFile(archive, entry.Name)
			if err != nil {
				t.Fatal(err)
			}
			written[label+"plan entry "+entry.Name] = string(content)
		}
		written[label+"apply output"] = w.Run("apply", "tfplan").Exits(exit, phrases...).Output
		written[label+"state"] = w.Read("terraform.tfstate")
		for _, resource := range decodedAs[struct {
			Resources []struct{ Instances []struct{ Private []byte } }
		}](t, w.Read("terraform.tfstate")).Resources {
			for _, instance := range resource.Instances {
				for _, inner := range decodedAs[map[string][]byte](t, string(instance.Private)) {
					written[label+"private state"] += string(inner)
				}
			}
		}
	}
	echo := func() {
		server.Inject(emulator.Fault{Method: http.MethodPost, Path: "/api/admin/", Times: -1, Effect: emulator.EchoRequest(500)})
		server.Inject(emulator.Fault{Method: http.MethodPatch, Times: -1, Effect: emulator.EchoRequest(422)})
	}

	round(1, 0)
	round(2, 0)
	materialIs(t, server, "test", map[string]string{"api_token": w.Env["TF_VAR_material"]})
	refusals := []string{"(sensitive)", `Cannot update secret "test"`, "Cannot update plugin assignment"}
	if credential != "api_key" {
		refusals = append(refusals, "Cannot create user")
		if got := server.Material(server.Objects(emulator.Users)[0].Text("id"))["password"]; got != w.Env["TF_VAR_material"] {
			t.Errorf("the newest user's password is %q", got)
		}
	}
	echo()
	round(3, 1, refusals...)
	if credential == "client_secret" {
		server.Inject(emulator.Fault{Path: "/oauth/token", Times: -1, Effect: emulator.EchoRequest(400)})
		written["refused exchange"] = w.Run("plan").Fails("(sensitive)").Output
		token, _ := server.Named(emulator.Secrets, "token")
		secrets = append(secrets, server.Material(token.Text("id"))["api_token"])
	}
	written["backup"], written["log"] = w.Read("terraform.tfstate.backup"), w.Read("trace.log")
	if !strings.Contains(written["log"], "ApplyResourceChange") {
		t.Fatal("the log holds nothing from the provider")
	}
	for _, request := range server.Requests() {
		if token, ok := strings.CutPrefix(request.Header.Get("Authorization"), "Bearer "); ok {
			secrets = append(secrets, token)
		}
	}

	for place, text := range written {
		for _, secret := range secrets {
			if strings.Contains(text, secret) || strings.Contains(text, base64.RawStdEncoding.EncodeToString([]byte(secret))) {
				t.Errorf("%s holds %q", place, secret)
			}
		}
	}
}
