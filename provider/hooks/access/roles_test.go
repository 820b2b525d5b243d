package access_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

func TestMappingRules(t *testing.T) {
	t.Parallel()
	const unknown, id = "?", "92d5b1f8-3e60-49a7-bc14-8e2f6a0d7c53"
	list := views.AuthorizationSettingsOf(nil).RoleMappings().Attribute()
	for _, test := range []struct {
		members []string
		at      string
	}{
		{[]string{"source", "groups", "value", "a@b", "claim", "teams", "user_group_id", id}, ""},
		{[]string{"source", "email", "value", "a@example.com", "claim", " ", "role", "admin"}, ""},
		{[]string{"source", "email", "value", unknown, "claim", unknown, "role_profile_id", unknown}, ""},
		{[]string{"source", "claim", "value", "x", "claim", unknown, "role", "admin"}, ""},
		{[]string{"source", unknown, "value", "x", "claim", "c", "role", "admin"}, ""},
		{[]string{"source", " Email\n", "value", "example.com", "role", "admin"}, "role_mappings[0].value"},
		{[]string{"source", "email_domain", "value", "@example.com", "role", "admin"}, "role_mappings[0].value"},
		{[]string{"source", "email_domain", "value", "example.com", "claim", "mail", "role", "admin"}, "role_mappings[0].claim"},
		{[]string{"source", "claim", "value", "x", "claim", "", "role", "admin"}, "role_mappings[0].claim"},
		{[]string{"source", "groups", "value", "x", "role", ""}, "role_mappings[0]"},
	} {
		members := overlaytest.Text(test.members...)
		for name := range members {
			if members.Text(name) == unknown {
				members[name] = types.StringUnknown()
			}
		}
		config := family.Record{list.Name: types.ListValueMust(list.Element.Type, []attr.Value{list.Element.Object(members)})}
		c := &lifecycle.Change{Config: config, Diags: &diag.Diagnostics{}}
		hooks.New()[families.AuthorizationSettings].Overlays()[0].(lifecycle.Validator).Validate(c)
		at := ""
		for _, problem := range *c.Diags {
			at += problem.(diag.DiagnosticWithPath).Path().String()
		}
		if at != test.at {
			t.Errorf("%q draws %v, want an error at %q", test.members, *c.Diags, test.at)
		}
	}
}
