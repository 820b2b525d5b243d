package generator

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-codegen-spec/code"
	"github.com/hashicorp/terraform-plugin-codegen-spec/schema"
	"github.com/hashicorp/terraform-plugin-framework/attr"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

const (
	familyPath    = "github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	frameworkPath = "github.com/hashicorp/terraform-plugin-framework"
)

// The specification's library has a Go type for every pair of schema kind and attribute type, all with the same JSON.
// These few types write that JSON once, and the library then validates it.
type (
	specAttribute struct {
		name, typeKey string

		Mode        schema.ComputedOptionalRequired `json:"computed_optional_required,omitempty"`
		Description string                          `json:"description,omitempty"`
		Deprecation string                          `json:"deprecation_message,omitempty"`
		Sensitive   bool                            `json:"sensitive,omitempty"`
		ElementType map[string]specElement          `json:"element_type,omitempty"`
		MemberTypes []specAttribute                 `json:"attribute_types,omitempty"`
		Element     *specObject                     `json:"nested_object,omitempty"`
		Default     *specCode                       `json:"default,omitempty"`
		specObject
	}
	specObject struct {
		Attributes []specAttribute    `json:"attributes,omitzero"`
		CustomType *schema.CustomType `json:"custom_type,omitempty"`
		Validators []specCode         `json:"validators,omitempty"`
	}
	specElement struct {
		ElementType map[string]specElement `json:"element_type,omitempty"`
	}
	specCode struct {
		Custom schema.CustomValidator `json:"custom"`
	}
)

// MarshalJSON nests the attribute under the name of its type.
func (a specAttribute) MarshalJSON() ([]byte, error) {
	type body specAttribute
	nested, err := json.Marshal(body(a))
	return fmt.Appendf(nil, `{"name":%q,%q:%s}`, a.name, a.typeKey, nested), err
}

// plainObject makes tfplugingen-framework leave a nested object a types.Object. Prune removes the type that it would use.
var plainObject = &schema.CustomType{Import: &code.Import{Path: frameworkPath + "/types"}, Type: "nil", ValueType: "types.Object"}

// spec describes an attribute's type. The function member describes each of its members.
func (a *attributeModel) spec(
	mode schema.ComputedOptionalRequired, description string, member func(*attributeModel) specAttribute,
) specAttribute {
	attribute := specAttribute{name: a.Name, typeKey: specKey(a.Type), Mode: mode, Description: description, Sensitive: a.Sensitive}
	attribute.Deprecation = a.Deprecation
	switch {
	case a.isPlainObject():
		for _, each := range a.Members {
			attribute.MemberTypes = append(attribute.MemberTypes, specAttribute{name: each.Name, typeKey: specKey(each.Type)})
		}
	case a.Shape.hasMembers():
		attribute.typeKey = "single_nested"
		attribute.specObject = a.specObject(member)
	case a.Item != nil && a.Item.Shape.hasMembers():
		attribute.typeKey += "_nested"
		attribute.Element = new(a.Item.specObject(member))
	default:
		attribute.ElementType = elementType(a.Type)
	}
	// A collection's validator also refuses null elements, so it is needed even without limits.
	if mode != schema.Computed && (hasRules(a.Limits) || a.Item != nil) {
		attribute.Validators = []specCode{*goCode(literal(a.Limits), familyPath)}
	}
	return attribute
}

// isPlainObject reports whether the attribute is a read-only object of scalars, which needs no nested schema.
func (a *attributeModel) isPlainObject() bool {
	needsSchema := func(member *attributeModel) bool {
		return scalarTypes[member.Shape] == nil || member.Sensitive || member.Deprecation != ""
	}
	return a.Shape == objectShape && a.Mode == family.Computed && len(a.Members) > 0 && !slices.ContainsFunc(a.Members, needsSchema)
}

func (a *attributeModel) specObject(member func(*attributeModel) specAttribute) specObject {
	object := specObject{Attributes: []specAttribute{}, CustomType: plainObject}
	for _, each := range a.Members {
		object.Attributes = append(object.Attributes, member(each))
	}
	return object
}

func specKey(t attr.Type) string { return strings.ToLower(typeName(t)) }

func elementType(t attr.Type) map[string]specElement {
	collection, ok := t.(attr.TypeWithElementType)
	if !ok {
		return nil
	}
	return map[string]specElement{specKey(collection.ElementType()): {elementType(collection.ElementType())}}
}

func defaultCode(a *attributeModel) *specCode {
	library := specKey(a.Type) + "default"
	path := frameworkPath + "/resource/schema/" + library
	value := attrLiteral(a.Default)
	if scalarTypes[a.Shape] == nil {
		return goCode(library+".StaticValue("+value+")", path, frameworkPath+"/attr")
	}
	return goCode(library+".Static"+typeName(a.Type)+strings.TrimPrefix(value, "types."+typeName(a.Type)+"Value"), path)
}

func goCode(source string, imports ...string) *specCode {
	result := &specCode{schema.CustomValidator{SchemaDefinition: source}}
	for _, path := range imports {
		result.Custom.Imports = append(result.Custom.Imports, code.Import{Path: path})
	}
	return result
}
