package remote_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"path"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func storeFor(t *testing.T, server *emulator.Server, sharing bool) *remote.Store {
	t.Helper()
	settings, err := client.Resolve(client.Arguments{Endpoint: server.URL, APIToken: server.APIToken, CACertificate: server.CACertificate}, "test")
	if err != nil {
		t.Fatal(err)
	}
	settings.FirstPause = time.Millisecond
	return remote.New(client.New(settings), sharing, families.All...)
}

func fleetServer(t *testing.T, size int) (*emulator.Server, clitest.Fleet) {
	t.Helper()
	server := clitest.Server(t, emulator.Options{SkipContractCheck: true})
	return server, clitest.NewFleet(server, size)
}

func known(member clitest.Member) family.Record {
	return family.Record{family.ID: types.StringValue(member.ID)}
}

// refreshAll reads ten at a time, as Terraform does. An absent object is nil.
func refreshAll(t *testing.T, store *remote.Store, fleet clitest.Fleet) []family.Record {
	t.Helper()
	records := make([]family.Record, len(fleet))
	var workers sync.WaitGroup
	for worker := range 10 {
		workers.Go(func() {
			for i := worker; i < len(fleet); i += 10 {
				var err error
				if records[i], err = store.Refresh(t.Context(), fleet[i].Family, known(fleet[i])); err != nil && !errors.Is(err, remote.ErrAbsent) {
					t.Error(err)
				}
			}
		})
	}
	workers.Wait()
	return records
}

func sameAsSingleReads(t *testing.T, server *emulator.Server, fleet clitest.Fleet, shared []family.Record) {
	t.Helper()
	for i, single := range refreshAll(t, storeFor(t, server, false), fleet) {
		_, exists := server.Object(clitest.Collection(fleet[i].Family), fleet[i].ID)
		if !maps.EqualFunc(shared[i], single, attr.Value.Equal) || exists != (single != nil) {
			t.Fatalf("%s %s: exists %v\nshared %v\nsingle %v", fleet[i].Family.Noun, fleet[i].Label, exists, shared[i], single)
		}
	}
}

func isListing(request *http.Request) bool { return request.URL.Query().Get("limit") == "500" }

// A plan is a function of configuration and of what the reads return, so equal reads give an equal plan.
func TestSharedReadsEqualSingleReads(t *testing.T) {
	for seed, perFamily := range []int{1, 2, 11, 199, 201, 499, 500, 501, 1001} {
		t.Run(fmt.Sprint(perFamily, " in each family"), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 4))
			// Eight more are deleted, so that the server is left with the size under test.
			server, fleet := fleetServer(t, 4*perFamily+8)
			random.Shuffle(len(fleet), func(i, j int) { fleet[i], fleet[j] = fleet[j], fleet[i] })
			var sample clitest.Fleet
			deleted := map[*family.Family]int{}
			for i, member := range fleet {
				switch collection := clitest.Collection(member.Family); {
				case deleted[member.Family] < 2:
					deleted[member.Family]++
					server.Remove(collection, member.ID)
				case i > 200:
					continue
				case random.IntN(4) == 0:
					server.Edit(collection, member.ID, emulator.Object{"description": fmt.Sprint(random.Int()), "name": fmt.Sprint(random.Int())})
				}
				sample = append(sample, member)
			}
			random.Shuffle(len(sample), func(i, j int) { sample[i], sample[j] = sample[j], sample[i] })
			sameAsSingleReads(t, server, sample, refreshAll(t, storeFor(t, server, true), sample))
		})
	}
}

func TestRequestCounts(t *testing.T) {
	for _, c := range []struct{ read, held, requests int }{{1, 4000, 1}, {5, 4000, 5}, {600, 600, 11}, {2000, 2000, 11}} {
		server, fleet := fleetServer(t, c.held)
		refreshAll(t, storeFor(t, server, true), fleet[:c.read])
		if got := len(server.Requests()); got != c.requests {
			t.Errorf("reading %d of %d took %d requests, want %d", c.read, c.held, got, c.requests)
		}
	}
}

func TestAListingThatCannotBeTrustedIsNotUsed(t *testing.T) {
	onListings := func(effect emulator.Effect) func(*emulator.Server) {
		return func(server *emulator.Server) {
			server.Intercept(func(request *http.Request) emulator.Effect {
				if isListing(request) {
					return effect
				}
				return nil
			})
		}
	}
	for name, arrange := range map[string]func(*emulator.Server){
		"failing":     onListings(emulator.Respond(500, "text/plain", "broken")),
		"login page":  onListings(emulator.Respond(200, "text/html", "<html></html>")),
		"short":       onListings(emulator.Respond(200, "application/json", "[]")),
		"opaque tags": func(server *emulator.Server) { server.Configure(func(b *emulator.Behavior) { b.OpaqueTags = true }) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, fleet := fleetServer(t, 60)
			arrange(server)
			shared := refreshAll(t, storeFor(t, server, true), fleet)
			singles := 0
			for _, request := range server.Requests() {
				if family.IsUUID(path.Base(request.Path)) {
					singles++
				}
			}
			if singles != len(fleet) {
				t.Errorf("%d single reads, want %d", singles, len(fleet))
			}
			sameAsSingleReads(t, server, fleet, shared)
		})
	}
}

func TestAListingNeverAnswersAfterAWriteOrForACheck(t *testing.T) {
	server, fleet := fleetServer(t, 60)
	store := storeFor(t, server, true)
	listed := refreshAll(t, store, fleet)
	f, ours, theirs := families.AnsibleRepository, 55, 59

	change := family.Record{"description": types.StringValue("ours")}
	if _, err := store.Write(t.Context(), f, f.Update, family.Call{ID: fleet[ours].ID, IfMatch: listed[ours].Text(family.ETag), Values: change}); err != nil {
		t.Fatalf("a listed version does not work as If-Match: %v", err)
	}
	if got, err := store.Refresh(t.Context(), f, known(fleet[ours])); err != nil || got.Text("description") != "ours" {
		t.Errorf("after a write: %v, %v", got, err)
	}
	server.Edit(emulator.Repositories, fleet[theirs].ID, emulator.Object{"description": "theirs"})
	if got, err := store.Get(t.Context(), f, known(fleet[theirs])); err != nil || got.Text("description") != "theirs" {
		t.Errorf("for a conflict check: %v, %v", got, err)
	}
}
