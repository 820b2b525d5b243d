package ansible_test

import (
	"net/http"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/ansible"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/credential"
)

func TestControllerReferences(t *testing.T) {
	for _, mayList := range []bool{true, false} {
		b := overlaytest.New(t, families.AnsibleController)
		config := overlaytest.Text("agent_id", "egde-1", "execution_credential_secret_id", b.InsertSNMPSecret())
		want := []string{`not enrolled|"edge-1"`, "not an AWX secret|snmp"}
		if !mayList {
			want = nil
			b.Server.Inject(emulator.Fault{Method: http.MethodGet, Times: 10, Effect: emulator.Respond(http.StatusForbidden, "application/json", `{"error":"forbidden"}`)})
		}
		overlaytest.Warns(t, ansible.Controller{Secrets: &credential.Secrets{}}, b.Creating(config), want...)
		overlaytest.Warns(t, ansible.Controller{Secrets: &credential.Secrets{}}, b.Creating(config), want...)
		if requests := b.Server.Requests(); len(requests) != 2 {
			t.Errorf("got %v, want one listing of agents and one of secrets", requests)
		}
	}
}
