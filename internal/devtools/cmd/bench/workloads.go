package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// workload fills a server, and returns the objects that state holds.
type workload func(*emulator.Server) clitest.Fleet

var mixes = map[string]clitest.Mix{
	"rules":  {Secrets: 1, Rules: 1500, Scopes: 5},
	"fleet":  {Secrets: 400, Rules: 2400, Scopes: 8, Assignments: 3200, Packages: 8},
	"checks": {Checks: 300},
}

func workloadOf(size string) (workload, error) {
	if mix, named := mixes[size]; named {
		return func(server *emulator.Server) clitest.Fleet { return clitest.NewMixedFleet(server, mix) }, nil
	}
	managedText, heldText, partial := strings.Cut(size, "/")
	if !partial {
		heldText = managedText
	}
	managed, err := strconv.Atoi(managedText)
	held, heldErr := strconv.Atoi(heldText)
	if err != nil || heldErr != nil || managed < 1 || held < managed {
		return nil, fmt.Errorf("bad size %q: give N, N/M with M at least N, rules, fleet or checks", size)
	}
	return func(server *emulator.Server) clitest.Fleet { return clitest.NewFleet(server, held)[:managed] }, nil
}
