package pipelinetest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestBundleRunsBehindAProxyWithAPrivateCA(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := newUser(t, server)
	copyExample(t, "hcp-terraform", w.Dir)
	release := t.TempDir()
	w.Exec(inRepository("examples/hcp-terraform/bundle.sh"),
		writeZip(t, release, platform, providerBytes(t)), writeZip(t, release, "windows_arm64", []byte("a colleague's build"))).Succeeds()
	if lock := w.Read(".terraform.lock.hcl"); strings.Count(lock, `"h1:`) != 2 {
		t.Fatalf("the lock file should cover both platforms:\n%s", lock)
	}

	// This is the remote runner's part: it has the folder, the workspace's variables, and a backend of its own.
	must(t, os.Remove(filepath.Join(w.Dir, "cloud.tf")))
	proxy := startProxy(t, server)
	w.Env["HTTPS_PROXY"], w.Env["TF_VAR_endpoint"] = proxy.URL, proxy.Endpoint
	delete(w.Env, "SERVICERADAR_ENDPOINT")
	delete(w.Env, "SERVICERADAR_CA_CERTIFICATE")
	w.Run("init", "-lockfile=readonly").Succeeds()

	w.Write("ca.pem", clitest.Server(t).CACertificate)
	w.Run("plan").Fails("postcondition failed", "failed tls")

	w.Write("ca.pem", server.CACertificate)
	w.Apply().Succeeds("1 added")
	clitest.Has(t, named(t, server, emulator.Repositories, "Playbooks"), emulator.Object{"git_ref": "main"})
	if proxy.Tunnels() == 0 {
		t.Fatal("nothing went through the proxy")
	}
}
