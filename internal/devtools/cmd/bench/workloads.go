package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

type workload struct {
	name string
	// fill puts objects on a server, and returns those that state holds.
	fill func(*emulator.Server) clitest.Fleet
}

const workloadNames = "N objects, N of M on the server as N/M, rules, fleet, checks or shorthands, or a tenth of one of those as in fleet/10"

var mixes = map[string]clitest.Mix{
	"rules":      {Secrets: 1, Rules: 1500, Scopes: 5},
	"fleet":      {Secrets: 400, Rules: 2400, Scopes: 8, Assignments: 3200, Packages: 8},
	"checks":     {Checks: 300},
	"shorthands": {Shorthands: 300},
}

func workloadsOf(names string) (loads []workload, err error) {
	for _, name := range strings.Fields(strings.ReplaceAll(names, ",", " ")) {
		fill := fillerOf(name)
		if fill == nil {
			return nil, fmt.Errorf("bad workload %q: give %s", name, workloadNames)
		}
		loads = append(loads, workload{name, fill})
	}
	return loads, nil
}

// fillerOf returns nil for a bad name.
func fillerOf(name string) func(*emulator.Server) clitest.Fleet {
	first, second, hasSecond := strings.Cut(name, "/")
	if mix, named := mixes[first]; named {
		if hasSecond {
			divisor, err := strconv.Atoi(second)
			if err != nil || divisor < 1 {
				return nil
			}
			for _, count := range []*int{&mix.Secrets, &mix.Rules, &mix.Assignments, &mix.Checks, &mix.Shorthands} {
				*count = (*count + divisor - 1) / divisor
			}
		}
		return func(server *emulator.Server) clitest.Fleet {
			if mix.Checks+mix.Shorthands > 0 {
				addOtherTeams(server)
			}
			return clitest.NewMixedFleet(server, mix)
		}
	}
	if !hasSecond {
		second = first
	}
	managed, err := strconv.Atoi(first)
	held, heldErr := strconv.Atoi(second)
	if err != nil || heldErr != nil || managed < 1 || held < managed {
		return nil
	}
	return func(server *emulator.Server) clitest.Fleet { return clitest.NewFleet(server, held)[:managed] }
}

// addOtherTeams brings a server to 50 channels, with the two of the checks' own route.
func addOtherTeams(server *emulator.Server) {
	for i := range 48 {
		team := fmt.Sprint("team-", i)
		server.AddRoute(team, emulator.Object{"alert.metadata.team": team}, server.AddChannel(team))
	}
}
