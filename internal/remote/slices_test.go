package remote_test

import (
	"errors"
	"maps"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// refreshFromState is refreshAll for objects whose values state holds.
func refreshFromState(t *testing.T, store *remote.Store, fleet clitest.Fleet, state []family.Record) []family.Record {
	t.Helper()
	refreshed := make([]family.Record, len(fleet))
	var workers sync.WaitGroup
	for worker := range 10 {
		workers.Go(func() {
			for i := worker; i < len(fleet); i += 10 {
				var err error
				if refreshed[i], err = store.Refresh(t.Context(), fleet[i].Family, state[i]); err != nil && !errors.Is(err, remote.ErrAbsent) {
					t.Error(err)
				}
			}
		})
	}
	workers.Wait()
	return refreshed
}

func TestARefreshSlicesACappedList(t *testing.T) {
	for name, c := range map[string]struct {
		mix            clitest.Mix
		read, requests int
	}{
		"1,500 rules over 5 scopes":  {clitest.Mix{Secrets: 1, Rules: 1500, Scopes: 5}, 1501, 20},
		"a fleet":                    {clitest.Mix{Secrets: 400, Rules: 2400, Scopes: 8, Assignments: 3200, Packages: 8}, 6000, 45 - 8}, // a plan reads each package too
		"scopes of exactly the cap":  {clitest.Mix{Secrets: 1, Rules: 1000, Scopes: 2}, 1001, 14},
		"scopes just past the cap":   {clitest.Mix{Secrets: 1, Rules: 1002, Scopes: 2}, 1003, 16},
		"one scope, which is no use": {clitest.Mix{Secrets: 1, Rules: 600, Scopes: 1}, 601, 7 + 4 + 100},
		"few of many small scopes":   {clitest.Mix{Secrets: 1, Rules: 900, Scopes: 300}, 30, 30 + 6},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := clitest.Server(t, emulator.Options{SkipContractCheck: true})
			fleet := clitest.NewMixedFleet(server, c.mix)
			rand.New(rand.NewPCG(1, 2)).Shuffle(len(fleet), func(i, j int) { fleet[i], fleet[j] = fleet[j], fleet[i] })
			fleet = fleet[:c.read]
			single := refreshAll(t, storeFor(t, server, false), fleet)
			server.ResetRequests()
			shared := refreshFromState(t, storeFor(t, server, true), fleet, single)
			if got := len(server.Requests()); got > c.requests {
				t.Errorf("%d requests, want at most %d", got, c.requests)
			}
			for i := range fleet {
				if !maps.EqualFunc(shared[i], single[i], attr.Value.Equal) {
					t.Fatalf("%s: shared %v, single %v", fleet[i].Label, shared[i], single[i])
				}
			}
		})
	}
}

func TestARuleThatLeftItsSliceIsStillRead(t *testing.T) {
	server := clitest.Server(t, emulator.Options{SkipContractCheck: true})
	fleet := clitest.NewMixedFleet(server, clitest.Mix{Secrets: 1, Rules: 900, Scopes: 3})[800:]
	state := refreshAll(t, storeFor(t, server, false), fleet)
	server.Edit(emulator.Rules, fleet[50].ID, emulator.Object{"scope_value": "elsewhere"})
	server.Remove(emulator.Rules, fleet[60].ID)
	sameAsSingleReads(t, server, fleet, refreshFromState(t, storeFor(t, server, true), fleet, state))
}
