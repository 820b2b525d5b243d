package e2e

import (
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
)

func TestKeysThatServiceRadarNeverReadsAreDeprecated(t *testing.T) {
	t.Parallel()
	w := clitest.NewWorkspace(t, clitest.Server(t))
	w.Configure(`
resource "serviceradar_declarative_check" "test" {
  slug              = "test"
  name              = "Test"
  accepted_findings = ["*"]
  target_binding    = { mode = "singleton", selector_query = "in:devices" }
  credential_slots  = [{ slot = "api" }]
  nodes = [
    { id = "journey", http_journey = {
      timeout_ms      = 1000
      credential_slot = "api"
      steps           = [{ url = "https://shop.example.com/", assertions = [] }]
    } },
    { id = "usage", platform_posture = { evaluator = "storage.hold_pin_pressure", consumer = "shop", params = {} } },
    { id = "seen", vantage_point = { agent_id = "edge-1", expected = "available" } },
    { id = "passed", threshold_assert = { crit = { op = "==", value = "down" } } },
    { id = "out", alert_output = {} },
  ]
  edges = [{ source = "journey", target = "passed" }, { source = "passed", target = "out" }]
}`)
	validated := w.Run("validate", "-json").Succeeds()
	for _, key := range []string{
		"target_binding.selector_query",
		"nodes[0].http_journey.timeout_ms", "nodes[0].http_journey.credential_slot", "nodes[0].http_journey.steps[0].assertions",
		"nodes[1].platform_posture.consumer", "nodes[1].platform_posture.params", "nodes[2].vantage_point.expected",
	} {
		validated.Succeeds("Deprecated key " + key)
	}
}
