package surface_test

import (
	"reflect"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/surface"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

func TestSnapshotHoldsWhatUsersSee(t *testing.T) {
	text, err := surface.Take(t.Context()).Encode()
	if err != nil {
		t.Fatal(err)
	}
	taken, err := surface.Decode(text)
	if err != nil {
		t.Fatal(err)
	}
	const secret, rule = "resource serviceradar_network_credential_secret", "resource serviceradar_network_credential_rule"
	uuid := family.Limits{NotBlank: true, Format: family.FormatUUID}
	for _, c := range []struct {
		block, path string
		want        surface.Attribute
	}{
		{"provider serviceradar", "api_key", surface.Attribute{Type: "string", Optional: true, Sensitive: true}},
		{"provider serviceradar", "max_retries", surface.Attribute{Type: "number", Optional: true, Default: "6", Limits: family.Limits{Minimum: new(0.0)}}},
		{secret, "values_wo", surface.Attribute{Type: "map(string)", Optional: true, Sensitive: true, WriteOnly: true}},
		{secret, "credential_provider", surface.Attribute{Type: "string", Required: true, Replaces: true, Limits: family.Limits{NotBlank: true}}},
		{secret, "timeouts", surface.Attribute{Type: "single block", Optional: true}},
		{rule, "enabled", surface.Attribute{Type: "bool", Optional: true, Computed: true, Default: "true", LeftOut: family.Defaulted}},
		{rule, "description", surface.Attribute{Type: "string", Optional: true, LeftOut: family.Cleared}},
		{"identity serviceradar_role_profile", "id", surface.Attribute{Type: "string", Required: true}},
		{"data source serviceradar_agents", "items", surface.Attribute{Type: "list nested", Computed: true}},
		{"data source serviceradar_agents", "items.uid", surface.Attribute{Type: "string", Computed: true}},
		{"list resource serviceradar_ansible_controller", "enabled", surface.Attribute{Type: "bool", Optional: true}},
		{"ephemeral resource serviceradar_access_token", "access_token", surface.Attribute{Type: "string", Computed: true, Sensitive: true}},
		{"action serviceradar_ansible_repository_sync", "repository_id", surface.Attribute{Type: "string", Required: true, Limits: uuid}},
	} {
		if got := taken[c.block].Attributes[c.path]; !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s.%s is\n%+v, want\n%+v", c.block, c.path, got, c.want)
		}
	}
	if timeout := taken[secret].Attributes["timeouts.delete"]; timeout.Default != "10m0s" || timeout.Limits.Format != "duration" {
		t.Errorf("timeouts.delete is %+v, want its default and the duration format", timeout)
	}
	if len(taken[rule].Exclusive) == 0 || len(taken["resource serviceradar_alert_rule"].Divides) == 0 {
		t.Error("the rules that span arguments are missing")
	}
}
