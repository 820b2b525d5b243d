package credential_test

import (
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/credential"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

func TestCredentialRuleReferences(t *testing.T) {
	b := overlaytest.New(t, families.NetworkCredentialRule)
	secret := b.InsertSNMPSecret()
	rule := func(name, value string) *lifecycle.Change {
		return b.Creating(overlaytest.Text("credential_provider", "snmp", "auth_method", "community", "purpose", "snmp_monitoring",
			"scope_type", "agent", "scope_value", "edge-1", "secret_id", secret, name, value))
	}
	unchanged := rule("scope_value", "egde-1")
	unchanged.Prior = unchanged.Planned
	if overlaytest.Warns(t, credential.Rule{Secrets: &credential.Secrets{}}, unchanged); len(b.Server.Requests()) != 0 {
		t.Errorf("a plan without changes sent %v", b.Server.Requests())
	}
	overlaytest.Warns(t, credential.Rule{Secrets: &credential.Secrets{}}, rule("scope_value", "edge-offline"))
	overlaytest.Warns(t, credential.Rule{Secrets: &credential.Secrets{}}, rule("scope_value", "egde-1"), `not enrolled|"edge-1"`)
	overlaytest.Warns(t, credential.Rule{Secrets: &credential.Secrets{}}, rule("auth_method", "v3"), `auth_method|"community"`)
	overlaytest.Warns(t, credential.Rule{Secrets: &credential.Secrets{}}, rule("credential_provider", "acme"), `credential_provider|"snmp"`)
	overlaytest.Warns(t, credential.Rule{Secrets: &credential.Secrets{}}, rule("purpose", "snmp"), `Unknown purpose|"snmp_monitoring"`)
	if requests := b.Server.Requests(); len(requests) != 2 {
		t.Errorf("got %v, want one listing of agents and one of secrets", requests)
	}
}
