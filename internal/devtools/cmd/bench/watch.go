package main

import (
	"fmt"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
)

// compareWatchedPlans plans an estate with no changes, and then from nothing on a server that has only its channels.
func (b bench) compareWatchedPlans(size estateSize) error {
	if _, err := b.report(fmt.Sprint("no-change plan of ", size), clitest.CLI(), "plan", "-detailed-exitcode"); err != nil {
		return err
	}
	return b.onNewBench(func(empty bench) error {
		empty.addTeamChannels(size.routes)
		config := clitest.RequiredProviders + teamRoutes(size.routes, "if_unacknowledged") + teamChecks(size, 0)
		if err := empty.writeFiles(config, ""); err != nil {
			return err
		}
		_, err := empty.report(fmt.Sprint("first plan of ", size), clitest.CLI(), "plan")
		return err
	})
}
