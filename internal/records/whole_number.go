package records

import (
	"context"
	"math/big"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// WholeNumberType is the type of an integer argument. Its values are plain types.Int64.
//
// The framework's own type converts a number before any validator sees it, and blames the provider for a fraction.
type WholeNumberType struct{ basetypes.Int64Type }

// Equal implements attr.Type. It lets a collection of this type hold plain integers.
func (t WholeNumberType) Equal(other attr.Type) bool {
	_, same := other.(WholeNumberType)
	return same || t.Int64Type.Equal(other)
}

// ValueFromTerraform implements attr.Type. A number that Validate refuses reads as unknown, so that no other rule reports it.
func (t WholeNumberType) ValueFromTerraform(ctx context.Context, raw tftypes.Value) (attr.Value, error) {
	if wholeNumberProblem(raw) != "" {
		return types.Int64Unknown(), nil
	}
	return t.Int64Type.ValueFromTerraform(ctx, raw)
}

// Validate replaces that of basetypes.Int64Type. The framework also calls it for each element of a collection.
func (WholeNumberType) Validate(_ context.Context, raw tftypes.Value, at path.Path) diag.Diagnostics {
	var diags diag.Diagnostics
	if problem := wholeNumberProblem(raw); problem != "" {
		diags.AddAttributeError(at, "Invalid value for "+at.Steps()[0].String(), problem)
	}
	return diags
}

// wholeNumberProblem is empty for an int64, and for anything that is not a known number.
func wholeNumberProblem(raw tftypes.Value) string {
	if raw.IsNull() || !raw.IsKnown() {
		return ""
	}
	var number big.Float
	if err := raw.As(&number); err != nil {
		return ""
	}
	if !number.IsInt() {
		return number.String() + " is not a whole number. Round it with floor() or ceil()."
	}
	if _, accuracy := number.Int64(); accuracy != big.Exact {
		return number.String() + " is out of range. Give a whole number from -2^63 to 2^63 - 1."
	}
	return ""
}
