package generator

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-codegen-spec/code"
	"github.com/hashicorp/terraform-plugin-codegen-spec/schema"
	"github.com/hashicorp/terraform-plugin-codegen-spec/spec"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

const (
	modulePath    = "github.com/serviceradar/terraform-provider-serviceradar"
	frameworkPath = "github.com/hashicorp/terraform-plugin-framework"
)

// The library has a Go type for every pair of schema kind and attribute type, all with the same JSON.
// These few types write that JSON once, and the library then validates it.
type (
	specDocument struct {
		Version     string      `json:"version"`
		Provider    specEntry   `json:"provider"`
		Resources   []specEntry `json:"resources"`
		DataSources []specEntry `json:"datasources"`
	}
	specEntry struct {
		Name   string      `json:"name"`
		Schema *specSchema `json:"schema,omitempty"`
	}
	specSchema struct {
		Description string          `json:"markdown_description"`
		Attributes  []specAttribute `json:"attributes"`
	}
	specAttribute struct {
		name, typeKey string

		Mode        schema.ComputedOptionalRequired `json:"computed_optional_required,omitempty"`
		Description string                          `json:"description,omitempty"`
		Sensitive   bool                            `json:"sensitive,omitempty"`
		ElementType map[string]struct{}             `json:"element_type,omitempty"`
		Members     []specAttribute                 `json:"attribute_types,omitempty"`
		Default     *specCode                       `json:"default,omitempty"`
		Validators  []specCode                      `json:"validators,omitempty"`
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

func specification(ctx context.Context, families []*familyModel, views []*viewModel) ([]byte, error) {
	document := specDocument{Version: spec.Version0_1, Provider: specEntry{Name: "serviceradar"}}
	for _, f := range families {
		document.Resources = append(document.Resources, specEntry{f.Name, resourceSchema(f)})
		document.DataSources = append(document.DataSources, specEntry{f.Name, dataSourceSchema(f)})
	}
	for _, v := range views {
		view := &specSchema{Description: v.Description}
		for _, a := range v.Attributes {
			view.Attributes = append(view.Attributes, a.spec(schema.Computed, a.resultDescription()))
		}
		document.DataSources = append(document.DataSources, specEntry{v.Name, view})
	}
	text, err := json.MarshalIndent(document, "", "  ")
	if err != nil {
		return nil, err
	}
	if _, err := spec.Parse(ctx, text); err != nil {
		return nil, fmt.Errorf("%s is not valid: %w", SpecificationFile, err)
	}
	return append(text, '\n'), nil
}

var specModes = map[family.Mode]schema.ComputedOptionalRequired{
	family.Required:  schema.Required,
	family.Defaulted: schema.ComputedOptional,
	family.LeftAlone: schema.ComputedOptional,
	family.Cleared:   schema.Optional,
	family.Computed:  schema.Computed,
}

func resourceSchema(f *familyModel) *specSchema {
	result := &specSchema{Description: f.Description + f.Caveats()}
	for _, a := range f.Attributes {
		attribute := a.spec(specModes[a.Mode], a.argumentDescription(f))
		if a.Mode == family.Defaulted {
			attribute.Default = defaultCode(a)
		}
		result.Attributes = append(result.Attributes, attribute)
	}
	if f.Material != nil {
		result.Attributes = append(result.Attributes, materialAttributes(f)...)
	}
	return result
}

func materialAttributes(f *familyModel) []specAttribute {
	m := f.Material
	what := fmt.Sprintf("The entries of `%s` that are secret.", m.Name)
	if f.materialField != nil {
		what = f.materialField.schema.Description
	}
	counter := attributeModel{
		Attribute: family.Attribute{Name: m.Version(), Limits: family.Limits{Minimum: new(0.0)}}, Kind: integerKind,
	}
	return []specAttribute{{
		name: m.WriteOnly(), typeKey: "map", Mode: schema.Optional, Sensitive: true,
		ElementType: map[string]struct{}{"string": {}},
		Description: fmt.Sprintf("%s Sent on creation and when `%s` rises, and never stored. A null entry is left out.", what, m.Version()),
	}, counter.spec(schema.ComputedOptional, fmt.Sprintf(
		"Your counter for `%s`: 1 or more when that is first sent, and 0 after an import. Raising it sends the material again, "+
			"and nothing else does. It cannot be lowered.", m.WriteOnly()))}
}

func dataSourceSchema(f *familyModel) *specSchema {
	result := &specSchema{Description: fmt.Sprintf("Finds one %s by `id` or by `%s`. %s", f.Noun, f.FindBy[0], f.Description+f.Caveats())}
	for _, a := range f.Attributes {
		mode := schema.Computed
		if a.Name == family.ID || slices.Contains(f.FindBy, a.Name) {
			mode = schema.ComputedOptional
		}
		optional := *a
		optional.Limits.NotBlank = false
		result.Attributes = append(result.Attributes, optional.spec(mode, a.resultDescription()))
	}
	return result
}

func (a *attributeModel) spec(mode schema.ComputedOptionalRequired, description string) specAttribute {
	attribute := specAttribute{name: a.Name, typeKey: a.Kind.specKey(), Mode: mode, Description: description}
	if a.Kind.Element != nil {
		attribute.ElementType = map[string]struct{}{a.Kind.Element.specKey(): {}}
	}
	for _, name := range sortedKeys(a.Kind.Members) {
		attribute.Members = append(attribute.Members, specAttribute{name: name, typeKey: a.Kind.Members[name].specKey()})
	}
	if limits := literal(a.Limits); mode != schema.Computed && limits != literal(family.Limits{}) {
		attribute.Validators = []specCode{*goCode(limits, modulePath+"/internal/family")}
	}
	return attribute
}

func (k *kind) specKey() string { return strings.ToLower(k.Framework) }

func defaultCode(a *attributeModel) *specCode {
	library := a.Kind.specKey() + "default"
	path, value := frameworkPath+"/resource/schema/"+library, a.Kind.value(a.DefaultJSON)
	if a.Kind.Element != nil {
		return goCode(library+".StaticValue("+value+")", path, frameworkPath+"/attr")
	}
	plain := strings.TrimPrefix(value, "types."+a.Kind.Framework+"Value")
	return goCode(library+".Static"+a.Kind.Framework+plain, path)
}

func goCode(source string, imports ...string) *specCode {
	result := &specCode{schema.CustomValidator{SchemaDefinition: source}}
	for _, path := range imports {
		result.Custom.Imports = append(result.Custom.Imports, code.Import{Path: path})
	}
	return result
}
