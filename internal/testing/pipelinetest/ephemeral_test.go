package pipelinetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// installTLSProvider skips the test where the provider cannot be had, except in CI.
func installTLSProvider(t *testing.T, w *clitest.Workspace) {
	t.Helper()
	var reason strings.Builder
	tool := exec.CommandContext(t.Context(), inRepository("internal/devtools/scripts/tool.sh"), "terraform-provider-tls")
	tool.Stderr = &reason
	output, err := tool.Output()
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatalf("needs the tls provider: %v: %s", err, &reason)
	} else if err != nil {
		t.Skipf("needs the tls provider: %v: %s", err, &reason)
	}
	builds, err := filepath.Glob(filepath.Join(strings.TrimSpace(string(output)), "*", platform))
	if err != nil || len(builds) != 1 {
		t.Fatalf("want one build of the tls provider in %s, got %v (%v)", output, builds, err)
	}
	for _, registry := range []string{"registry.terraform.io", "registry.opentofu.org"} {
		link(t, builds[0], filepath.Join(plugins(w), registry, "hashicorp", "tls", filepath.Base(filepath.Dir(builds[0])), platform))
	}
}

func TestEphemeralMaterialReachesOnlyTheServer(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := newRunner(t, server, "ephemeral-material")
	installTLSProvider(t, w)
	w.Run("init").Succeeds()
	w.Env["TF_LOG"] = "TRACE"
	sentKey := func() string {
		return server.Material(named(t, server, emulator.Secrets, "Proxmox console").Text("id"))["private_key"]
	}

	places := map[string]string{}
	places["the plan's log"] = w.Run("plan", "-out=tfplan").Succeeds("[TRACE]").Output
	places["the saved plan"] = unpack(t, filepath.Join(w.Dir, "tfplan"))
	places["the apply's log"] = w.Run("apply", "tfplan").Succeeds("1 added").Output
	created := sentKey()

	// Every run makes another key, which must change nothing until the version rises.
	places["the empty plan's log"] = w.Settled().Output
	places["the rotation's log"] = w.Apply("-var=key_version=2").Succeeds("1 changed").Output
	rotated := sentKey()
	if rotated == created {
		t.Fatal("the rotation sent no new key")
	}
	places["the state"], places["the state's backup"] = w.Read("terraform.tfstate"), w.Read("terraform.tfstate.backup")

	// The first line of the body is the same in every such key, so it also finds those that were never sent.
	for _, key := range []string{created, rotated} {
		lines := strings.Split(strings.TrimSpace(key), "\n")
		refuseLeaks(t, places, lines[:len(lines)-2]...)
	}
}
