package idempotency_test

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/idempotency"
)

// checkBench returns an empty server, and the plan of a check that equals overlaytest.Check.
func checkBench(t *testing.T) (*overlaytest.Bench, func(slug string) family.Record) {
	f := families.DeclarativeCheck
	model := overlaytest.New(t, f)
	model.Server.Insert(emulator.Checks, overlaytest.Check("model", ""))
	found, err := model.Parts.Store.Get(t.Context(), f, overlaytest.Text("slug", "model"))
	if err != nil {
		t.Fatal(err)
	}
	return overlaytest.New(t, f), func(slug string) family.Record {
		return records.Merged(f.Sendable(found, f.Writable()), overlaytest.Text("slug", slug, "name", slug))
	}
}

func TestChecksPastTheRateLimitAreCreatedWithoutA429(t *testing.T) {
	t.Parallel()
	b, planned := checkBench(t)
	b.Server.Configure(func(behavior *emulator.Behavior) { behavior.RateWindow = 3 * time.Second })
	unkeyed := &idempotency.Unkeyed{}
	var workers sync.WaitGroup
	for worker := range 10 {
		workers.Go(func() {
			for i := range 15 {
				if _, err := create(t, unkeyed, b.Change(nil, planned(fmt.Sprintf("c-%d-%d", worker, i)))); err != nil {
					t.Error(err)
				}
			}
		})
	}
	workers.Wait()
	if made, sent := len(b.Server.Objects(emulator.Checks)), len(b.Server.Requests()); made != 150 || sent != 151 || b.Server.RateLimited() != 0 {
		t.Errorf("made %d checks in %d requests, of which %d were refused", made, sent, b.Server.RateLimited())
	}
}

func TestALostAnswerTakesOnlyTheCheckThatItMade(t *testing.T) {
	t.Parallel()
	b, planned := checkBench(t)
	unkeyed := &idempotency.Unkeyed{}
	lose := func(slug string) (family.Record, error) {
		b.Server.Inject(emulator.Fault{Method: http.MethodPost, Effect: emulator.LoseAnswer()})
		return create(t, unkeyed, b.Change(nil, planned(slug)))
	}
	b.Server.Insert(emulator.Checks, overlaytest.Check("before-the-run", ""))
	if object, err := lose("ours"); err != nil || object.Text("slug") != "ours" {
		t.Errorf("got %v, %v", object, err)
	}
	b.Server.Insert(emulator.Checks, overlaytest.Check("after-the-listing", ""))
	b.Server.Advance(10 * time.Second)
	for _, slug := range []string{"after-the-listing", "before-the-run"} {
		if object, err := lose(slug); err == nil {
			t.Errorf("adopted %v", object)
		}
	}
	if held := len(b.Server.Objects(emulator.Checks)); held != 3 {
		t.Errorf("the server holds %d checks", held)
	}
}
