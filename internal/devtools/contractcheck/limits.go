package contractcheck

import (
	"math"
	"reflect"

	"github.com/getkin/kin-openapi/openapi3"
)

// compareDefaults passes a document that states no default. A default that the contract lacks matters only in a create.
func (k *checker) compareDefaults(place string, ours, theirs any, use usage) {
	if theirs != nil && (ours != nil || use == inCreate) {
		k.compareKeyword(place, "default", ours, theirs)
	}
}

// compareLimits passes each limit that the document does not state.
func (k *checker) compareLimits(place string, ours, theirs *openapi3.Schema) {
	ourLimits, theirLimits := limitsOf(ours), limitsOf(theirs)
	for _, keyword := range limitKeywords {
		if limit, stated := theirLimits[keyword]; stated {
			k.compareKeyword(place, keyword, ourLimits[keyword], limit)
		}
	}
}

func (k *checker) compareKeyword(place, keyword string, ours, theirs any) {
	if reflect.DeepEqual(ours, theirs) {
		return
	}
	contract := "none"
	if ours != nil {
		contract = k.literal(ours)
	}
	k.report.add(Mismatch, place, "the published %s is %s, and the contract has %s", keyword, k.literal(theirs), contract)
}

var limitKeywords = []string{
	"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf",
	"minLength", "maxLength", "pattern", "minItems", "maxItems", "minProperties", "maxProperties",
}

// limitsOf returns the limits that a schema states, by keyword.
func limitsOf(s *openapi3.Schema) map[string]any {
	limits := map[string]any{}
	for keyword, least := range map[string]uint64{"minLength": s.MinLength, "minItems": s.MinItems, "minProperties": s.MinProps} {
		if least > 0 {
			limits[keyword] = least
		}
	}
	for keyword, most := range map[string]*uint64{"maxLength": s.MaxLength, "maxItems": s.MaxItems, "maxProperties": s.MaxProps} {
		if most != nil {
			limits[keyword] = *most
		}
	}
	if s.Pattern != "" {
		limits["pattern"] = s.Pattern
	}
	if s.MultipleOf != nil {
		limits["multipleOf"] = *s.MultipleOf
	}

	// An integer's exclusive bound is written as the inclusive one that means the same.
	isInteger := s.Type.Is(openapi3.TypeInteger)
	switch least, exclusive := boundOf(s.Min, s.ExclusiveMin); {
	case least == nil:
	case !exclusive:
		limits["minimum"] = *least
	case isInteger:
		limits["minimum"] = math.Floor(*least) + 1
	default:
		limits["exclusiveMinimum"] = *least
	}
	switch most, exclusive := boundOf(s.Max, s.ExclusiveMax); {
	case most == nil:
	case !exclusive:
		limits["maximum"] = *most
	case isInteger:
		limits["maximum"] = math.Ceil(*most) - 1
	default:
		limits["exclusiveMaximum"] = *most
	}
	return limits
}

// boundOf reads an exclusive bound as OpenAPI 3.0 writes it, with a flag, or as 3.1 does, with a number.
func boundOf(plain *float64, exclusive openapi3.ExclusiveBound) (bound *float64, isExclusive bool) {
	if exclusive.Value != nil {
		return exclusive.Value, true
	}
	return plain, exclusive.IsTrue()
}
