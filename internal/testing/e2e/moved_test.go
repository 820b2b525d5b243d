package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/provider"
)

func TestMovedFromTheFirstPartyProvider(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	for collection, objects := range decodedAs[map[emulator.Collection]map[string]emulator.Object](t, firstPartyText(t, "server-objects.json")) {
		for _, object := range objects {
			server.Insert(collection, object)
		}
	}
	w := clitest.NewWorkspace(t, server)
	// The CLI wants a schema from the provider that is being left, so this binary stands in under its addresses.
	overrides := ""
	for _, address := range []string{provider.Address, "registry.terraform.io/carverauto/serviceradar", "registry.opentofu.org/carverauto/serviceradar"} {
		overrides += fmt.Sprintf("%q = %q\n", address, filepath.Dir(clitest.Binary()))
	}
	w.Write("cli.tfrc", fmt.Sprintf("provider_installation {\ndev_overrides {\n%s}\nfilesystem_mirror { path = %q }\n}\n", overrides, t.TempDir()))
	w.Env["TF_CLI_CONFIG_FILE"], w.Env["TF_VAR_material"] = filepath.Join(w.Dir, "cli.tfrc"), "never-sent"
	w.Write("ca.pem", server.CACertificate)
	w.Write("terraform.tfstate", clitest.ProjectFile(t, "internal/testing/e2e/testdata/first-party/terraform.tfstate"))
	config := strings.NewReplacer(`"x"`, `"moved"`, ".x.", ".moved.").Replace(firstPartyText(t, "main.tf"))
	for _, name := range []string{"network_credential_secret", "network_credential_rule", "ansible_controller", "ansible_repository"} {
		config += fmt.Sprintf("moved {\nfrom = serviceradar_%[1]s.x\nto = serviceradar_%[1]s.moved\n}\n", name)
	}
	w.Write("main.tf", config)

	w.Apply().Succeeds("has moved to", "0 added, 0 changed, 0 destroyed")
	nothingWasWritten(t, server)
	state := w.Read("terraform.tfstate")
	if strings.Contains(state, "carverauto") || strings.Count(state, `"moved"`) != 4 {
		t.Errorf("want four resources, all of this provider:\n%s", state)
	}
	w.Settled()
}
