package secret_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/secret"
)

func withMaterial(version int64, token attr.Value) family.Record {
	return family.Record{
		"name": types.StringValue("s"), "values_version": types.Int64Value(version),
		"values_wo": types.MapValueMust(types.StringType, map[string]attr.Value{"api_token": token}),
	}
}

func TestMaterialIsCheckedOnlyWhenItIsSent(t *testing.T) {
	b := overlaytest.New(t, families.NetworkCredentialSecret)
	material, blank := &secret.Material{Trait: b.Parts.Family.Material}, types.StringValue(" ")
	for _, test := range []struct {
		prior, planned family.Record
		want           []string
	}{
		{nil, withMaterial(1, blank), []string{"Empty value"}},
		{nil, withMaterial(0, types.StringUnknown()), []string{"Missing version"}},
		{withMaterial(1, blank), withMaterial(1, blank), nil},
		{withMaterial(1, blank), withMaterial(2, types.StringNull()), []string{"Missing material"}},
		{withMaterial(2, blank), withMaterial(1, blank), []string{"Cannot lower"}},
		{withMaterial(1, blank), nil, nil},
	} {
		c := b.Change(test.prior, test.planned)
		material.Review(t.Context(), c)
		overlaytest.Says(t, c, test.want...)
	}
}

func TestARotationGoesFirstAndAlone(t *testing.T) {
	b := overlaytest.New(t, families.NetworkCredentialSecret)
	f, token := b.Parts.Family, types.StringValue("second")
	writes := []lifecycle.Write{{Operation: f.Update}}
	(&secret.Material{Trait: f.Material}).BeforeWrite(t.Context(), b.Change(withMaterial(1, token), withMaterial(2, token)), &writes)
	if len(writes) != 2 || writes[0].Operation != f.Rotate || writes[0].Call.Material["api_token"] != "second" || writes[1].Call.Material != nil {
		t.Errorf("got %+v", writes)
	}
}

func TestAnOutsideRotationStandsUntilOurs(t *testing.T) {
	b := overlaytest.New(t, families.NetworkCredentialSecret)
	overlay, private := &secret.OutsideRotation{Trait: b.Parts.Family.Material}, lifecycle.PrivateState{}
	const first, second = "2030-01-01T00:00:00Z", "2030-02-01T00:00:00Z"
	state := overlaytest.Text("last_rotated_at", first)
	for i, step := range []struct {
		marker string
		write  *lifecycle.Write
		want   bool
	}{
		{first, nil, false}, {second, nil, true}, {second, nil, true},
		{second, &lifecycle.Write{Call: family.Call{Material: map[string]string{"api_token": "ours"}}}, false}, {second, nil, false},
	} {
		c := b.Change(state, nil)
		c.Private, c.State["last_rotated_at"] = private, types.StringValue(step.marker)
		overlay.Observed(t.Context(), c, lifecycle.Observation{Object: c.State, Write: step.write, Before: state})
		if state = c.State; state.Bool("rotated_outside_terraform") != step.want || (c.Diags.WarningsCount() == 1) != step.want {
			t.Errorf("step %d: %v, %v", i, state, *c.Diags)
		}
	}
}

func TestAFirstSecretIsCheckedOnlyAtCreation(t *testing.T) {
	b := overlaytest.New(t, families.User)
	first := secret.First{FirstSecret: families.User.FirstSecrets[0]}
	for password, want := range map[string][]string{
		"long enough to pass": nil, "": {"Empty value"}, "too short": {"Invalid value"}, "long enough to pass\n": {"White space"},
	} {
		config := overlaytest.Text("password_wo", password)
		create, update := b.Change(nil, config), b.Change(config, config)
		first.Review(t.Context(), create)
		first.Review(t.Context(), update)
		overlaytest.Says(t, create, want...)
		overlaytest.Says(t, update)
	}
}
