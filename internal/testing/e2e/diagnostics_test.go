package e2e

import (
	"regexp"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestARefusalPointsAtItsAttribute(t *testing.T) {
	t.Parallel()
	w := clitest.NewWorkspace(t, clitest.Server(t))
	w.Configure(clitest.Secret("test") + clitest.Rule("query", `target_query = "no query at all"`) +
		clitest.Controller("dangling", `sync_credential_secret_id = "5d1f4c1e-0a52-4f0e-9d0b-7c6a2b3e8f11"`) +
		clitest.Secret("method", `auth_method = "carrier_pigeon"`) + clitest.Secret("provider", `credential_provider = "nonesuch"`))
	output := w.Apply().Fails("422 Unprocessable Entity: validation_error").Output
	for _, want := range []string{
		`Cannot create credential rule "query"[^|]*?\d+: target_query =`,
		`Cannot create controller "dangling"[^|]*?\d+: sync_credential_secret_id =`,
		`Cannot create secret "method"[^|]*?\d+: auth_method =`,
		`Cannot create secret "provider"[^|]*?\d+: credential_provider =`,
	} {
		if !regexp.MustCompile(want).MatchString(regexp.MustCompile("Error:").ReplaceAllString(output, "|")) {
			t.Errorf("no match for %s in:\n%s", want, output)
		}
	}
}

func TestA403NamesWhatTheCallNeeds(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	w.Configure(clitest.Secret("test") + clitest.Repository("test"))
	w.Env["SERVICERADAR_API_TOKEN"] = server.Account(emulator.Account{Permissions: []string{"ansible.catalog.view"}}).APIToken
	w.Apply().Fails("needs settings.credentials.manage", "needs ansible.repositories.manage")
	w.Env["SERVICERADAR_API_TOKEN"] = server.Account(emulator.Account{Scope: "read"}).APIToken
	w.Apply().Fails("needs a token with the write or admin scope")
}

func TestATakenNameShowsItsHolder(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	secret := server.Insert(emulator.Secrets, emulator.Object{"name": "test", "provider": "awx", "auth_method": "bearer_token"})
	repository := server.Insert(emulator.Repositories, emulator.Object{"name": "test", "git_url": "https://git.example.com/test.git"})
	w := clitest.NewWorkspace(t, server)
	config := clitest.Secret("test") + clitest.Repository("test")
	w.Configure(config + clitest.Repository("other"))
	output := w.Apply().Fails(secret, repository).Output

	blocks := regexp.MustCompile(`(?s)import \{.*?\}`).FindAllString(output, -1)
	if len(blocks) != 2 {
		t.Fatalf("want two import blocks in:\n%s", output)
	}
	w.Write("pasted.tf", blocks[0]+"\n"+blocks[1])
	w.Apply().Succeeds("2 imported, 0 added")

	w.Configure(config + clitest.Repository("other", `name = "test"`))
	w.Apply().Fails(`is held by repository "test" (`+repository, "go through a temporary one")
	if _, kept := server.Named(emulator.Repositories, "other"); !kept {
		t.Error("the refused update changed the repository")
	}
}

func TestAnIdenticalDisabledAssignmentIsNotCreatedAgain(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	w.Configure(clitest.Block("plugin_assignment", "test", `agent_uid = "edge-1"`, `plugin_package_id = "`+packageID(t, server, "1.1.0")+`"`,
		"enabled = false", `params = jsonencode({ url = "https://a.example.com" })`))
	w.Apply().Succeeds()
	w.Run("state", "rm", "serviceradar_plugin_assignment.test").Succeeds()
	w.Apply().Fails("the very same values exists already", "import {", server.Objects(emulator.PluginAssignments)[0].Text("id"))
	if count := len(server.Objects(emulator.PluginAssignments)); count != 1 {
		t.Errorf("the server holds %d assignments", count)
	}
}
