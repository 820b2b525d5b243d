package remote_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
)

func TestOnlyThePublicFieldShowsInAnError(t *testing.T) {
	t.Parallel()
	server, _ := fleetServer(t, 0)
	server.Inject(emulator.Fault{Times: -1, Effect: emulator.Respond(http.StatusBadRequest, "application/json", `{"error":"invalid_request","message":"a bad hunter2"}`)})
	f := families.NetworkCredentialSecret
	for _, public := range []string{"username", "user"} {
		_, err := storeFor(t, server, false).Write(t.Context(), f, f.Create, family.Call{Material: map[string]string{public: "a", "auth_password": "hunter2"}})
		if text := fmt.Sprint(err); !strings.Contains(text, "invalid_request") || !strings.Contains(text, "a bad (sensitive)") {
			t.Errorf("with %s: %v", public, err)
		}
	}
}

func TestACheckIsImportedByItsUUID(t *testing.T) {
	t.Parallel()
	server, _ := fleetServer(t, 0)
	server.Insert(emulator.Checks, overlaytest.Check("disk", ""))
	store, f := storeFor(t, server, true), families.DeclarativeCheck
	rows, err := store.List(t.Context(), f, nil)
	if err != nil {
		t.Fatal(err)
	}
	if found, err := store.Resolve(t.Context(), f, strings.ToUpper(rows[0].Text(family.ID))); err != nil || f.KeyOf(found) != "disk" {
		t.Errorf("found %v: %v", found, err)
	}
}
