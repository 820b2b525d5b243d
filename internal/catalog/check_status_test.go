package catalog_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
)

func TestOnlyARecentHealthyVerdictCounts(t *testing.T) {
	t.Parallel()
	f := families.DeclarativeCheck
	b := overlaytest.New(t, f)
	s := b.Server
	s.Advance(24 * time.Hour) // the server's clock is not ours
	s.Insert(emulator.Checks, overlaytest.Check("shop", ""))
	poll := 5 * time.Minute
	expect := func(good bool, says string) catalog.Observation {
		t.Helper()
		seen, err := catalog.ObserveCheck(t.Context(), b.Parts.Store, "shop", poll)
		if err != nil || seen.Good != good || !strings.Contains(seen.Summary, says) || seen.Final != strings.Contains(says, "does not run") {
			t.Errorf("got %v, %q, %v; want %v, %q", seen.Good, seen.Summary, err, good, says)
		}
		s.Advance(time.Second)
		return seen
	}
	if seen := expect(false, "no instances"); seen.Interval != 10*time.Minute || seen.Values["instances"].IsNull() {
		t.Errorf("got %+v", seen)
	}
	for _, evaluate := range []func(string, string, string, ...time.Time){s.EvaluateOnAgent, s.Evaluate} {
		evaluate("shop", "singleton", "degraded")
		expect(false, `"singleton" was degraded`)
		evaluate("shop", "singleton", "healthy")
		expect(true, "1 healthy")
		s.Advance(640 * time.Second)
		expect(true, "1 healthy")
		s.Advance(10 * time.Second)
		expect(false, "more than 10m45s ago")
		evaluate("shop", "singleton", "healthy")
		s.Advance(time.Second)
		s.Edit(emulator.Checks, "shop", emulator.Object{"description": s.Now().String()})
		expect(false, "before the last change")
		s.Advance(poll - 10*time.Second)
		s.EvaluateOnAgent("shop", "singleton", "healthy")
		expect(false, "may be the old graph's")
		s.Advance(10 * time.Second)
	}

	// A pass of the server hides this run's write from updated_at, and leaves one instance as it was.
	s.Evaluate("shop", "singleton", "healthy")
	if _, err := b.Parts.Store.Write(t.Context(), f, f.Update, family.Call{ID: "shop", Values: overlaytest.Text("name", "new")}); err != nil {
		t.Fatal(err)
	}
	s.Advance(poll + time.Second)
	for i := range 100 {
		s.Evaluate("shop", fmt.Sprintf("target:%03d", i), "healthy")
	}
	expect(false, `"singleton" was healthy`)
	s.Evaluate("shop", "singleton", "healthy")
	expect(true, "shows 100 of the 101")
	s.Evaluate("shop", "target:099", "down")
	expect(false, "1 down")

	s.Edit(emulator.Checks, "shop", emulator.Object{"state": "draft"})
	expect(false, "so it does not run")
	if _, err := catalog.ObserveCheck(t.Context(), b.Parts.Store, "shpo", poll); !strings.Contains(fmt.Sprint(err), `no check with the slug "shpo"`) {
		t.Errorf("got %v", err)
	}
}
