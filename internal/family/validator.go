package family

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Problem completes "The value ..." with what is wrong, or returns "". Null and unknown values pass.
func (l Limits) Problem(value attr.Value) string {
	if !Known(value) {
		return ""
	}
	switch v := value.(type) {
	case types.String:
		return l.TextProblem(v.ValueString())
	case types.Int64:
		return l.NumberProblem(float64(v.ValueInt64()))
	case types.Float64:
		return l.NumberProblem(v.ValueFloat64())
	case types.Map:
		entries := v.Elements()
		elements := make([]attr.Value, 0, len(entries))
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			elements = append(elements, entries[key])
		}
		return l.elementsProblem(elements)
	case sequence:
		return l.elementsProblem(v.Elements())
	}
	return ""
}

func (l Limits) elementsProblem(elements []attr.Value) string {
	switch {
	case len(elements) < l.MinItems:
		return fmt.Sprintf("must hold at least %d elements", l.MinItems)
	case l.MaxItems > 0 && len(elements) > l.MaxItems:
		return fmt.Sprintf("must hold at most %d elements", l.MaxItems)
	}
	if l.Each != nil {
		l = *l.Each
	}
	for _, element := range elements {
		if element.IsNull() {
			return "must not hold a null"
		}
		if problem := l.Problem(element); problem != "" {
			return "has an element that " + problem
		}
	}
	return ""
}

// Report adds a value's Problem to the diagnostics.
func (l Limits) Report(at path.Path, value attr.Value, diags *diag.Diagnostics) {
	if problem := l.Problem(value); problem != "" {
		diags.AddAttributeError(at, "Invalid value for "+at.String(), "The value "+problem+".")
	}
}

// Description implements validator.Describer.
func (l Limits) Description(context.Context) string { return "within the limits of the API contract" }

// MarkdownDescription implements validator.Describer.
func (l Limits) MarkdownDescription(ctx context.Context) string { return l.Description(ctx) }

// ValidateString implements validator.String.
func (l Limits) ValidateString(_ context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	l.Report(req.Path, req.ConfigValue, &resp.Diagnostics)
	if l.Format != FormatLikelyURL {
		return
	}
	if text := l.Clean(req.ConfigValue.ValueString()); text != "" && !looksLikeURL(text) {
		resp.Diagnostics.AddAttributeWarning(req.Path, "Value of "+req.Path.String()+" is not a URL",
			"ServiceRadar stores it unchecked, but can only use a URL such as https://host.example.com.")
	}
}

// ValidateInt64 implements validator.Int64.
func (l Limits) ValidateInt64(_ context.Context, req validator.Int64Request, resp *validator.Int64Response) {
	l.Report(req.Path, req.ConfigValue, &resp.Diagnostics)
}

// ValidateFloat64 implements validator.Float64.
func (l Limits) ValidateFloat64(_ context.Context, req validator.Float64Request, resp *validator.Float64Response) {
	l.Report(req.Path, req.ConfigValue, &resp.Diagnostics)
}

// ValidateList implements validator.List.
func (l Limits) ValidateList(_ context.Context, req validator.ListRequest, resp *validator.ListResponse) {
	l.Report(req.Path, req.ConfigValue, &resp.Diagnostics)
}

// ValidateMap implements validator.Map.
func (l Limits) ValidateMap(_ context.Context, req validator.MapRequest, resp *validator.MapResponse) {
	l.Report(req.Path, req.ConfigValue, &resp.Diagnostics)
}

// ValidateSet implements validator.Set.
func (l Limits) ValidateSet(_ context.Context, req validator.SetRequest, resp *validator.SetResponse) {
	l.Report(req.Path, req.ConfigValue, &resp.Diagnostics)
}
