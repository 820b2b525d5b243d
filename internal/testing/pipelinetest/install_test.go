package pipelinetest

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/provider"
)

// initAndApply is a first configuration, which has no version constraint.
func initAndApply(t *testing.T, w *clitest.Workspace, server *emulator.Server) {
	t.Helper()
	w.Configure(`resource "serviceradar_ansible_repository" "first" {
  name    = "Playbooks"
  git_url = "https://git.example.com/ops/playbooks.git"
}`)
	w.Env["TF_DISABLE_PLUGIN_TLS"] = "" // as a user's CLI starts the plugin
	w.Run("init").Succeeds(provider.Address + " v" + version)
	w.Apply().Succeeds("1 added")
	clitest.Has(t, named(t, server, emulator.Repositories, "Playbooks"), emulator.Object{"git_ref": "main"})
}

func TestInstallServesAPlainInit(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := newUser(t, server)
	install := inRepository("internal/devtools/scripts/install.sh")

	w.Exec(install, clitest.Binary(), "v"+version).Exits(2, "no v in front")
	w.Write("older", "an older build")
	w.Exec(install, "older", version).Succeeds().Without("replaced", "provider_installation")
	said := w.Exec(install, clitest.Binary(), version).Succeeds("replaced a different build").Stdout

	initAndApply(t, w, server)
	w.Exec("bash", "-c", regexp.MustCompile(`(?m)^ .* check$`).FindString(said)).Succeeds("readable")

	must(t, os.WriteFile(filepath.Join(w.Env["HOME"], ".terraformrc"), []byte("provider_installation {\n}\n"), 0o600))
	w.Exec(install, clitest.Binary(), version).Succeeds("has a provider_installation block", plugins(w)).Without("replaced")
}

func TestZipInstallsThroughAMirror(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := newUser(t, server)
	writeZip(t, filepath.Join(plugins(w), provider.Address), platform, providerBytes(t))
	initAndApply(t, w, server)
}
