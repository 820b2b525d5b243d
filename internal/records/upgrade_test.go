package records_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
)

// widget is a family as it stands after a release that retyped everything in it.
func widget() (*family.Family, *records.Adapter) {
	text := &family.Attribute{Type: types.StringType, Mode: family.Required}
	texts := types.ListType{ElemType: types.StringType}
	f := &family.Family{Key: "id", Attributes: []family.Attribute{
		{Name: "id", Type: types.StringType, Mode: family.Computed},
		{Name: "port", Type: types.Int64Type, Mode: family.Cleared},
		{Name: "hosts", Type: texts, Element: text, Mode: family.Cleared},
		{Name: "notes", Type: types.StringType, Mode: family.Cleared, Limits: family.Limits{Format: family.FormatJSONObject}},
		{
			Name: "limits", Mode: family.Cleared, Strict: true,
			Type: types.ObjectType{AttrTypes: map[string]attr.Type{"memory": types.Int64Type, "zones": texts}},
			Fields: []family.Attribute{
				{Name: "memory", Type: types.Int64Type, Mode: family.Cleared},
				{Name: "zones", Type: texts, Element: text, Mode: family.Cleared},
			},
		},
	}}
	s := schema.Schema{Attributes: map[string]schema.Attribute{
		"id":      schema.StringAttribute{Computed: true},
		"port":    schema.Int64Attribute{Optional: true},
		"hosts":   schema.ListAttribute{Optional: true, ElementType: types.StringType},
		"notes":   schema.StringAttribute{Optional: true},
		"limits":  schema.DynamicAttribute{Optional: true},
		"counter": schema.Int64Attribute{Optional: true},
	}}
	return f, records.NewAdapter(s, []*family.Attribute{f.Attribute("limits")})
}

func TestStoredValuesConvertOrWaitForTheRefresh(t *testing.T) {
	f, adapter := widget()
	for _, c := range []struct{ name, stored, want string }{
		{"port", `"443"`, `443`},
		{"port", `[443]`, `443`},
		{"port", `"https"`, `null`},
		{"port", `1.5`, `null`},
		{"port", `[80,443]`, `null`},
		{"hosts", `"a"`, `["a"]`},
		{"hosts", `"[\"a\",\"b\"]"`, `["a","b"]`},
		{"notes", `{"value":{"a":1},"type":["object",{"a":"number"}]}`, `"{\"a\":1}"`},
		{"limits", `"{\"memory\":64,\"gone\":1}"`, `{"memory":64}`},
		{"limits", `"plenty"`, `null`},
		{"limits", `null`, `null`},
		{"limits", `[{"memory":"64"}]`, `{"memory":64}`},
		{"limits", `{"value":{"zones":"east"},"type":["object",{"zones":"string"}]}`, `{"zones":["east"]}`},
		{"limits", `{"value":{"memory":"64"},"type":["map","string"]}`, `{"memory":"64"}`},
	} {
		stored := fmt.Sprintf(`{"id":7,"removed":true,%q:%s}`, c.name, c.stored)
		state, err := adapter.ReadStored(t.Context(), f, []byte(stored))
		if err != nil {
			t.Errorf("%s: %v", stored, err)
			continue
		}
		if got := string(records.JSON(records.Entries(state)[c.name])); got != c.want {
			t.Errorf("%s became %s, want %s", stored, got, c.want)
		}
		var diags diag.Diagnostics
		if id := adapter.State(t.Context(), state, &diags).Text("id"); id != "7" || diags.HasError() {
			t.Errorf("%s reads with the ID %q: %v", stored, id, diags)
		}
	}
}

func TestWhatNoRefreshRestoresIsNeverDropped(t *testing.T) {
	f, adapter := widget()
	for stored, want := range map[string]string{
		`{"id":"7","counter":"many"}`: "its counter does not convert",
		`{"uid":"7"}`:                 "no usable id",
		`{"id":{"uid":"7"}}`:          "no usable id",
	} {
		_, err := adapter.ReadStored(t.Context(), f, []byte(stored))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", stored, err, want)
		}
	}
}
