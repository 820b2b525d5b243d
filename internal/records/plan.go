package records

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// WritePlan converts a plan, with each strict argument as the configuration spells it.
func (d *Adapter) WritePlan(
	ctx context.Context, planned family.Record, config, prior tftypes.Value, diags *diag.Diagnostics,
) tftypes.Value {
	members := write(ctx, d.types, planned, diags)
	configured := Entries(config)
	stored := Entries(prior)
	for _, a := range d.Strict {
		members[a.Name] = configured[a.Name]
		if configured[a.Name].IsNull() && d.computed[a.Name] {
			members[a.Name] = planLeftOut(a, planned[a.Name], configured[a.Name], stored[a.Name])
		}
	}
	return tftypes.NewValue(d.object, members)
}

// planLeftOut plans an argument that the configuration leaves to the provider. null is the configuration's own.
func planLeftOut(a *family.Attribute, value attr.Value, null, prior tftypes.Value) tftypes.Value {
	isTyped := !null.Type().Is(tftypes.DynamicPseudoType)
	switch {
	case !family.FullyKnown(value):
		return tftypes.NewValue(tftypes.DynamicPseudoType, tftypes.UnknownValue)
	case isTyped && standsFor(a, null, value):
		return null // the first plan may have held an unknown of this type
	case prior.Type() != nil && parseOrDefault(a, prior).Equal(value):
		return prior
	case a.Element == nil && standsFor(a, null, value):
		return null
	}
	return render(a, value, prior)
}

// CanKeepState reports whether Terraform would take prior state as the plan of a configuration that means the same.
func (d *Adapter) CanKeepState(config, prior tftypes.Value) bool {
	configured := Entries(config)
	stored := Entries(prior)
	for _, a := range d.Strict {
		if !d.canKeep(a, configured[a.Name], stored[a.Name]) {
			return false
		}
	}
	return true
}

func (d *Adapter) canKeep(a *family.Attribute, config, prior tftypes.Value) bool {
	switch {
	case !config.IsNull():
		return !prior.IsNull() && keepsMarks(config, prior)
	case d.computed[a.Name]:
		return true
	}
	// A null has a type, as from optional(object(...)), and the plan must hold that very null.
	return prior.IsNull() && config.Type().Equal(prior.Type())
}
