package main

import (
	"fmt"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// mostRequestsPerRoute bounds the plan and the apply of an edit of a route's steps.
const mostRequestsPerRoute = 15

// teamRoutes has a route for each team, which tells the team's own channel.
func teamRoutes(count int, condition string) string {
	return fmt.Sprintf(`
resource "serviceradar_notification_route" "team" {
  count             = %d
  name              = "Team ${count.index}"
  match_labels      = { team = "team-${count.index}" }
  steps             = [{ channels = ["team-${count.index}"], condition = %q }]
}
`, count, condition)
}

func (b bench) addTeamChannels(count int) {
	for i := range count {
		b.server.AddChannel(fmt.Sprint("team-", i))
	}
}

// editRoutes prints what it takes to plan and apply other steps for so many routes.
func (m method) editRoutes(count int) error {
	if count == 0 {
		return nil
	}
	return m.onNewBench(func(b bench) error {
		if err := b.buildEstate(estateSize{checks: count, routes: count}); err != nil {
			return err
		}
		if err := b.writeFile("routes.tf", teamRoutes(count, "always")); err != nil {
			return err
		}
		result, err := b.run(clitest.CLI(), nil, "apply", "-auto-approve", "-target=serviceradar_notification_route.team")
		if err != nil {
			return err
		}
		if policies := len(b.server.Objects(emulator.Policies)); policies != 2*count {
			return fmt.Errorf("the edit of %d routes left %d policies", count, policies)
		}
		fmt.Printf("editing the steps of %d routes: %s\n", count, result)
		if result.requests > mostRequestsPerRoute*count {
			return fmt.Errorf("that is more than %d requests for each route", mostRequestsPerRoute)
		}
		return nil
	})
}
