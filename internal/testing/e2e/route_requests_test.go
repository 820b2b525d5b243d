package e2e

import (
	"fmt"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestEditingStepsTakesFewRequestsAndMissesNoLink(t *testing.T) {
	t.Parallel()
	const routes, channels = 12, 80
	config := func(condition string) string {
		return clitest.Block("notification_route", "team", fmt.Sprint("count = ", routes), `name = "team-${count.index}"`,
			`match_labels = { team = "team-${count.index}" }`, `accepted_findings = ["*"]`,
			fmt.Sprintf(`steps = [{ channels = ["team-${count.index}"], condition = %q }]`, condition))
	}
	for _, singleFilter := range []bool{false, true} {
		t.Run(fmt.Sprint("single link filter ", singleFilter), func(t *testing.T) {
			t.Parallel()
			w := newShopWorkspace(t, false)
			w.server.Configure(func(b *emulator.Behavior) { b.SingleLinkFilter = singleFilter })
			var last string
			for i := range channels {
				last = w.server.AddChannel(fmt.Sprint("team-", i))
			}
			w.deploy(config("if_unacknowledged"))
			w.Configure(config("always"))
			w.Run("plan", "-out=tfplan").Succeeds()
			w.server.Insert(emulator.StepChannels, object{"step_id": w.stepsOf("team-0")[0].Text("id"), "channel_id": last})

			w.server.ResetRequests()
			w.Apply("tfplan").Fails("Someone changed", "saw in steps")
			if count := len(w.server.Requests()); count > 15*routes && !singleFilter {
				t.Errorf("the apply took %d requests for %d routes", count, routes)
			}
			w.tells("team-0", "0 if_unacknowledged team-0 team-79", 2*routes-1)
			w.tells("team-1", "0 always team-1", 2*routes-1)
		})
	}
}
