package generator

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// kind is a shape that the generator can map.
type kind struct {
	Framework string // the framework's name for the type: String, Int64, Set and so on
	Convert   string // package convert's name for it; empty for collections and objects
	Element   *kind
	Members   map[string]*kind
}

var (
	textKind    = &kind{Framework: "String", Convert: "Text"}
	jsonKind    = &kind{Framework: "String", Convert: "JSON"}
	integerKind = &kind{Framework: "Int64", Convert: "Integer"}
	scalarKinds = map[string]*kind{
		openapi3.TypeString:  textKind,
		openapi3.TypeInteger: integerKind,
		openapi3.TypeNumber:  {Framework: "Float64", Convert: "Number"},
		openapi3.TypeBoolean: {Framework: "Bool", Convert: "Boolean"},
	}
)

// kindOf returns textKind after reporting a problem, so that the run can go on to find the others.
func (b *builder) kindOf(f *field, asSet bool) *kind {
	s := f.schema
	if keyword := unmappable(s); keyword != "" {
		b.fail(f.place, "cannot map %s", keyword)
		return textKind
	}
	switch typeName := s.Type.Slice()[0]; typeName {
	case openapi3.TypeArray:
		items := &field{schema: s.Items.Value, place: f.place + "[]"}
		element := b.kindOf(items, false)
		if element != textKind && element != integerKind || items.schema.Nullable {
			b.fail(items.place, "cannot map an array of anything but strings or integers")
		}
		if asSet || s.UniqueItems {
			return &kind{Framework: "Set", Element: element}
		}
		return &kind{Framework: "List", Element: element}
	case openapi3.TypeObject:
		return b.objectKind(f)
	default:
		return scalarKinds[typeName]
	}
}

func (b *builder) objectKind(f *field) *kind {
	extra := f.schema.AdditionalProperties
	if extra.Schema != nil {
		b.fail(f.place, "cannot map a typed map, except as write-only material")
	}
	if len(f.schema.Properties) == 0 || extra.Has != nil && *extra.Has {
		return jsonKind
	}
	members := map[string]*kind{}
	for _, name := range sortedKeys(f.schema.Properties) {
		inner := f.object().field(name)
		members[name] = b.kindOf(inner, false)
		if members[name].Convert == "" {
			b.fail(inner.place, "cannot map an array or object inside an object")
		}
	}
	return &kind{Framework: "Object", Members: members}
}

func unmappable(s *openapi3.Schema) string {
	switch {
	case len(s.OneOf)+len(s.AnyOf)+len(s.AllOf) > 0:
		return "oneOf, anyOf or allOf"
	case len(s.Type.Slice()) != 1:
		return "a schema without a single type"
	case s.MultipleOf != nil:
		return "multipleOf"
	case s.ExclusiveMin.IsSet() || s.ExclusiveMax.IsSet():
		return "an exclusive bound; use minimum and maximum alone"
	case s.Not != nil && s.Not.Value.Pattern == "":
		return "`not` with anything but a pattern"
	case s.Format == "byte" || s.Format == "binary":
		return "binary data"
	case len(s.Enum) > 0 && !s.Type.Is(openapi3.TypeString):
		return "an enum of anything but strings"
	case s.Extensions["x-go-name"] != nil:
		return "x-go-name; rename the attribute in generator_config.yml"
	}
	return ""
}

// ValueType is the Go type of a value.
func (k *kind) ValueType() string { return "types." + k.Framework }

// Type is a Go expression for the framework type.
func (k *kind) Type() string {
	switch {
	case k.Element != nil:
		return fmt.Sprintf("types.%sType{ElemType: %s}", k.Framework, k.Element.Type())
	case k.Members != nil:
		return "types.ObjectType{AttrTypes: " + k.memberTypes() + "}"
	}
	return "types." + k.Framework + "Type"
}

func (k *kind) memberTypes() string {
	var entries []string
	for _, name := range sortedKeys(k.Members) {
		entries = append(entries, fmt.Sprintf("%q: %s", name, k.Members[name].Type()))
	}
	return "map[string]attr.Type{" + strings.Join(entries, ", ") + "}"
}

// from is a Go expression that converts an API field to a framework value.
func (k *kind) from(f *field) string {
	switch {
	case k.Element != nil:
		return fmt.Sprintf("convert.%s(%s, %s, convert.%s)", k.Framework, f.pointer(), k.Element.Type(), k.Element.Convert)
	case k.Members != nil:
		var entries strings.Builder
		for _, name := range sortedKeys(k.Members) {
			fmt.Fprintf(&entries, "%q: %s,\n", name, k.Members[name].from(object{schema: f.schema, goPath: "inner"}.field(name)))
		}
		return fmt.Sprintf(`func() types.Object {
			members, inner := %s, %s
			if inner == nil {
				return types.ObjectNull(members)
			}
			return types.ObjectValueMust(members, map[string]attr.Value{
			%s})
		}()`, k.memberTypes(), f.pointer(), entries.String())
	}
	return fmt.Sprintf("convert.%s(%s)", k.Convert, f.pointer())
}

// to is a Go statement that sets an API field from a framework value.
func (k *kind) to(f *field, value string) string {
	function := k.Convert
	if k.Element != nil {
		function = k.Element.Convert + "s"
	}
	return fmt.Sprintf("convert.%s(&%s, %s, convert.To%s)", f.setter(), f.goPath, value, function)
}

// value is a Go expression for a framework value that is given as JSON.
func (k *kind) value(document string) string {
	switch {
	case k.Element != nil:
		var items []json.RawMessage
		_ = json.Unmarshal([]byte(document), &items) // the contract's own validation checked defaults and examples
		values := make([]string, len(items))
		for i, item := range items {
			values[i] = k.Element.value(string(item))
		}
		return fmt.Sprintf("types.%sValueMust(%s, []attr.Value{%s})", k.Framework, k.Element.Type(), strings.Join(values, ", "))
	case k == jsonKind:
		return "types.StringValue(" + strconv.Quote(document) + ")"
	}
	return fmt.Sprintf("types.%sValue(%s)", k.Framework, document)
}

func (k *kind) limits(s *openapi3.Schema) family.Limits {
	if k.Element != nil {
		limits := k.Element.limits(s.Items.Value)
		limits.NotBlank = k.Element == textKind
		limits.MinItems, limits.MaxItems = int(s.MinItems), bound(s.MaxItems)
		return limits
	}
	limits := family.Limits{
		Enum: enumOf(s), Pattern: s.Pattern, Rule: extension(s.Extensions, "x-rule"),
		MinLength: int(s.MinLength), MaxLength: bound(s.MaxLength), InBytes: extension(s.Extensions, "x-length-unit") == "bytes",
		Minimum: s.Min, Maximum: s.Max,
	}
	if s.Not != nil {
		limits.Forbidden = s.Not.Value.Pattern
	}
	if limits.Rule == "" && limits.Pattern != "" {
		limits.Rule = "text that matches `" + limits.Pattern + "`"
	}
	switch k {
	case textKind:
		limits.Format = s.Format
	case jsonKind:
		limits.Format = family.FormatJSONObject
	}
	return limits
}

func enumOf(s *openapi3.Schema) []string {
	var values []string
	for _, value := range s.Enum {
		if text, ok := value.(string); ok {
			values = append(values, text)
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
