package guard_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/guard"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/precondition"
)

func checkReads(server *emulator.Server) (reads int) {
	for _, request := range server.Requests() {
		if strings.Contains(request.Path, string(emulator.Checks)) {
			reads++
		}
	}
	server.ResetRequests()
	return reads
}

func TestARefusedDeleteNamesABindingThatOutlivedItsSlot(t *testing.T) {
	b, inUse := overlaytest.New(t, families.NetworkCredentialSecret), &guard.InUse{Families: families.All}
	b.Parts.Writer = precondition.IfMatch()
	secret := b.Insert(emulator.Object{"name": "s", "provider": "awx", "auth_method": "bearer_token"})
	for i := range 5 {
		b.Server.Insert(emulator.Checks, overlaytest.Check(fmt.Sprint("plain-", i), ""))
	}
	b.Server.Insert(emulator.Checks, overlaytest.Check("with-slot", secret.Text("id")))
	b.Server.Insert(emulator.Checks, overlaytest.Check("slot-dropped", secret.Text("id")))
	b.Server.Edit(emulator.Checks, "slot-dropped", emulator.Object{"credential_slots": []string{}})

	replace := b.Change(secret, secret)
	replace.Replacement = &lifecycle.Replacement{Prior: secret, Preview: true}
	inUse.Review(t.Context(), replace)
	overlaytest.Says(t, replace, "which is in use")
	if reads := checkReads(b.Server); reads != 2 {
		t.Errorf("the plan read checks %d times, want the list and the one with a slot", reads)
	}

	refused := func() string { return fmt.Sprint(inUse.Remove(t.Context(), b.Change(secret, nil))) }
	if text := refused(); !strings.Contains(text, `check "with-slot"`) || !strings.Contains(text, `check "slot-dropped"`) || strings.Contains(text, "plain-") {
		t.Errorf("got %s", text)
	}
	b.Server.Remove(emulator.Checks, "with-slot")
	b.Server.ResetRequests()
	if text, reads := refused(), checkReads(b.Server); strings.Contains(text, "with-slot") || !strings.Contains(text, "slot-dropped") || reads != 2 {
		t.Errorf("after %d more reads, got %s", reads, text)
	}

	b.Server.Insert(emulator.Controllers, emulator.Object{"name": "c", "base_url": "https://awx.example.com", "agent_id": "edge-1", "sync_credential_secret_id": secret.Text("id")})
	b.Server.Inject(emulator.Fault{Path: families.DeclarativeCheck.Path, Times: -1, Effect: emulator.Respond(http.StatusForbidden, "application/json", `{"error":"forbidden"}`)})
	if text := refused(); !strings.Contains(text, `controller "c"`) || strings.Contains(text, "check") {
		t.Errorf("for an account that may not read checks, got %s", text)
	}
}
