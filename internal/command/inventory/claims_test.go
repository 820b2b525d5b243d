package inventory_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/tfstate"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

func TestClaimsFindAnObjectHoweverItIsSpelt(t *testing.T) {
	const id, other = "abcdef00-0000-4000-8000-000000000001", "abcdef00-0000-4000-8000-000000000002"
	row := family.Record{
		"id": types.StringValue(id), "slug": types.StringValue("depot"), "name": types.StringValue("Cafe\u0301"), "email": types.StringValue("On-Call@example.com"),
	}
	site, check := families.EdgeSite, families.DeclarativeCheck
	for _, c := range []struct {
		family            *family.Family
		imported, stateID string
		want              bool
	}{
		{site, "", id, true}, {site, "", other, false}, {check, "", id, true}, {check, "", other, false},
		{site, " " + strings.ToUpper(id) + "\n", "", true}, {site, "NAME: Caf\u00e9\r\n", "", true}, {site, "name:caf\u00e9", "", false}, {site, "depot", "", false},
		{check, "depot\n", "", true}, {check, "Name:depot", "", true}, {check, strings.ToUpper(id), "", true}, {check, other, "", false},
		{families.User, "name:on-call@EXAMPLE.com", "", true}, {families.AuthorizationSettings, "anything", "", true},
	} {
		claims := inventory.Claims{}
		if c.stateID != "" {
			claims.AddState(tfstate.Instance{Type: c.family.TypeName(), ID: c.stateID, Key: "depot"}, nil)
		} else {
			claims.AddImport(c.family.TypeName(), c.imported, nil)
		}
		if _, got := claims.Find(c.family, row); got != c.want {
			t.Errorf("%s, imported as %q or in state as %q: got %t", c.family.Name, c.imported, c.stateID, got)
		}
	}
}
