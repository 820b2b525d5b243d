package export

import (
	"cmp"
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

// placeholderFor stands in for an argument that the server holds and that `terraform validate` would refuse, alone or
// beside the object's other arguments. It is nil for any other.
func (m *module) placeholderFor(f *family.Family, a *family.Attribute, row family.Record) hclwrite.Tokens {
	var hooked attr.Value
	if h, ok := m.hooks[f].(hooks.ExportPlaceholders); ok {
		hooked = h.ExportPlaceholders(row)[a.Name]
	}
	switch {
	case hooked != nil:
		return expression(a, hooked)
	case isExcluded(f, a, row):
		return placeholder(a)
	}
	return standIn(a, row[a.Name])
}

// standIn is placeholderFor for a value by itself, at any depth.
func standIn(a *family.Attribute, value attr.Value) hclwrite.Tokens {
	if a.Mode == family.Required && !a.Unreported && isBlank(a, value) || isRefused(a, value) {
		return placeholder(a)
	}
	return nil
}

// isRefused reports a value that breaks its own limits. The members of an object answer for themselves.
func isRefused(a *family.Attribute, value attr.Value) bool {
	if !family.Known(value) {
		return false
	}
	if a.Limits.Problem(value) != "" {
		return true
	}
	if object, isObject := value.(types.Object); isObject && a.Tag != "" {
		// A variant that is newer than the contract leaves them all unset.
		return !slices.ContainsFunc(a.Fields, func(member family.Attribute) bool {
			return member.Variant && family.Known(object.Attributes()[member.Name])
		})
	}
	return false
}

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
		return tokens(cty.NumberFloatVal(*cmp.Or(limits.Minimum, limits.Maximum, new(float64))))
	}
	text := uuid.Nil.String() + strings.Repeat("0", max(0, limits.MinLength-len(uuid.Nil.String())))
	if limits.MaxLength > 0 {
		text = text[:min(len(text), limits.MaxLength)]
	}
	return tokens(cty.StringVal(text))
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
