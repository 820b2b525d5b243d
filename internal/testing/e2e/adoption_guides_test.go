package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/provider"
)

// guideReader is someone who has the provider installed, and both programs on PATH.
type guideReader struct {
	*clitest.Workspace
	t     *testing.T
	guide string
}

func newGuideReader(t *testing.T, server *emulator.Server, guide string) guideReader {
	w, home := clitest.NewWorkspace(t, server), t.TempDir()
	mirror, programs := filepath.Join(home, "mirror"), filepath.Join(home, "bin")
	const name = "terraform-provider-serviceradar"
	installed := func(address string) string {
		return filepath.Join(mirror, address, "0.1.0", runtime.GOOS+"_"+runtime.GOARCH, name)
	}
	// The CLIs hash an installed provider for every command, which a small script makes cheap.
	for path, program := range map[string]string{
		installed(provider.Address): clitest.Binary(), filepath.Join(programs, name): clitest.Binary(), filepath.Join(programs, "terraform"): clitest.CLI(),
		// Stand-ins for the provider that is being left, under each CLI's address for it. They are never started.
		installed("registry.terraform.io/carverauto/serviceradar"): "false", installed("registry.opentofu.org/carverauto/serviceradar"): "false",
	} {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, fmt.Appendf(nil, "#!/bin/sh\nexec %q \"$@\"\n", program), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(w.Env["TF_CLI_CONFIG_FILE"], fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror { path = %q }\n}\n", mirror), 0o600); err != nil {
		t.Fatal(err)
	}
	w.Env["PATH"] = programs + string(os.PathListSeparator) + os.Getenv("PATH")
	return guideReader{w, t, guide}
}

// follow types the commands under a heading, and answers yes if one of them asks.
func (r guideReader) follow(heading string) clitest.Result {
	r.t.Helper()
	return r.Exec("sh", "-ec", "echo yes | {\n"+clitest.FromGuide(r.t, r.guide, heading, "shell")+"}")
}

// saveExample writes the example under a heading to the file that its first line names.
func (r guideReader) saveExample(heading string) {
	r.t.Helper()
	code := clitest.FromGuide(r.t, r.guide, heading, "terraform")
	r.Write(strings.Fields(code)[1], code)
}

func TestAdoptingGuide(t *testing.T) {
	t.Parallel()
	start := func(t *testing.T) guideReader {
		t.Parallel()
		server := clitest.Server(t)
		fleet := clitest.NewFleet(server, 8)
		server.Edit(emulator.Repositories, fleet[3].ID, emulator.Object{"name": "playbooks"})
		server.Edit(emulator.Rules, fleet[5].ID, emulator.Object{"scope_value": "edge-2"})
		t.Cleanup(func() { nothingWasWritten(t, server) })
		return newGuideReader(t, server, "adopting")
	}
	t.Run("check and export", func(t *testing.T) {
		r := start(t)
		r.follow("Check the runner").Succeeds("ok credential")
		r.follow("Export everything").Succeeds("8 imported, 0 added, 0 changed, 0 destroyed")
		r.Dir = filepath.Join(r.Dir, "serviceradar")
		r.follow("Export what is new").Succeeds("Nothing was written", "No changes")
	})
	t.Run("import by name", func(t *testing.T) {
		r := start(t)
		r.Configure("")
		r.Run("init").Succeeds()
		r.saveExample("Import one object by name")
		r.follow("Import one object by name").Succeeds("1 imported, 0 added, 0 changed, 0 destroyed")
	})
	t.Run("query", func(t *testing.T) {
		clitest.NeedsTerraform(t, "1.14")
		r := start(t)
		r.Configure("")
		r.Run("init").Succeeds()
		r.saveExample("Query a part")
		r.follow("Query a part").Succeeds("1 imported, 0 added, 0 changed, 0 destroyed")
	})
}

func TestMigratingGuide(t *testing.T) {
	t.Parallel()
	const firstParty = "internal/testing/e2e/testdata/first-party/"
	server := clitest.Server(t)
	var objects map[emulator.Collection]map[string]emulator.Object
	if err := json.Unmarshal([]byte(clitest.ProjectFile(t, firstParty+"server-objects.json")), &objects); err != nil {
		t.Fatal(err)
	}
	for collection, rows := range objects {
		for _, row := range rows {
			server.Insert(collection, row)
		}
	}
	r := newGuideReader(t, server, "migrating")
	_, resources, _ := strings.Cut(clitest.ProjectFile(t, firstParty+"main.tf"), "\n}\n")
	r.Write("main.tf", clitest.ProjectFile(t, firstParty+"main.tf"))
	r.Write("terraform.tfstate", clitest.ProjectFile(t, firstParty+"terraform.tfstate"))
	r.Write("ca.pem", server.CACertificate)
	r.Env["TF_VAR_material"] = "never-sent"
	r.Run("init").Succeeds()

	r.Write("main.tf", clitest.FromGuide(t, "migrating", "Steps", "terraform")+resources)
	r.follow("Steps").Succeeds("Successfully replaced provider for 4 resources", "No changes.").Without("Error")
	nothingWasWritten(t, server)

	rule, secret := server.Objects(emulator.Rules)[0], server.Objects(emulator.Secrets)[0]
	server.Edit(emulator.Rules, rule.Text("id"), emulator.Object{"tls_policy": "skip_verify", "metadata": emulator.Object{"by": "hand"}})
	server.Edit(emulator.Secrets, secret.Text("id"), emulator.Object{"credential_kind": "snmp"})
	r.Apply().Succeeds(`"skip_verify" -> "verify"`, "0 added, 1 changed, 0 destroyed")
	clitest.Has(t, server.Objects(emulator.Rules)[0], emulator.Object{"tls_policy": "verify", "metadata": emulator.Object{"by": "hand"}})
	if strings.Contains(r.Read("terraform.tfstate"), secret.Text("public_fingerprint")) {
		t.Error("state still holds a guessable fingerprint")
	}
}

func TestMonitoringGuide(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := signedInWorkspace(t, server, server.Credentials)
	config := clitest.FromGuide(t, "rules", "Alert on logs", "terraform")
	for _, heading := range []string{"Sign-in", "Role profiles"} {
		config += clitest.FromGuide(t, "access", heading, "terraform")
	}
	w.Configure(config + clitest.FromGuide(t, "plugins", "Assignments", "terraform"))
	w.Env["TF_VAR_probe_key"] = "probe-material"
	w.Apply().Succeeds("4 added")
	clitest.Has(t, server.Objects(emulator.AlertRules)[0], emulator.Object{"name": "link flaps", "threshold": 3})
	w.Run("plan").Succeeds().Without("will be created", "will be updated", "replaced")
}
