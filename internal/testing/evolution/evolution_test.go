package evolution

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/released"
)

var evolve = flag.Bool("evolution", false, "regenerate the provider with changes of the API, and run it on released state")

func TestMain(m *testing.M) { clitest.Main(m) }

func TestChangesOfTheAPI(t *testing.T) {
	if !*evolve {
		t.Skip("needs -evolution, since it generates and builds the provider twice")
	}
	t.Run("compatible", func(t *testing.T) {
		t.Parallel()
		b := build(t, "compatible", slices.DeleteFunc(slices.Clone(changes), func(c change) bool { return c.breaks }))
		t.Run("verdict", b.checkVerdicts)
		b.onEachServer(t, b.checkSettles)
		t.Run("argument", b.checkArguments)
		t.Run("values that the server holds already", b.checkHeldValues)
	})
	t.Run("breaking", func(t *testing.T) {
		t.Parallel()
		b := build(t, "breaking", slices.DeleteFunc(slices.Clone(changes), func(c change) bool { return !c.breaks }))
		t.Run("verdict", b.checkVerdicts)
		b.onEachServer(t, b.checkOpens)
	})
}

// unrelatedEdits has the released configuration write each family that has a new argument, and leave that out.
const unrelatedEdits = `
resource "serviceradar_ansible_repository" "playbooks" { description = "Edited." }
resource "serviceradar_role_profile" "on_call" { description = "Edited." }
resource "serviceradar_event_rule" "link_down" { priority = 7 }
resource "serviceradar_declarative_check" "probes" { description = "Edited." }
resource "serviceradar_declarative_check" "tcp" {
  tcp = { host = "192.0.2.11", port = 5433, agent_id = "edge-1" }
}
`

// checkSettles is the promise of a compatible change. An upgrade replaces nothing and writes nothing, and edits still work.
func (b batch) checkSettles(t *testing.T, s scene, refresh string) {
	updates := released.PlannedUpdates(t, s.Plan(refresh))
	if refresh == "-refresh=true" && len(updates) > 0 {
		t.Errorf("the plan changes %v, want nothing", updates)
	}
	s.Run("apply", "tfplan").Succeeds()
	s.wroteNothing(t)
	plan := s.Settled(refresh)
	for _, c := range b.changes {
		if c.warning != "" {
			plan.Succeeds(c.warning)
		}
	}

	s.Write("edits_override.tf", unrelatedEdits)
	s.Apply(refresh).Succeeds("0 added, 5 changed, 0 destroyed")
	clitest.Has(t, s.named(t, emulator.Repositories, "playbooks"), emulator.Object{"description": "Edited."})
	s.Settled()
}

// checkOpens is the promise of a breaking change: nobody is locked out of their state.
func (b batch) checkOpens(t *testing.T, s scene, refresh string) {
	var migrations []string
	for _, c := range b.changes {
		migrations = append(migrations, c.migration...)
	}
	s.Write("main.tf", strings.NewReplacer(migrations...).Replace(s.Read("main.tf")))
	if updates := released.PlannedUpdates(t, s.Plan(refresh)); updates["serviceradar_plugin_assignment.status_page"] != nil {
		t.Errorf("the plan changes %v, although the assignment's state converts", updates)
	}
	s.Env["SERVICERADAR_DISABLE_BEFORE_DESTROY"] = "true"
	s.Run("destroy", "-auto-approve", refresh).Succeeds()
	for _, collection := range []emulator.Collection{emulator.PluginAssignments, emulator.Repositories, emulator.Controllers} {
		if left := s.server.Objects(collection); len(left) > 0 {
			t.Errorf("the destroy left %d %s", len(left), collection)
		}
	}
}
