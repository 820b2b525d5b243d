package remote_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
)

func TestOnlyChecksWithSlotsOrBindingsAreReadSingly(t *testing.T) {
	t.Parallel()
	f, server := families.DeclarativeCheck, clitest.Server(t, emulator.Options{SkipContractCheck: true})
	secret := server.Insert(emulator.Secrets, emulator.Object{"name": "s", "provider": "awx", "auth_method": "bearer_token"})
	var states []family.Record
	for i := range 300 {
		states = append(states, overlaytest.Text("slug", server.Insert(emulator.Checks, overlaytest.Check(fmt.Sprint("plain-", i), ""))))
	}
	states = append(states, overlaytest.Text("slug", server.Insert(emulator.Checks, overlaytest.Check("with-slot", secret))))
	dropped, err := storeFor(t, server, false).Get(t.Context(), f, overlaytest.Text("slug", server.Insert(emulator.Checks, overlaytest.Check("slot-dropped", secret))))
	if err != nil {
		t.Fatal(err)
	}
	server.Edit(emulator.Checks, "slot-dropped", emulator.Object{"credential_slots": []string{}})
	server.ResetRequests()

	store := storeFor(t, server, true)
	for i, state := range append(states, dropped) {
		if i == 7 { // the listing comes next, and a 429 must not turn the rest into single reads
			server.Inject(emulator.Fault{Path: f.Path, Effect: emulator.RetryAfter(http.StatusTooManyRequests, 0)})
		}
		object, err := store.Refresh(t.Context(), f, state)
		bindings, _ := object["credential_bindings"].(types.Set)
		if err != nil || len(bindings.Elements()) != i/300 {
			t.Fatalf("%s has the bindings %v: %v", f.KeyOf(state), bindings, err)
		}
	}
	reads := 0
	for _, request := range server.Requests() {
		if strings.HasPrefix(request.Path, f.Path) {
			reads++
		}
	}
	if want := 7 + 2 + 2; reads != want {
		t.Errorf("%d reads, want %d: the first seven, the listing twice, and two checks", reads, want)
	}
}
