package e2e

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func signedInWorkspace(t *testing.T, server *emulator.Server, as emulator.Credentials) *clitest.Workspace {
	w := clitest.NewWorkspace(t, server)
	w.Env["SERVICERADAR_API_TOKEN"], w.Env["SERVICERADAR_CLIENT_ID"], w.Env["SERVICERADAR_CLIENT_SECRET"] = "", as.ClientID, as.ClientSecret
	return w
}

// exchangedTimes checks the token exchanges since the last call.
func exchangedTimes(t *testing.T, server *emulator.Server, want int) {
	t.Helper()
	if got := len(slices.DeleteFunc(server.Requests(), func(r emulator.Request) bool { return r.Path != "/oauth/token" })); got != want {
		t.Errorf("%d token exchanges, want %d", got, want)
	}
	server.ResetRequests()
}

func bearerOnlyBlocks() string {
	return clitest.AlertRule("test") + clitest.EventRule("test") +
		clitest.Block("role_profile", "test", `name = "test"`, `permissions = ["devices.view"]`)
}

func TestOneExchangeServesARunUntilTheTokenExpires(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	// The arguments win over the token in the environment.
	w.Configure(fmt.Sprintf("provider \"serviceradar\" {\nclient_id = %q\nclient_secret = %q\n}\n", server.ClientID, server.ClientSecret) +
		clitest.Environment() + bearerOnlyBlocks())
	w.Run("plan", "-out=tfplan").Succeeds()
	exchangedTimes(t, server, 1)

	expireAt := func(method string, collection emulator.Collection) {
		server.Inject(emulator.Fault{Method: method, Path: string(collection), Effect: emulator.Before(func() { server.Advance(2 * time.Hour) })})
	}
	// Each of these routes has its own way of answering an expired token.
	for _, collection := range []emulator.Collection{emulator.Rules, emulator.AlertRules, emulator.RoleProfiles} {
		expireAt(http.MethodPost, collection)
	}
	w.Run("apply", "-parallelism=1", "tfplan").Succeeds("7 added")
	exchangedTimes(t, server, 4)
	if rules := server.Objects(emulator.AlertRules); len(rules) != 1 {
		t.Errorf("the server has %d alert rules", len(rules))
	}

	w.Settled()
	exchangedTimes(t, server, 1)
	expireAt(http.MethodGet, emulator.EventRules)
	w.Settled()
	exchangedTimes(t, server, 2)
}

func TestSignInFaults(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	clitest.NewFleet(server, 4)
	w := signedInWorkspace(t, server, emulator.Credentials{ClientID: server.ClientID, ClientSecret: "not-the-right-secret"})
	w.Configure(dataBlock("ansible_repositories", "all", "count = 25"))
	w.Run("plan").Fails("Check client_id and client_secret").WithoutValues("slow_down") // the server's code for too many exchanges
	exchangedTimes(t, server, 1)

	// The server refuses a request for all scopes when one of them is mcp.
	wide := server.Account(emulator.Account{Scope: "mcp read"})
	w.Env["SERVICERADAR_CLIENT_ID"], w.Env["SERVICERADAR_CLIENT_SECRET"] = wide.ClientID, wide.ClientSecret
	w.Run("plan").Succeeds()
	exchangedTimes(t, server, 2)

	server.Inject(emulator.Fault{Path: "/oauth/token", Effect: emulator.Respond(http.StatusNotFound, "application/json", `{"errors":{"detail":"Not Found"}}`)})
	w.Run("plan").Fails("too old to exchange client credentials")
}

func TestAnAPIKeyFailsAtPlanTimeWhereItCannotWork(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	w.Env["SERVICERADAR_API_TOKEN"], w.Env["SERVICERADAR_API_KEY"] = "", server.APIKey
	w.Configure(clitest.Repository("test") + bearerOnlyBlocks() + dataBlock("permissions", "all") + dataBlock("alert_rules", "all") +
		dataBlock("role_profile", "admin", `name = "Admin"`) + `ephemeral "serviceradar_access_token" "test" {}`)
	w.Apply().Fails(
		"serviceradar_alert_rule cannot be used with an API key", "serviceradar_event_rule cannot be used with an API key",
		"serviceradar_role_profile cannot be used with an API key", "client_id and client_secret, or with api_token",
		"Cannot read serviceradar_permissions", "Cannot read serviceradar_alert_rules", "Cannot read serviceradar_role_profile",
		"An access token needs client credentials",
	)
	if requests := server.Requests(); len(requests) > 0 {
		t.Errorf("the server got %s %s", requests[0].Method, requests[0].Path)
	}
}

func TestAnAccessTokenWorksAndIsNotKept(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := signedInWorkspace(t, server, server.Account(emulator.Account{Scope: "read write"}))
	config := `
		ephemeral "serviceradar_access_token" "narrow" { scope = "Read, admin" }
		ephemeral "serviceradar_access_token" "whole" {
			lifecycle {
				postcondition {
					condition     = self.granted_scope == "read write" && timecmp(self.expires_at, plantimestamp()) > 0
					error_message = "The token is not as expected."
				}
			}
		}
		provider "serviceradar" {}
		provider "serviceradar" {
			alias     = "narrow"
			api_token = ephemeral.serviceradar_access_token.narrow.access_token
		}
		provider "serviceradar" {
			alias     = "whole"
			api_token = ephemeral.serviceradar_access_token.whole.access_token
		}
	` + dataBlock("agents", "all", "provider = serviceradar.narrow") + clitest.Repository("allowed", "provider = serviceradar.whole") +
		clitest.Repository("refused", "provider = serviceradar.narrow")
	w.Configure(config)
	kept := w.Run("plan", "-out=tfplan").Succeeds("The OAuth client does not have admin").Output
	kept += w.Run("apply", "tfplan").Fails(`Cannot create repository "refused"`, "write or admin scope").Output + w.Read("terraform.tfstate")
	if repositories := server.Objects(emulator.Repositories); len(repositories) != 1 || repositories[0].Text("name") != "allowed" {
		t.Errorf("the server has %v", repositories)
	}

	plan, err := zip.OpenReader(filepath.Join(w.Dir, "tfplan"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = plan.Close() }()
	for _, name := range []string{"tfplan", "tfstate", "tfstate-prev"} {
		content, err := fs.ReadFile(plan, name)
		if err != nil {
			t.Fatal(err)
		}
		kept += string(content)
	}
	for _, request := range server.Requests() {
		if token, signed := strings.CutPrefix(request.Header.Get("Authorization"), "Bearer "); signed && strings.Contains(kept, token) {
			t.Errorf("the token of %s %s is in the plan, the state or the output", request.Method, request.Path)
		}
	}
}
