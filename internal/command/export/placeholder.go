package export

import (
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
)

// placeholderFor returns a placeholder for an argument whose value on the server `terraform validate` would refuse,
// alone or beside the object's other arguments. It is nil for a valid argument.
func (m *module) placeholderFor(f *family.Family, a *family.Attribute, row family.Record) hclwrite.Tokens {
	if h, ok := m.hooks[f].(hooks.ExportPlaceholders); ok {
		if value := h.ExportPlaceholders(row)[a.Name]; value != nil {
			return expression(a, value)
		}
	}
	if isExcluded(f, a, row) || needsPlaceholder(a, row[a.Name]) {
		return placeholder(a)
	}
	return nil
}

// needsPlaceholder reports an argument or a member that is invalid by itself.
func needsPlaceholder(a *family.Attribute, value attr.Value) bool {
	isMissing := a.Mode == family.Required && !a.Unreported && isBlank(a, value)
	return isMissing || isRefused(a, value)
}

// isRefused reports a value that breaks its own limits. It does not look at an object's members.
func isRefused(a *family.Attribute, value attr.Value) bool {
	if !family.Known(value) {
		return false
	}
	if a.Limits.Problem(value) != "" {
		return true
	}
	if object, isObject := value.(types.Object); isObject && a.Tag != "" {
		// A variant that is newer than the contract leaves every known variant unset.
		return !slices.ContainsFunc(a.Fields, func(member family.Attribute) bool {
			return member.Variant && family.Known(object.Attributes()[member.Name])
		})
	}
	return false
}

// placeholder is null where that is allowed, and otherwise a sample.
func placeholder(a *family.Attribute) hclwrite.Tokens {
	if a.Mode != family.Required && !a.Variant {
		return hclwrite.TokensForIdentifier("null")
	}
	return sample(a)
}

// sample is a valid value: the contract's example, or else the least that the limits allow.
func sample(a *family.Attribute) hclwrite.Tokens {
	limits := a.Limits
	switch {
	case a.Example != nil && (a.IsJSON() || !holdsObjects(a)):
		return expression(a, a.Example)
	case len(a.Fields) > 0:
		return sampleObject(a)
	case a.Element != nil:
		if _, isMap := a.Type.(types.MapType); isMap {
			return hclwrite.TokensForObject(nil)
		}
		return hclwrite.TokensForTuple(slices.Repeat([]hclwrite.Tokens{sample(a.Element)}, limits.MinItems))
	case a.IsJSON():
		return tokens(cty.StringVal("{}"))
	case len(limits.Enum) > 0:
		return tokens(cty.StringVal(limits.Enum[0]))
	case a.Type.Equal(types.BoolType):
		return tokens(cty.False)
	case !a.Type.Equal(types.StringType):
		return tokens(cty.NumberFloatVal(sampleNumber(limits)))
	}
	return tokens(cty.StringVal(sampleText(limits)))
}

func sampleNumber(limits family.Limits) float64 {
	switch {
	case limits.Minimum != nil:
		return *limits.Minimum
	case limits.Maximum != nil:
		return *limits.Maximum
	}
	return 0
}

// sampleText is the nil UUID, padded or cut to a length that the limits allow.
func sampleText(limits family.Limits) string {
	text := uuid.Nil.String()
	if len(text) < limits.MinLength {
		text += strings.Repeat("0", limits.MinLength-len(text))
	}
	if limits.MaxLength > 0 && len(text) > limits.MaxLength {
		text = text[:limits.MaxLength]
	}
	return text
}

// sampleObject has the required members and, in a union, the first variant.
func sampleObject(a *family.Attribute) hclwrite.Tokens {
	var members []hclwrite.ObjectAttrTokens
	variant := slices.IndexFunc(a.Fields, func(member family.Attribute) bool { return member.Variant })
	for i := range a.Fields {
		if member := &a.Fields[i]; member.Mode == family.Required || i == variant {
			members = append(members, hclwrite.ObjectAttrTokens{Name: keyTokens(member.Name), Value: sample(member)})
		}
	}
	return hclwrite.TokensForObject(members)
}

// isExcluded reports a value that is set together with an earlier one that rules it out.
func isExcluded(f *family.Family, a *family.Attribute, row family.Record) bool {
	return slices.ContainsFunc(f.Exclusive, func(names []string) bool {
		i := slices.Index(names, a.Name)
		return i > 0 && len(f.Sendable(row, names[:i])) > 0 && family.Known(a.Canonical(row[a.Name]))
	})
}
