package guard_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/guard"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/precondition"
)

func controller(b *overlaytest.Bench) family.Record {
	b.Parts.Writer = precondition.IfMatch()
	id := b.Server.Insert(emulator.Secrets, emulator.Object{"name": "s", "provider": "awx", "auth_method": "bearer_token"})
	return b.Insert(emulator.Object{"name": "c", "base_url": "https://awx.example.com", "agent_id": "edge-1", "sync_credential_secret_id": id})
}

func TestProtectionHoldsAtPlanAndAtDelete(t *testing.T) {
	b := overlaytest.New(t, families.AnsibleController)
	state := records.Merged(controller(b), family.Record{guard.ProtectionArgument: types.BoolValue(true)})
	protection := &guard.Protection{Next: guard.Delete{}}
	destroy, replace, remove := b.Change(state, nil), b.Change(nil, family.Record{}), b.Change(state, nil)
	replace.Replacement = &lifecycle.Replacement{Prior: state}
	protection.Review(t.Context(), destroy)
	protection.Review(t.Context(), replace)
	if err := protection.Remove(t.Context(), remove); err == nil || len(clitest.Writes(b.Server)) > 0 {
		t.Errorf("got %v after %v", err, clitest.Writes(b.Server))
	}
	overlaytest.Says(t, destroy, "Cannot destroy protected")
	overlaytest.Says(t, replace, "Cannot replace protected")
	overlaytest.Says(t, remove, "Cannot destroy protected")
}

type refusing struct{}

func (refusing) Remove(context.Context, *lifecycle.Change) error { return errors.New("refused") }

func TestAFailedDeleteSwitchesBackOn(t *testing.T) {
	b := overlaytest.New(t, families.AnsibleController)
	c := b.Change(controller(b), nil)
	err := (&guard.Switch{DisableFirst: true, Next: refusing{}}).Remove(t.Context(), c)
	if writes := clitest.Writes(b.Server); err == nil || !strings.HasSuffix(writes[0].Path, "/disable") {
		t.Errorf("got %v after %v", err, writes)
	}
	overlaytest.Says(t, c, `Cannot destroy controller "c"`)
	clitest.Has(t, b.Server.Objects(emulator.Controllers)[0], emulator.Object{"enabled": true})
}

func TestAbsenceCountsOnlyWhereTheObjectWasSeen(t *testing.T) {
	qa, production := overlaytest.New(t, families.EventRule), overlaytest.New(t, families.EventRule)
	here, there := qa.Change(overlaytest.Text("name", "a"), nil), production.Change(overlaytest.Text("name", "a"), nil)
	guard.Endpoint{}.Observed(t.Context(), here, lifecycle.Observation{})
	there.Private = here.Private
	guard.Endpoint{}.Absent(t.Context(), here)
	guard.Endpoint{}.Absent(t.Context(), there)
	overlaytest.Says(t, here)
	overlaytest.Says(t, there, "Wrong endpoint")
}

func TestAnObjectIsNotBothKeptAndDestroyed(t *testing.T) {
	b, sole, state := overlaytest.New(t, families.EventRule), &guard.SingleAddress{}, overlaytest.Text("id", "one")
	keep, destroySame, destroyOther := b.Change(state, state), b.Change(state, nil), b.Change(state, nil)
	destroyOther.Private = family.Members(`{"entry":"another"}`)
	for _, c := range []*lifecycle.Change{keep, destroySame, destroyOther} {
		sole.Review(t.Context(), c)
	}
	overlaytest.Says(t, destroySame)
	overlaytest.Says(t, destroyOther, "both keeps and destroys")
}
