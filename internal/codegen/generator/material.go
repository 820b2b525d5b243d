package generator

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// writeOnly maps a writeOnly field of the create body to the family's material or, if it is text, to a secret that only a create sends.
func (b *builder) writeOnly(f *familyModel, name string, create *field) {
	switch {
	case shapeOf(create.schema) == textShape && !create.required:
		b.checkKeywords(create)
		limits := textLimits(create.schema)
		limits.Format = ""
		limits.Verbatim = true
		f.FirstSecrets = append(f.FirstSecrets, family.FirstSecret{Field: name, Description: create.schema.Description, Limits: limits})
	case shapeOf(create.schema) != mapShape || shapeOf(create.element().schema) != textShape:
		b.fail(create.place, "cannot map a writeOnly field that is not a map of strings or optional text")
	case f.Material == nil || f.Material.Name != name || f.Operations.Rotate == "":
		b.fail(create.place, "a writeOnly field needs `material` and a `rotate` operation in generator_config.yml")
	case hasRules(textLimits(create.element().schema)), create.schema.MinProps > 0, create.schema.MaxProps != nil:
		b.fail(create.place, "cannot check limits on write-only material; state them in its description")
	default:
		b.checkKeywords(create)
		f.materialField = create
	}
}

// materialAttributes are the write-only map and its counter. The resource has them, and the server's object does not.
func (f *familyModel) materialAttributes() []*attributeModel {
	m := f.Material
	if m == nil {
		return nil
	}
	what := fmt.Sprintf("The entries of `%s` that are secret.", m.Name)
	if f.materialField != nil {
		what = f.materialField.schema.Description
	}
	entry := &attributeModel{
		Attribute: family.Attribute{Type: types.StringType, Mode: family.Required, Limits: family.Limits{Verbatim: true}},
		Shape:     textShape,
	}
	material := &attributeModel{
		Attribute: family.Attribute{
			Name:    m.WriteOnly(),
			Type:    types.MapType{ElemType: types.StringType},
			Mode:    family.Cleared,
			Element: &entry.Attribute,
		},
		Shape:       mapShape,
		Item:        entry,
		Description: fmt.Sprintf("%s Sent on creation and when `%s` rises, and never stored. A null entry is left out.", what, m.Version()),
	}
	counter := &attributeModel{
		Attribute: family.Attribute{Name: m.Version(), Type: types.Int64Type, Mode: family.LeftAlone, Limits: family.Limits{Minimum: new(0.0)}},
		Shape:     integerShape,
		Description: fmt.Sprintf("Your counter for `%s`: 1 or more when that is first sent, and 0 after an import. "+
			"Raising it sends the material again, and nothing else does. It cannot be lowered.", m.WriteOnly()),
	}
	return []*attributeModel{material, counter}
}
