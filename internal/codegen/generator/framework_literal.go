package generator

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// typeName is the framework's name for a type: String, Int64, Set and so on.
func typeName(t attr.Type) string { return strings.TrimSuffix(reflect.TypeOf(t).Name(), "Type") }

// typeLiteral prints a framework type as Go.
func typeLiteral(t attr.Type) string {
	switch t := t.(type) {
	case types.ObjectType:
		return "types.ObjectType{AttrTypes: " + mapLiteral("attr.Type", t.AttrTypes, typeLiteral) + "}"
	case attr.TypeWithElementType:
		return fmt.Sprintf("types.%sType{ElemType: %s}", typeName(t), typeLiteral(t.ElementType()))
	}
	return "types." + typeName(t) + "Type"
}

// attrLiteral prints a framework value as Go.
func attrLiteral(value attr.Value) string {
	t := value.Type(context.Background())
	var inner string // the first argument of the constructors of objects and collections
	switch t := t.(type) {
	case types.ObjectType:
		inner = mapLiteral("attr.Type", t.AttrTypes, typeLiteral)
	case attr.TypeWithElementType:
		inner = typeLiteral(t.ElementType())
	}
	if value.IsNull() {
		return fmt.Sprintf("types.%sNull(%s)", typeName(t), inner)
	}
	switch v := value.(type) {
	case types.Object:
		return fmt.Sprintf("types.ObjectValueMust(%s, %s)", inner, mapLiteral("attr.Value", v.Attributes(), attrLiteral))
	case types.Map:
		return fmt.Sprintf("types.MapValueMust(%s, %s)", inner, mapLiteral("attr.Value", v.Elements(), attrLiteral))
	case interface{ Elements() []attr.Value }:
		var elements []string
		for _, element := range v.Elements() {
			elements = append(elements, attrLiteral(element))
		}
		return fmt.Sprintf("types.%sValueMust(%s, []attr.Value{%s})", typeName(t), inner, strings.Join(elements, ", "))
	case types.Float64:
		return fmt.Sprintf("types.Float64Value(%v)", v.ValueFloat64()) // its String method rounds
	}
	return fmt.Sprintf("types.%sValue(%s)", typeName(t), value)
}

func mapLiteral[V any](goType string, entries map[string]V, entryLiteral func(V) string) string {
	var parts []string
	for _, key := range sortedKeys(entries) {
		parts = append(parts, fmt.Sprintf("%q: %s", key, entryLiteral(entries[key])))
	}
	return "map[string]" + goType + "{" + strings.Join(parts, ", ") + "}"
}
