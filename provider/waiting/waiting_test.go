package waiting

import (
	"context"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestTheDefaultWaitOutlastsTheSyncInterval(t *testing.T) {
	t.Parallel()
	for timeout, want := range map[string]time.Duration{"": 65 * time.Minute, "2m": 2 * time.Minute} {
		server, err := emulator.Start(emulator.Options{})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(server.Close)
		settings, err := client.Resolve(client.Arguments{Endpoint: server.URL, APIToken: server.APIToken, CACertificate: server.CACertificate}, "test")
		if err != nil {
			t.Fatal(err)
		}
		settings.FirstPause = time.Millisecond
		store := remote.New(client.New(settings), false)
		id := server.Insert(emulator.Repositories, emulator.Object{"name": "a", "git_url": "https://git.example.com/a.git", "sync_interval_seconds": 3600})
		server.Sync(id, "ok")
		server.Advance(time.Second)
		server.Edit(emulator.Repositories, id, emulator.Object{"git_ref": "next"})

		var deadline time.Time
		looks, before := 0, time.Now()
		config := family.Record{WaitArgument: types.BoolValue(true), TimeoutArgument: types.StringValue(timeout)}
		seen, err := Await(t.Context(), store, config, func(ctx context.Context) (catalog.Observation, error) {
			if looks++; looks == 3 {
				server.Advance(time.Hour)
			}
			server.RunJobs()
			deadline, _ = ctx.Deadline()
			return catalog.ObserveSync(ctx, store, id)
		})
		if err != nil || !seen.Good || looks != 3 {
			t.Errorf("timeout %q: got %q after %d looks: %v", timeout, seen.Summary, looks, err)
		}
		if deadline.Before(before.Add(want)) || deadline.After(time.Now().Add(want)) {
			t.Errorf("timeout %q: the wait would last %s, want %s", timeout, deadline.Sub(before), want)
		}
	}
}
