package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// fleetWorkspace manages the first objects of a server that holds more.
func fleetWorkspace(t *testing.T, managed, held int) (*emulator.Server, *clitest.Workspace, clitest.Fleet) {
	t.Helper()
	server := clitest.Server(t, emulator.Options{SkipContractCheck: held > 100})
	fleet := clitest.NewFleet(server, held)[:managed]
	w := clitest.NewWorkspace(t, server)
	w.Configure(fleet.Config())
	w.Write("terraform.tfstate", fleet.State())
	return server, w, fleet
}

func readCounts(server *emulator.Server) (singles, listings int) {
	for _, request := range server.Requests() {
		if family.IsUUID(path.Base(request.Path)) {
			singles++
		} else {
			listings++
		}
	}
	server.ResetRequests()
	return singles, listings
}

func TestALargePlanTakesElevenRequests(t *testing.T) {
	t.Parallel()
	server, w, _ := fleetWorkspace(t, 600, 2000)
	w.Settled()
	if singles, listings := readCounts(server); singles != 7 || listings != 4 {
		t.Errorf("%d single reads and %d listings, want 7 and 4", singles, listings)
	}
	w.Settled("-target=serviceradar_network_credential_rule.object_3")
	if singles, listings := readCounts(server); singles != 2 || listings != 0 {
		t.Errorf("-target made %d single reads and %d listings, want one read for the rule and one for its secret", singles, listings)
	}
}

func TestAWriteIsOneRequestOnAReusedConnection(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	config := func(lines ...string) (text string) {
		for i := range 6 {
			label := fmt.Sprint("object_", i)
			off := append([]string{"enabled = false"}, lines...)
			text += clitest.Secret(label, lines...) + clitest.Rule(label, off...) + clitest.Controller(label, off...) + clitest.Repository(label, lines...)
		}
		return text + clitest.Secret("test", lines...)
	}
	// The update and the delete name versions that were taken from listings.
	for _, round := range [][2]string{{http.MethodPost, config()}, {http.MethodPatch, config(`description = "new"`)}, {http.MethodDelete, config()}} {
		for _, controller := range server.Objects(emulator.Controllers) {
			server.Edit(emulator.Controllers, controller.Text("id"), emulator.Object{"awx_version": round[0]})
		}
		w.Configure(round[1])
		w.Run("plan", "-out=tfplan", fmt.Sprint("-destroy=", round[0] == http.MethodDelete)).Succeeds()
		server.ResetRequests()
		connections := server.Connections()
		w.Run("apply", "-parallelism=2", "tfplan").Succeeds()
		requests := server.Requests()
		for _, request := range requests {
			if request.Method != round[0] || request.Status >= 300 {
				t.Errorf("%s %s got %d in the %s round", request.Method, request.Path, request.Status, round[0])
			}
		}
		if opened := server.Connections() - connections; len(requests) != 25 || opened > 4 {
			t.Errorf("%s: %d requests on %d connections, want 25 on a few", round[0], len(requests), opened)
		}
	}
}

func TestSharedReadsPlanAsSingleReadsDo(t *testing.T) {
	t.Parallel()
	server, w, fleet := fleetWorkspace(t, 60, 60)
	w.Apply("-refresh-only").Succeeds()
	random := rand.New(rand.NewPCG(4, 4))
	for _, member := range fleet {
		switch random.IntN(6) {
		case 0:
			server.Edit(clitest.Collection(member.Family), member.ID, emulator.Object{"description": "by hand"})
		case 1:
			if member.Family.Rotate == nil {
				server.Remove(clitest.Collection(member.Family), member.ID)
			} else {
				server.Rotate(member.ID, map[string]string{"api_token": "by hand"})
			}
		}
	}
	plan := func() string {
		saved := w.Plan()
		return family.Document(saved.ResourceChanges) + family.Document(saved.ResourceDrift)
	}
	shared := plan()
	w.Env["SERVICERADAR_SHARED_READS"] = "false"
	server.ResetRequests()
	if single := plan(); single != shared || !strings.Contains(single, `"create"`) || !strings.Contains(single, `"update"`) {
		t.Errorf("the plans differ, or are empty:\n%s\n%s", shared, single)
	}
	if singles, _ := readCounts(server); singles != len(fleet) {
		t.Errorf("%d single reads without sharing, want %d", singles, len(fleet))
	}
}
