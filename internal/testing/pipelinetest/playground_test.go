package pipelinetest

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/playground"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestTheEnvironmentsRunOnTheEmulatorAsTheyAre(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"qa", "production"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const tick = 100 * time.Millisecond
			p, err := playground.Start(emulator.Options{Jobs: tick, Checks: tick, AgentPoll: tick, ProbeInterval: time.Hour, SkipContractCheck: true})
			must(t, err)
			t.Cleanup(p.Close)
			j := job{newRunner(t, p.Server, "."), filepath.Join("environments", name)}.withMaterial().with("WAIT", "1m")
			maps.Copy(j.Env, p.Env())

			j.step("plan").Succeeds("This plan opens no gap")
			j.step("apply").Succeeds("No changes.")
			j.step("verify").Succeeds("Verified.")
			router := named(t, p.Server, emulator.Checks, name+" "+name+"-router").Text("slug")
			j.step("drill").Fails("DRILL_CHECK")
			j.with("DRILL_CHECK", router).step("drill").Succeeds()
			var got []string
			for _, message := range p.NewMessages() {
				got = append(got, playground.Heading(message))
			}
			channel := map[string]string{"qa": "qa-chat", "production": "production-on-call"}[name]
			if want := []string{"PAGE to " + channel, "ALL CLEAR to " + channel}; !slices.Equal(got, want) {
				t.Errorf("the channels were sent %q, want %q", got, want)
			}
		})
	}
}
