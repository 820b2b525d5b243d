package lifecycle

import (
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
)

// withWholeNumbers gives each integer the type that refuses a fraction in the user's words. Only the framework sees this
// schema: the collections in a record keep the element types of the attribute tree.
func withWholeNumbers(s schema.Schema) schema.Schema {
	s.Attributes = maps.Clone(s.Attributes)
	for name, attribute := range s.Attributes {
		switch a := attribute.(type) {
		case schema.Int64Attribute:
			a.CustomType = records.WholeNumberType{}
			s.Attributes[name] = a
		case schema.ListAttribute:
			a.ElementType = wholeNumbersIn(a.ElementType)
			s.Attributes[name] = a
		case schema.SetAttribute:
			a.ElementType = wholeNumbersIn(a.ElementType)
			s.Attributes[name] = a
		case schema.MapAttribute:
			a.ElementType = wholeNumbersIn(a.ElementType)
			s.Attributes[name] = a
		}
	}
	return s
}

func wholeNumbersIn(t attr.Type) attr.Type {
	if collection, ok := t.(attr.TypeWithElementType); ok {
		return collection.WithElementType(wholeNumbersIn(collection.ElementType()))
	}
	if t.Equal(types.Int64Type) {
		return records.WholeNumberType{}
	}
	return t
}
