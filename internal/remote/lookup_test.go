package remote_test

import (
	"errors"
	"fmt"
	"maps"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func texts(pairs ...string) family.Record {
	values := family.Record{}
	for i := 0; i < len(pairs); i += 2 {
		values[pairs[i]] = types.StringValue(pairs[i+1])
	}
	return values
}

// sharedRequests makes look-ups ten at a time, checks that single ones agree, and returns what the shared ones cost.
func sharedRequests(t *testing.T, server *emulator.Server, f *family.Family, wanted []family.Record) int {
	t.Helper()
	store, found, errs := splittingStore(t, server, true), make([]family.Record, len(wanted)), make([]error, len(wanted))
	var workers sync.WaitGroup
	for worker := range 10 {
		workers.Go(func() {
			for i := worker; i < len(wanted); i += 10 {
				found[i], errs[i] = store.Find(t.Context(), f, wanted[i])
			}
		})
	}
	workers.Wait()
	if err := errors.Join(errs...); err != nil {
		t.Fatalf("%s: %.300v", f.Noun, err)
	}
	requests, single := len(server.Requests()), splittingStore(t, server, false)
	for i := len(wanted) - 1; i >= 0; i -= 1 + len(wanted)/20 {
		object, err := single.Find(t.Context(), f, wanted[i])
		if err != nil || !maps.EqualFunc(object, found[i], attr.Value.Equal) {
			t.Errorf("%s %v\nshared %v\nsingle %v %v", f.Noun, wanted[i], found[i], object, err)
		}
	}
	return requests
}

func TestLookUpsShareAListing(t *testing.T) {
	t.Parallel()
	server, _ := fleetServer(t, 0)
	others := map[*family.Family]emulator.Object{
		families.PluginAssignment:        {"plugin_package_id": server.Objects(emulator.PluginPackages)[0]["id"]},
		families.NetworkCredentialSecret: {"provider": "awx"},
		families.NetworkCredentialRule:   {"provider": "awx", "scope_type": "agent", "scope_value": "edge-1"},
	}
	for _, f := range families.All {
		if f.List == nil || len(f.FindBy) == 0 || f.FindBy[0] == f.Key {
			continue
		}
		var wanted []family.Record
		for i := range 200 {
			name := fmt.Sprintf("n%d@example.com", i)
			fields := emulator.Object{f.FindBy[0]: name}
			maps.Copy(fields, others[f])
			server.Insert(clitest.Collection(f), fields)
			wanted = append(wanted, texts(f.FindBy[0], name))
		}
		if lone, all := sharedRequests(t, server, f, wanted[:1]), sharedRequests(t, server, f, wanted); lone != 1 || all > 3 {
			t.Errorf("%s: one look-up took %d requests, and 200 took %d", f.Noun, lone, all)
		}
	}
}

func TestLookUpsPastTheCap(t *testing.T) {
	t.Parallel()
	server, _ := fleetServer(t, 0)
	for _, scope := range []string{"a", "b", "c"} {
		insertRules(server, 300, emulator.Object{"scope_value": scope})
	}
	insertRules(server, 1, emulator.Object{"scope_value": "c", "name": "last"})
	var wanted []family.Record
	for i := range 200 {
		wanted = append(wanted, texts("name", fmt.Sprint("rule-", i), "scope_value", []string{"a", "b", "c"}[i%3]))
	}
	f := families.NetworkCredentialRule
	if requests := sharedRequests(t, server, f, wanted); requests > 12 {
		t.Errorf("200 look-ups took %d requests", requests)
	}

	store := splittingStore(t, server, true)
	for range 3 {
		// The capped listing holds just one of the three that are called rule-299.
		for name, matches := range map[string]int{"rule-299": 3, "last": 1, "nobody": 0} {
			_, err := store.Find(t.Context(), f, texts("name", name))
			if mismatch, _ := errors.AsType[*remote.MatchError](err); (err == nil) != (matches == 1) || err != nil && (mismatch == nil || len(mismatch.Candidates) != matches) {
				t.Errorf("%s has %d matches: %v", name, matches, err)
			}
		}
	}
}

func TestALookUpSeesWhatCameAfterTheListing(t *testing.T) {
	t.Parallel()
	server, fleet := fleetServer(t, 4)
	f, store, old := families.AnsibleRepository, splittingStore(t, server, true), texts("name", fleet[3].Label)
	if _, err := store.Find(t.Context(), f, old); err != nil {
		t.Fatal(err)
	}
	server.Insert(emulator.Repositories, emulator.Object{"name": "new"})
	if _, err := store.Find(t.Context(), f, texts("name", "new")); err != nil {
		t.Error(err)
	}
	store.BeginWrite(f)()
	server.Remove(emulator.Repositories, fleet[3].ID)
	if _, err := store.Find(t.Context(), f, old); !errors.As(err, new(*remote.MatchError)) {
		t.Errorf("a listing answered after a write: %v", err)
	}
}
