package generator

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-codegen-spec/schema"
	"github.com/hashicorp/terraform-plugin-codegen-spec/spec"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// The outer parts of the specification.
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
		Deprecation string          `json:"deprecation_message,omitempty"`
		Attributes  []specAttribute `json:"attributes"`
	}
)

func specification(ctx context.Context, families []*familyModel, views []*viewModel) ([]byte, error) {
	document := specDocument{Version: spec.Version0_1, Provider: specEntry{Name: "serviceradar"}}
	for _, f := range families {
		if !f.ReadOnly {
			document.Resources = append(document.Resources, specEntry{f.Name, resourceSchema(f)})
		}
		document.DataSources = append(document.DataSources, specEntry{f.Name, dataSourceSchema(f)})
	}
	for _, v := range views {
		view := &specSchema{Description: v.Description}
		for _, a := range v.Attributes {
			view.Attributes = append(view.Attributes, a.resultSpec())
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
	result := &specSchema{Description: markedDeprecated(f.description(), f.writeDeprecation), Deprecation: f.writeDeprecation}
	for _, a := range slices.Concat(f.Attributes, f.declaredLocal) {
		result.Attributes = append(result.Attributes, a.argumentSpec(f.ruleSentences(a)))
	}
	for _, a := range f.materialAttributes() {
		attribute := a.spec(specModes[a.Mode], a.Description, nil)
		if a.Name == f.Material.WriteOnly() {
			attribute.Sensitive = true
			attribute.Validators = nil // the material may hold nulls
		}
		result.Attributes = append(result.Attributes, attribute)
	}
	return result
}

func (a *attributeModel) argumentSpec(rules familyRules) specAttribute {
	mode := specModes[a.Mode]
	if a.PlannedByHook {
		mode = schema.ComputedOptional
	}
	attribute := a.spec(mode, a.argumentDescription(rules), func(member *attributeModel) specAttribute {
		return member.argumentSpec(familyRules{})
	})
	if a.Mode == family.Defaulted {
		attribute.Default = defaultCode(a)
	}
	return attribute
}

func (a *attributeModel) resultSpec() specAttribute {
	return a.spec(schema.Computed, a.resultDescription(), (*attributeModel).resultSpec)
}

// finders names the attributes that find an object on their own.
func (f *familyModel) finders() []string {
	if f.Key == "" {
		return nil
	}
	var finders []string
	// An ID that is not the key finds an object only where it repeats the key, or where a list can be searched for it.
	id := f.attribute(family.ID)
	if f.Key != family.ID && id != nil && (id.Field == "" || f.Operations.List != "") {
		finders = append(finders, family.ID)
	}
	finders = append(finders, f.Key)
	if len(f.FindBy) > 0 && !slices.Contains(finders, f.FindBy[0]) {
		finders = append(finders, f.FindBy[0])
	}
	return finders
}

func dataSourceSchema(f *familyModel) *specSchema {
	finders := f.finders()
	purpose := fmt.Sprintf("Finds one %s by `%s`. ", f.Noun, strings.Join(finders, "` or by `"))
	if f.Key == "" {
		purpose = fmt.Sprintf("Reads the %s. ", f.Noun)
	}
	result := &specSchema{Description: markedDeprecated(purpose+f.description(), f.readDeprecation), Deprecation: f.readDeprecation}
	for _, a := range f.Attributes {
		attribute := a.resultSpec()
		if slices.Contains(finders, a.Name) || slices.Contains(f.FindBy, a.Name) {
			optional := *a
			optional.Limits.NotBlank = false
			attribute = optional.spec(schema.ComputedOptional, a.resultDescription(), (*attributeModel).resultSpec)
		}
		result.Attributes = append(result.Attributes, attribute)
	}
	return result
}
