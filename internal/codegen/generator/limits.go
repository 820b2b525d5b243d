package generator

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// scalarLimits reads the rules for a value that is no collection and has no members.
func scalarLimits(s *openapi3.Schema) family.Limits {
	switch shapeOf(s) {
	case jsonShape:
		return family.Limits{Format: family.FormatJSONObject}
	case openShape:
		return openLimits(s)
	case textShape:
		return textLimits(s)
	}
	return numberLimits(s)
}

func numberLimits(s *openapi3.Schema) family.Limits {
	limits := family.Limits{Enum: enumOf(s), Minimum: s.Min, Maximum: s.Max}
	if s.Format == "int32" && limits.Enum == nil {
		limits.Minimum = cmp.Or(limits.Minimum, new(float64(math.MinInt32)))
		limits.Maximum = cmp.Or(limits.Maximum, new(float64(math.MaxInt32)))
	}
	return limits
}

func hasRules(limits family.Limits) bool { return literal(limits) != literal(family.Limits{}) }

func textLimits(s *openapi3.Schema) family.Limits {
	limits := family.Limits{
		Enum:      enumOf(s),
		Format:    s.Format,
		Pattern:   s.Pattern,
		Rule:      extension(s.Extensions, "x-rule"),
		MinLength: int(s.MinLength),
		MaxLength: bound(s.MaxLength),
		InBytes:   extension(s.Extensions, "x-length-unit") == "bytes",
	}
	if limits.Pattern != "" {
		limits.Rule = cmp.Or(limits.Rule, "text that matches `"+limits.Pattern+"`")
	}
	if s.Not != nil {
		limits.Forbidden = s.Not.Value.Pattern
		limits.Rule = cmp.Or(limits.Rule, "text that does not match `"+limits.Forbidden+"`")
	}
	return limits
}

// openLimits joins the rules of an open value's string with those of its number.
func openLimits(s *openapi3.Schema) family.Limits {
	if len(s.OneOf) == 0 {
		return family.Limits{Accepts: []string{family.JSONArray, family.JSONBoolean, family.JSONNumber, family.JSONObject, family.JSONString}}
	}
	var limits family.Limits
	for _, branch := range s.OneOf {
		if shapeOf(branch.Value) == textShape {
			limits = textLimits(branch.Value)
			break
		}
	}
	for _, branch := range s.OneOf {
		limits.Accepts = append(limits.Accepts, branch.Value.Type.Slice()...)
		limits.Minimum = cmp.Or(limits.Minimum, branch.Value.Min)
		limits.Maximum = cmp.Or(limits.Maximum, branch.Value.Max)
	}
	slices.Sort(limits.Accepts)
	return limits
}

// collectionLimits holds the elements' rules too, because a schema has no place for a validator of plain elements.
func collectionLimits(s *openapi3.Schema, element *attributeModel) family.Limits {
	limits := element.Limits
	if element.Item != nil {
		limits = family.Limits{Each: new(element.Limits)}
	}
	limits.MinItems = int(s.MinItems + s.MinProps)
	limits.MaxItems = bound(cmp.Or(s.MaxItems, s.MaxProps))
	return limits
}

func enumOf(s *openapi3.Schema) []string {
	var values []string
	for _, value := range s.Enum {
		switch value := value.(type) {
		case string:
			values = append(values, value)
		case float64:
			values = append(values, strconv.FormatFloat(value, 'f', -1, 64))
		}
	}
	return values
}

func bound(limit *uint64) int {
	if limit == nil {
		return 0
	}
	return int(*limit)
}
