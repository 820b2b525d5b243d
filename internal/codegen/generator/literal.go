package generator

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// literal prints plain data, framework types and framework values as Go. Unlike %#v, it follows pointers and leaves out zero fields.
func literal[T any](value T) string { return valueLiteral(reflect.ValueOf(value), false) }

// tallLiteral is literal with a line for each field.
func tallLiteral[T any](value T) string { return valueLiteral(reflect.ValueOf(value), true) }

func valueLiteral(v reflect.Value, tall bool) string {
	var parts []string
	switch v.Kind() {
	case reflect.Interface:
		if t, ok := v.Interface().(attr.Type); ok {
			return typeLiteral(t)
		}
		return attrLiteral(v.Interface().(attr.Value))
	case reflect.Pointer:
		if v.Elem().Kind() == reflect.Struct {
			return "&" + valueLiteral(v.Elem(), false)
		}
		return fmt.Sprintf("new(%s(%s))", v.Elem().Type(), valueLiteral(v.Elem(), false))
	case reflect.Slice:
		for i := range v.Len() {
			element := valueLiteral(v.Index(i), false)
			if v.Index(i).Kind() != reflect.String {
				element = strings.TrimPrefix(element, v.Type().Elem().String())
			}
			parts = append(parts, element)
		}
		tall = tall || v.Type() == reflect.TypeFor[[]family.Attribute]()
	case reflect.Struct:
		for field, value := range v.Fields() {
			if !value.IsZero() {
				parts = append(parts, field.Name+": "+valueLiteral(value, false))
			}
		}
	default:
		return fmt.Sprintf("%#v", v.Interface())
	}
	if tall && len(parts) > 0 {
		return v.Type().String() + "{\n" + strings.Join(parts, ",\n") + ",\n}"
	}
	return v.Type().String() + "{" + strings.Join(parts, ", ") + "}"
}
