package pipelinetest

import (
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestModulePassesItsOwnTests(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t, emulator.Options{Jobs: 100 * time.Millisecond, ProbeInterval: time.Minute, Grant: time.Millisecond})
	server.ApproveRunner()
	server.SeedDevices("module-test")
	w := newRunner(t, server, "modules/site")
	w.Run("init").Succeeds()
	output := w.Run("test").Succeeds("4 passed, 0 failed").Output
	if left := server.Objects(emulator.Secrets); len(left) > 0 {
		t.Fatalf("the tests left %d secrets behind:\n%s", len(left), output)
	}
}
