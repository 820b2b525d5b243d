package records

import (
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
)

// Parse converts a value as it was written to the attribute's type, as Terraform would, and fills in its members'
// defaults. What does not fit is null.
func Parse(a *family.Attribute, written tftypes.Value) attr.Value {
	return parser{}.value(a, written, path.Empty())
}

// Validate is Parse that reports every unknown key, missing key, wrong type and broken limit. What does not fit is
// unknown, so that no rule which spans attributes takes it for left out.
func Validate(a *family.Attribute, written tftypes.Value, at path.Path, diags *diag.Diagnostics) attr.Value {
	return parser{diags}.member(a, written, at)
}

// parser converts the values of strict arguments, as they were written, to their attributes' types.
type parser struct {
	diags *diag.Diagnostics // nil to report nothing
}

// member converts an argument or an object's member, and checks its limits. Those cover a collection's elements too.
func (p parser) member(a *family.Attribute, written tftypes.Value, at path.Path) attr.Value {
	value := p.value(a, written, at)
	if p.diags != nil {
		a.Limits.Report(at, value, p.diags)
	}
	return value
}

func (p parser) value(a *family.Attribute, written tftypes.Value, at path.Path) attr.Value {
	switch {
	case !written.IsKnown():
		return a.Unknown()
	case written.IsNull():
		return a.Null()
	}
	value, wanted := p.known(a, written, at)
	switch {
	case value != nil:
		return value
	case p.diags == nil:
		return a.Null()
	}
	p.diags.AddAttributeError(at, "Invalid value for "+at.String(), "The value must be "+wanted+".")
	return a.Unknown()
}

// known converts a value that is neither null nor unknown. For one of another type it returns nil, and what was wanted.
func (p parser) known(a *family.Attribute, written tftypes.Value, at path.Path) (_ attr.Value, wanted string) {
	entries, elements := Entries(written), elementsOf(written)
	switch a.Type.(type) {
	case types.ObjectType:
		if entries == nil {
			return nil, "an object, such as { key = value }"
		}
		return p.object(a, entries, at), ""
	case types.MapType:
		if entries == nil {
			return nil, "a map, such as { key = value }"
		}
		values := make(map[string]attr.Value, len(entries))
		for key, entry := range entries {
			values[key] = p.value(a.Element, entry, at.AtMapKey(key))
		}
		return types.MapValueMust(a.Element.Type, values), ""
	case types.ListType, types.SetType:
		if elements == nil {
			return nil, "a list, in square brackets"
		}
		values := make([]attr.Value, len(elements))
		for i, element := range elements {
			values[i] = p.value(a.Element, element, at.AtListIndex(i))
		}
		return a.Sequence(values), ""
	}
	// An attribute that holds JSON as text also takes the value itself, without jsonencode().
	isJSONObject := entries != nil && (a.IsJSON() || slices.Contains(a.Limits.Accepts, family.JSONObject))
	isJSONArray := elements != nil && slices.Contains(a.Limits.Accepts, family.JSONArray)
	if isJSONObject || isJSONArray {
		if !written.IsFullyKnown() {
			return a.Unknown(), ""
		}
		return types.StringValue(string(JSON(written))), ""
	}
	return scalar(a, written)
}

func (p parser) object(a *family.Attribute, written map[string]tftypes.Value, at path.Path) attr.Value {
	members := make(family.Record, len(written))
	knownKeys := 0
	for i := range a.Fields {
		member := &a.Fields[i]
		if member.Mode == family.Computed {
			continue
		}
		given, isGiven := written[member.Name]
		if isGiven {
			knownKeys++
		}
		switch {
		case isGiven && !given.IsNull():
			members[member.Name] = p.member(member, given, at.AtName(member.Name))
			p.warnIfDeprecated(member, given, at.AtName(member.Name))
		case member.Mode == family.Defaulted:
			members[member.Name] = member.Default
		case member.Mode == family.Required && p.diags != nil:
			summary := "Missing required key " + at.AtName(member.Name).String()
			p.diags.AddAttributeError(at, summary, fmt.Sprintf("%s must set %s.", at, member.Name))
			members[member.Name] = member.Unknown()
		}
	}
	if p.diags == nil {
		return a.Object(members)
	}
	if knownKeys < len(written) {
		p.refuseUnknownKeys(a, written, at)
	} else if problem := a.Variants().Problem(members); problem != "" {
		p.diags.AddAttributeError(at, "Invalid value for "+at.String(), "The value "+problem+".")
	}
	return a.Object(members)
}

// warnIfDeprecated does for a member what the framework does for an attribute. An unknown value may turn out to be null.
func (p parser) warnIfDeprecated(a *family.Attribute, written tftypes.Value, at path.Path) {
	if p.diags != nil && a.Deprecation != "" && written.IsKnown() {
		p.diags.AddAttributeWarning(at, "Deprecated key "+at.String(), a.Deprecation)
	}
}

func (p parser) refuseUnknownKeys(a *family.Attribute, written map[string]tftypes.Value, at path.Path) {
	var keys []string
	for _, member := range a.Fields {
		if member.Mode != family.Computed {
			keys = append(keys, member.Name)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(written)) {
		if slices.Contains(keys, key) {
			continue
		}
		detail := "This object takes no key."
		if len(keys) > 0 {
			detail = strings.TrimSpace(spelling.DidYouMean(key, keys) + " The keys are: " + strings.Join(keys, ", ") + ".")
		}
		p.diags.AddAttributeError(at.AtName(key), "Unknown key "+at.AtName(key).String(), detail)
	}
}

// scalar converts as Terraform does: any scalar to text, and text to what it spells. For a value that does not convert
// it returns nil, and what was wanted.
func scalar(a *family.Attribute, written tftypes.Value) (_ attr.Value, wanted string) {
	text, isScalar := textOf(written)
	switch {
	case a.Type.Equal(types.StringType):
		if !isScalar {
			return nil, "a string"
		}
		return types.StringValue(text), ""
	case a.Type.Equal(types.BoolType):
		flag, ok := parseBool(text)
		if !ok || written.Type().Is(tftypes.Number) {
			return nil, "true or false"
		}
		return types.BoolValue(flag), ""
	}
	return parseNumber(a, text)
}

// parseBool takes the spellings that Terraform takes, which are fewer than those of strconv.ParseBool.
func parseBool(text string) (flag, ok bool) {
	switch text {
	case "true", "1":
		return true, true
	case "false", "0":
		return false, true
	}
	return false, false
}

func parseNumber(a *family.Attribute, text string) (_ attr.Value, wanted string) {
	number, _, err := big.ParseFloat(text, 10, numberPrecision, big.ToNearestEven)
	if err != nil {
		return nil, "a number"
	}
	if a.Type.Equal(types.Int64Type) {
		whole, accuracy := number.Int64()
		if accuracy != big.Exact {
			return nil, "a whole number from -2^63 to 2^63 - 1. Round a fraction with floor() or ceil()"
		}
		return types.Int64Value(whole), ""
	}
	double, _ := number.Float64()
	if math.IsInf(double, 0) {
		return nil, "a number within the range of a double"
	}
	return types.Float64Value(double), ""
}
