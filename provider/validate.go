package provider

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// ValidateConfig checks the rules that span attributes.
func (r *lifecycle) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	f := r.family
	if len(f.Exclusive)+len(f.Divides) == 0 {
		return
	}
	config := r.record(ctx, req.Config.Raw, &resp.Diagnostics)
	for _, names := range f.Exclusive {
		values := f.Sendable(config, names)
		if set := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !values.Has(name) }); len(set) > 1 {
			resp.Diagnostics.AddAttributeError(path.Root(set[1]), "Conflicting arguments",
				"Set only one of "+strings.Join(set, " and ")+". One apply can remove the one and add the other.")
		}
	}
	for _, division := range f.Divides {
		for _, name := range []string{division.Divisor, division.Dividend} {
			if family.Null(config[name]) {
				config[name] = f.Attribute(name).Default
			}
		}
		checkDivision(division, config, &resp.Diagnostics)
	}
}

// checkDivision lets an unknown value pass, since that reads as 0.
func checkDivision(division family.Division, values family.Record, diags *diag.Diagnostics) {
	if divisor, dividend := values.Int(division.Divisor), values.Int(division.Dividend); divisor > 0 && dividend%divisor != 0 {
		diags.AddAttributeError(path.Root(division.Divisor), "Invalid value for "+division.Divisor,
			fmt.Sprintf("%s (%d) must divide %s (%d).", division.Divisor, divisor, division.Dividend, dividend))
	}
}
