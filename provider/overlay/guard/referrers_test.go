package guard_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/guard"
)

func TestADestroyWarningListsEachKindOnceAndPassesOverARefusal(t *testing.T) {
	b := overlaytest.New(t, families.RoleProfile)
	b.Server.Inject(emulator.Fault{Path: families.User.Path, Times: -1, Effect: emulator.Respond(http.StatusForbidden, "application/json", `{"error":"forbidden"}`)})
	for _, name := range []string{"one", "two"} {
		c := b.Change(b.Insert(emulator.Object{"name": name, "permissions": []string{"devices.view"}}), nil)
		guard.DestroyWarning{Families: families.All}.Review(t.Context(), c)
		overlaytest.Says(t, c, "This plan deletes")
		if detail := (*c.Diags)[0].Detail(); detail != families.RoleProfile.DestroyWarning {
			t.Errorf("got %s", detail)
		}
	}
	for _, route := range []string{families.User.Path, families.AuthorizationSettings.Path} {
		reads := 0
		for _, request := range b.Server.Requests() {
			if strings.HasPrefix(request.Path, route) {
				reads++
			}
		}
		if reads != 1 {
			t.Errorf("%s was read %d times, want once", route, reads)
		}
	}
}
