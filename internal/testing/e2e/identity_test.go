package e2e

import (
	"encoding/json"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestImportByIdentity(t *testing.T) {
	t.Parallel()
	clitest.NeedsTerraform(t, "1.12")
	clitest.Steps(t, clitest.Server(t),
		resource.TestStep{
			Config:            clitest.Repository("test"),
			ConfigStateChecks: []statecheck.StateCheck{statecheck.ExpectIdentityValueMatchesState(clitest.RepositoryAddress, tfjsonpath.New("id"))},
		},
		resource.TestStep{ResourceName: clitest.RepositoryAddress, ImportState: true, ImportStateKind: resource.ImportBlockWithResourceIdentity},
	)
}

func TestStateWithoutAnIdentityKeepsWorking(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	fleet, w := clitest.NewFleet(server, 4), clitest.NewWorkspace(t, server)
	server.Edit(emulator.Rules, fleet[1].ID, emulator.Object{"priority": 7})
	server.Remove(emulator.Repositories, fleet[3].ID)
	w.Configure(fleet.Config())
	w.Write("terraform.tfstate", fleet.State())
	w.Apply().Succeeds("1 added, 1 changed, 0 destroyed")
	clitest.Has(t, server.Objects(emulator.Rules)[0], emulator.Object{"id": fleet[1].ID, "priority": 100})

	t.Run("and gains one", func(t *testing.T) {
		clitest.NeedsTerraform(t, "1.12")
		var state struct {
			Resources []struct {
				Instances []struct{ Attributes, Identity struct{ ID string } }
			}
		}
		if err := json.Unmarshal([]byte(w.Read("terraform.tfstate")), &state); err != nil || len(state.Resources) != len(fleet) {
			t.Fatalf("state has %d resources (%v)", len(state.Resources), err)
		}
		for _, held := range state.Resources {
			if instance := held.Instances[0]; instance.Identity != instance.Attributes {
				t.Errorf("%s has the identity %q", instance.Attributes.ID, instance.Identity.ID)
			}
		}
	})
}
