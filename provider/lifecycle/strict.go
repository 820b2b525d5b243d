package lifecycle

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
)

var _ resource.ResourceWithUpgradeState = (*Resource)(nil)

func strictArguments(f *family.Family) (strict []*family.Attribute) {
	for _, a := range slices.Concat(f.Attributes, f.Local) {
		if a.Strict {
			strict = append(strict, &a)
		}
	}
	return strict
}

// withDynamic is the schema that Terraform sees. State that holds a dynamic argument is at version 1.
func withDynamic(s schema.Schema, strict []*family.Attribute) schema.Schema {
	s.Attributes = maps.Clone(s.Attributes)
	for _, a := range strict {
		nested := s.Attributes[a.Name]
		s.Version, s.Attributes[a.Name] = 1, schema.DynamicAttribute{
			Required: nested.IsRequired(), Optional: nested.IsOptional(), Computed: nested.IsComputed(), MarkdownDescription: nested.GetMarkdownDescription(),
		}
	}
	return s
}

// NestedSchema is Schema with the keys of the strict arguments.
func (r *Resource) NestedSchema() schema.Schema { return r.nested() }

// UpgradeState rewrites version 0's nested attributes as an import would write them.
func (r *Resource) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	return map[int64]resource.StateUpgrader{0: {
		PriorSchema: new(r.nested()),
		StateUpgrader: func(ctx context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
			state := records.Read(ctx, req.State.Schema.Type(), req.State.Raw, &resp.Diagnostics)
			if r.offline.Upgrade != nil {
				state = r.offline.Upgrade(state)
			}
			resp.State.Raw = r.adapter().Write(ctx, state, tftypes.Value{}, &resp.Diagnostics)
		},
	}}
}
