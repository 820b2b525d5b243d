package surface

import (
	"reflect"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

func TestSnapshotFollowsNestedAttributes(t *testing.T) {
	type attributes = map[string]schema.Attribute
	number := schema.Int64Attribute{Optional: true, Computed: true}
	taken := typeOf(t.Context(), schema.Schema{Attributes: attributes{
		"first": schema.SingleNestedAttribute{
			Required:   true,
			Attributes: attributes{"wait": schema.SingleNestedAttribute{Optional: true}},
		},
		"edges":    schema.ListNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: attributes{"weight": number}}},
		"schedule": schema.SingleNestedAttribute{Optional: true, Computed: true, Attributes: attributes{"every": number, "jitter": number}},
	}})
	schedule := family.Attribute{
		Name: "schedule", Mode: family.Defaulted,
		Type: types.ObjectType{AttrTypes: map[string]attr.Type{"every": types.Int64Type, "jitter": types.Int64Type}},
		Fields: []family.Attribute{
			{Name: "every", Field: "every", Type: types.Int64Type, Mode: family.Defaulted, Default: types.Int64Value(300)},
			{Name: "jitter", Field: "jitter", Type: types.Int64Type, Mode: family.Defaulted, Default: types.Int64Value(15)},
		},
	}
	schedule.Default = schedule.Object(family.Record{"every": types.Int64Value(60), "jitter": types.Int64Value(15)})
	taken.addTree("", []family.Attribute{
		schedule,
		{Name: "first", Mode: family.Required, Tag: "kind", Fields: []family.Attribute{{Name: "wait", Mode: family.Cleared, Variant: true}}},
		{Name: "edges", Mode: family.Cleared, Element: &family.Attribute{Fields: []family.Attribute{{Name: "weight", Mode: family.LeftAlone, Replaces: true}}}},
	})
	for path, want := range map[string]Attribute{
		"first":        {Type: "single nested", Required: true, Union: true},
		"first.wait":   {Type: "single nested", Optional: true, Variant: true, LeftOut: family.Cleared},
		"edges.weight": {Type: "number", Optional: true, Computed: true, Replaces: true, LeftOut: family.LeftAlone},
		"schedule":     {Type: "single nested", Optional: true, Computed: true, Default: `{"every":60}`, LeftOut: family.Defaulted},
	} {
		if got := taken.Attributes[path]; !reflect.DeepEqual(got, want) {
			t.Errorf("%s is\n%+v, want\n%+v", path, got, want)
		}
	}
}
