package contractcheck

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

// usage is where a schema stands, which decides what a difference in it can break.
type usage int

const (
	inAnswer  usage = iota
	inRequest       // a parameter, or the body of an update
	inCreate
)

func (u usage) sent() bool { return u != inAnswer }

// compareSchemas goes only as deep as both sides are typed: the server leaves most bodies as bare objects.
func (k *checker) compareSchemas(place string, contract, published *openapi3.SchemaRef, use usage) {
	if contract == nil || published == nil || published.Value == nil {
		return
	}
	place = placeOf(contract, place)
	k.covered[place] = true
	ours, theirs := openapi.Merged(contract.Value), openapi.Merged(published.Value)
	k.compareDeprecation(place, ours.Deprecated, theirs.Deprecated)
	if !k.compareTypes(place, typesOf(ours), typesOf(theirs), use) {
		return
	}
	k.compareEnums(place, ours.Enum, theirs.Enum, use)
	if use.sent() {
		k.compareDefaults(place, ours.Default, theirs.Default, use)
		k.compareLimits(place, ours, theirs)
	}
	k.compareSchemas(place+"[]", ours.Items, theirs.Items, use)
	k.compareSchemas(place+".*", ours.AdditionalProperties.Schema, theirs.AdditionalProperties.Schema, use)
	if ours.Discriminator != nil {
		k.compareVariants(place, ours, theirs, use)
	}
	if len(ours.Properties) > 0 && len(theirs.Properties) > 0 {
		k.compareProperties(place, ours, theirs, use)
	}
}

// compareTypes reports whether the side that receives a value takes every type that the other may send.
func (k *checker) compareTypes(place string, ours, theirs []string, use usage) bool {
	if len(ours) == 0 || len(theirs) == 0 || slices.Equal(ours, theirs) {
		return true
	}
	fits := takesAll(ours, theirs)
	if use.sent() {
		fits = takesAll(theirs, ours)
	}
	kind := Mismatch
	if fits {
		kind = Drift
	}
	var names []string
	for _, name := range theirs {
		names = append(names, k.shown(name))
	}
	k.report.add(kind, place, "the published type is %s, and the contract has %s", strings.Join(names, " or "), strings.Join(ours, " or "))
	return fits
}

func takesAll(taken, given []string) bool {
	return !slices.ContainsFunc(given, func(name string) bool { return !takes(taken, name) })
}

// takes reports whether a value of one JSON type is also of one of some types.
func takes(types []string, name string) bool {
	return slices.Contains(types, name) || name == openapi3.TypeInteger && slices.Contains(types, openapi3.TypeNumber)
}

func (k *checker) compareEnums(place string, contract, published []any, use usage) {
	ours, theirs := enumValues(contract), enumValues(published)
	if len(theirs) == 0 {
		return
	}
	if len(contract) == 0 {
		if use.sent() {
			k.report.add(Drift, place, "the published document accepts only %s, and the contract has no enum", k.literal(published))
		}
		return
	}
	for _, value := range theirs {
		if !slices.Contains(ours, value) {
			k.report.add(Drift, place, "new enum value %s", k.shown(value))
		}
	}
	for _, value := range ours {
		if use.sent() && !slices.Contains(theirs, value) {
			k.report.add(Mismatch, place, "the published document no longer accepts %q", value)
		}
	}
}

// enumValues leaves out null, which compareNull judges.
func enumValues(enum []any) (values []string) {
	for _, value := range enum {
		if value != nil {
			values = append(values, fmt.Sprint(value))
		}
	}
	return values
}

func (k *checker) compareVariants(place string, ours, theirs *openapi3.Schema, use usage) {
	field := ours.Discriminator.PropertyName
	tags := tagsOf(theirs, field)
	if len(tags) == 0 {
		return
	}
	for _, tag := range tags {
		if openapi.Variant(ours, tag) == nil {
			k.report.add(Drift, place, "new variant %s", k.shown(tag))
		}
	}
	for _, tag := range tagsOf(ours, field) {
		if use.sent() && !slices.Contains(tags, tag) {
			k.report.add(Mismatch, place, "the published document no longer accepts the variant %q", tag)
		}
		if theirs.Discriminator != nil {
			k.compareSchemas(place+"."+tag, openapi.Variant(ours, tag), openapi.Variant(theirs, tag), use)
		}
	}
}

// tagsOf returns the tags that a union's mapping or its variants declare. Upstream writes a union as one object, whose
// tag is an enum.
func tagsOf(union *openapi3.Schema, field string) []string {
	var tags []string
	if union.Discriminator != nil {
		tags = slices.Collect(maps.Keys(union.Discriminator.Mapping))
	}
	for _, variant := range append(slices.Clone(union.OneOf), union.NewRef()) {
		if declared := openapi.Merged(variant.Value).Properties[field]; declared != nil {
			tags = append(tags, enumValues(declared.Value.Enum)...)
		}
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

func (k *checker) compareProperties(place string, ours, theirs *openapi3.Schema, use usage) {
	for _, name := range slices.Sorted(maps.Keys(theirs.Properties)) {
		// A JSON:API answer has included only when the request asks for it, which the provider's never do.
		isIncluded := name == "included" && ours.Properties["data"] != nil
		if use.sent() && slices.Contains(theirs.Required, name) && !slices.Contains(ours.Required, name) {
			k.report.add(Mismatch, place, "the published document requires the field %s", k.shown(name))
		} else if ours.Properties[name] == nil && !isIncluded {
			k.report.add(Drift, place, "new field %s", k.shown(name))
		}
	}
	closed := theirs.AdditionalProperties.Has != nil && !*theirs.AdditionalProperties.Has
	for _, name := range slices.Sorted(maps.Keys(ours.Properties)) {
		field := place + "." + name
		required := slices.Contains(ours.Required, name)
		k.covered[field] = true
		switch {
		case theirs.Properties[name] != nil:
			k.compareSchemas(field, ours.Properties[name], theirs.Properties[name], use)
			k.compareNull(field, ours.Properties[name].Value, theirs.Properties[name].Value, use, required)
		case closed && (required || use.sent()):
			k.report.add(Mismatch, field, "the field is missing from the published document, which allows no others")
		default:
			// Silence is no evidence that the field has gone.
			k.report.add(Drift, field, "the published document says nothing of the field")
		}
	}
}

// compareNull does not mind null in an optional field, since that is how upstream spells optional.
func (k *checker) compareNull(place string, ours, theirs *openapi3.Schema, use usage, required bool) {
	if len(typesOf(openapi.Merged(ours))) == 0 || len(typesOf(openapi.Merged(theirs))) == 0 {
		return
	}
	lost := isNullable(ours) && !isNullable(theirs)
	gained := isNullable(theirs) && !isNullable(ours)
	switch {
	case lost && use.sent():
		k.report.add(Mismatch, place, "the published document does not accept null, and the contract does")
	case lost:
		k.report.add(Drift, place, "the published document never answers null, and the contract may")
	case gained && required && !use.sent():
		k.report.add(Mismatch, place, "the published document may answer null, and the contract never does")
	}
}

func isNullable(schema *openapi3.Schema) bool {
	return schema.Nullable || slices.ContainsFunc(slices.Concat(schema.AnyOf, schema.OneOf), func(branch *openapi3.SchemaRef) bool {
		return branch.Value.Nullable
	})
}
