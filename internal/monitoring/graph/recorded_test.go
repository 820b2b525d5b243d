package graph_test

import (
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
)

// checkOf reads a check that is written as the resource's arguments.
func checkOf(t *testing.T, arguments string) *graph.Check {
	t.Helper()
	return codec.ParseCheck(clitest.Arguments(t, families.DeclarativeCheck, arguments))
}

// The verdicts are those of ServiceRadar's own runner, for random graphs against servers on loopback.
func TestEveryRecordedVerdict(t *testing.T) {
	situations, graphs := clitest.RecordedVerdicts(t)
	agreed := 0
	for i, recorded := range graphs {
		check := checkOf(t, string(recorded.Check))
		for name, want := range recorded.Status {
			if got, err := check.Evaluate(graph.Situation{Conditions: situations[name]}); err != nil || got.Status != want {
				t.Errorf("graph %d, %s: got %s, %v; want %s", i, name, got.Status, err, want)
			} else {
				agreed++
			}
		}
	}
	if agreed != 1973 {
		t.Errorf("%d verdicts agree, want 1973", agreed)
	}
}
