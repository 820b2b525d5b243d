package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

const unknownUUID = "00000000-0000-4000-8000-00000000dead"

// namesakes holds objects that share a name, and one whose name the server keeps decomposed.
type namesakes struct{ awx, snmp, accented, edge1, edge2 string }

func insertNamesakes(server *emulator.Server) (ids namesakes) {
	secret := func(name, provider string) string {
		return server.Insert(emulator.Secrets, emulator.Object{"name": name, "provider": provider})
	}
	ids.awx, ids.snmp, ids.accented = secret("shared", "awx"), secret("shared", "snmp"), secret("cafe\u0301: a&b", "awx")
	rule := func(scope string, priority int) string {
		return server.Insert(emulator.Rules, emulator.Object{
			"name": "lab", "provider": "awx", "auth_method": "bearer_token", "purpose": "automation_execution", "target_query": "in:devices",
			"scope_type": "agent", "scope_value": scope, "secret_id": ids.awx, "priority": priority, "enabled": scope == "edge-1",
		})
	}
	ids.edge1, ids.edge2 = rule("edge-1", 2), rule("edge-2", 1)
	return ids
}

func dataBlock(kind, label string, lines ...string) string {
	return fmt.Sprintf("data \"serviceradar_%s\" %q {\n%s\n}\n", kind, label, strings.Join(lines, "\n"))
}

func importInto(address, id string) string {
	return fmt.Sprintf("import {\n  to = %s\n  id = %q\n}\n", address, id)
}

func TestFindByNameAndByFilter(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	ids := insertNamesakes(server)
	const secret, rule = "network_credential_secret", "network_credential_rule"
	is := func(address, key, want string) resource.TestCheckFunc {
		return resource.TestCheckResourceAttr("data.serviceradar_"+address, key, want)
	}
	clitest.Steps(t, server, resource.TestStep{
		Config: dataBlock(secret, "narrowed", `name = " shared\n"`, `credential_provider = "snmp"`) +
			dataBlock(secret, "accented", `name = "caf\u00e9: a&b"`, `id = ""`) +
			dataBlock(secret, "by_id", fmt.Sprintf("id = %q", strings.ToUpper(ids.awx))) +
			dataBlock(rule, "narrowed", `name = "lab"`, `scope_type = "agent"`, `scope_value = "edge-2"`) +
			dataBlock(secret+"s", "awx", `credential_provider = "awx"`, `name = ""`) +
			dataBlock(secret+"s", "none", `name = "nobody"`) +
			dataBlock(rule+"s", "all") + dataBlock(rule+"s", "off", "enabled = false"),
		Check: resource.ComposeAggregateTestCheckFunc(
			is(secret+".narrowed", "id", ids.snmp), is(secret+".accented", "id", ids.accented),
			is(secret+".by_id", "name", "shared"), is(rule+".narrowed", "id", ids.edge2),
			is(secret+"s.awx", "items.#", "2"), is(secret+"s.awx", "items.0.id", ids.accented), is(secret+"s.none", "items.#", "0"),
			is(rule+"s.all", "items.0.id", min(ids.edge1, ids.edge2)), is(rule+"s.all", "items.1.id", max(ids.edge1, ids.edge2)),
			is(rule+"s.off", "items.#", "1"), is(rule+"s.off", "items.0.id", ids.edge2),
		),
	})
	for filter, value := range map[string]string{"provider": "snmp", "enabled": "false", "scope_value": "edge-2"} {
		if !slices.ContainsFunc(server.Requests(), func(r emulator.Request) bool { return r.Query.Get(filter) == value }) {
			t.Errorf("no request had the filter %s=%s", filter, value)
		}
	}
	nothingWasWritten(t, server)
}

func TestFindSaysWhyItFailed(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	ids, w := insertNamesakes(server), clitest.NewWorkspace(t, server)
	const secret = "network_credential_secret"
	w.Configure(dataBlock(secret, "neither") + dataBlock("ansible_repository", "both", `name = "a"`, fmt.Sprintf("id = %q", ids.awx)))
	w.Run("validate").Fails("Give either id or name", "which secret to read", "which repository to read")

	w.Configure(dataBlock(secret, "none", `name = "Shared"`) + dataBlock(secret, "several", `name = "shared"`) +
		dataBlock(secret, "gone", fmt.Sprintf("id = %q", unknownUUID)) +
		dataBlock(secret, "mismatch", fmt.Sprintf("id = %q", ids.awx), `credential_provider = "vulncheck"`) +
		importInto(clitest.RuleAddress, "name:lab") + clitest.Rule("test", fmt.Sprintf("secret_id = %q", ids.awx)) +
		importInto(clitest.RepositoryAddress, "name:nowhere") + clitest.Repository("test") +
		importInto(clitest.SecretAddress, "shared") + clitest.Secret("test"))
	w.Run("plan").Fails(
		`No secret has name = "Shared". Letter case counts.`,
		`2 objects have name = "shared"`, ids.awx+` credential_provider = "awx"`, ids.snmp+` credential_provider = "snmp"`, "narrowed by credential_provider",
		"no secret with the ID "+unknownUUID, `No secret has id = "`+ids.awx+`", credential_provider = "vulncheck"`,
		`2 objects have name = "lab"`, ids.edge1, ids.edge2, `scope_value = "edge-2"`,
		`No repository has name = "nowhere"`, "Give the secret's UUID, or name:NAME",
	)
}

func TestImportByName(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w, config, want := clitest.NewWorkspace(t, server), "", map[string]string{}
	for f, id := range insertOneOfEach(server) {
		object, _ := server.Object(clitest.Collection(f), id)
		config += importInto(f.TypeName()+".test", "name:"+object.Text(f.FindBy[0]))
		want[f.TypeName()+".test"] = object.Text("id")
	}
	w.Configure(config)
	got := map[string]string{}
	for _, change := range w.Plan("-generate-config-out=generated.tf").ResourceChanges {
		if after, _ := change.Change.After.(map[string]any); change.Change.Importing != nil && change.Change.Actions.NoOp() {
			got[change.Address] = emulator.Object(after).Text("id")
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("imported unchanged: %v, want %v", got, want)
	}
}

func TestAListIsWholeOrAnError(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t, emulator.Options{SkipContractCheck: true})
	for i := range 501 {
		server.Insert(emulator.Repositories, emulator.Object{"name": fmt.Sprintf("r%03d", i), "git_url": fmt.Sprintf("https://git.example.com/%d.git", i)})
		server.Insert(emulator.Secrets, emulator.Object{"name": fmt.Sprintf("é%03d", i), "provider": []string{"awx", "snmp"}[i/201%2]})
	}
	w := clitest.NewWorkspace(t, server)
	w.Configure(dataBlock("ansible_repositories", "all") + dataBlock("network_credential_secrets", "all") +
		dataBlock("network_credential_secrets", "snmp", `credential_provider = "snmp"`) + dataBlock("network_credential_secret", "last", `name = "é500"`) + `
		output "found" {
			value = join(" ", [
				length(data.serviceradar_ansible_repositories.all.items), data.serviceradar_ansible_repositories.all.items[500].name,
				length(data.serviceradar_network_credential_secrets.snmp.items), data.serviceradar_network_credential_secret.last.name,
			])
		}`)
	w.Run("plan").Fails(`"501 r500 201 é500"`, "lists at most 500 network credential secrets", "These filters would narrow it: credential_provider, name.")
}

func TestAgentsPackagesAndPermissions(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	highest := server.UpgradePlugin("http-probe", "1.10.0")
	server.UpgradePlugin("http-probe", "1.9.0")
	w := clitest.NewWorkspace(t, server)
	w.Configure(dataBlock("agents", "all") + dataBlock("permissions", "all") + dataBlock("plugin_package", "newest", `plugin_id = "http-probe"`) +
		dataBlock("plugin_package", "staged", `plugin_id = "http-probe"`, `version = "2.0.0"`) +
		dataBlock("plugin_package", "no_version", `plugin_id = "http-probe"`, `version = "3.0.0"`) + dataBlock("plugin_package", "no_plugin", `plugin_id = "nothing"`) + `
		output "agents" { value = join(" ", [for agent in data.serviceradar_agents.all.items : "${agent.uid}:${agent.status}"]) }
		output "newest" { value = data.serviceradar_plugin_package.newest.id }
		output "staged" { value = data.serviceradar_plugin_package.staged.status }
		output "first" { value = "${data.serviceradar_permissions.all.items[0].section} ${data.serviceradar_permissions.all.items[0].key}" }
		output "known" { value = contains(data.serviceradar_permissions.all.keys, "plugins.assign") }`)
	w.Run("plan").Fails(
		`agents = "edge-1:connected edge-2:connected edge-offline:disconnected"`, `newest = "`+highest, `staged = "staged"`,
		`first = "ansible ansible.catalog.view"`, "known = true",
		`no version 3.0.0 of the plugin "http-probe"; it has: 2.0.0 (staged), 1.10.0 (approved), 1.9.0`, `no approved version of the plugin "nothing"`,
	)
}
