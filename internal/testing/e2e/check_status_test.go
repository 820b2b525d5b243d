package e2e

import (
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
)

func TestAPipelineWaitsForAHealthyCheck(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	server.Insert(emulator.Checks, overlaytest.Check("shop", ""))
	server.Insert(emulator.Checks, overlaytest.Check("idle", ""))
	afterLooks(server, families.DeclarativeCheck.Path+"/shop", 1, func() { server.EvaluateOnAgent("shop", "singleton", "healthy") })
	w := clitest.NewWorkspace(t, server)
	w.Configure(dataBlock("declarative_check_status", "shop", `slug = "shop"`, "wait = true") + dataBlock("declarative_check_status", "idle", `slug = "idle"`) + `
output "seen" {
  value = join(" ", [for s in [data.serviceradar_declarative_check_status.shop, data.serviceradar_declarative_check_status.idle] :
    "${s.healthy}/${s.rollup.total}/${s.rollup.healthy}/${join(",", s.instances[*].target_key)}"])
}`)
	w.Run("plan").Succeeds("true/1/1/singleton false/0/0/")
}
