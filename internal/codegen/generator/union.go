package generator

import (
	"cmp"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// union maps a oneOf with a discriminator: the members that all variants have alike, then a member for each variant.
func (m *mapper) union(a *attributeModel, in sides, at scope) {
	a.Tag = in.answer.schema.Discriminator.PropertyName
	before := len(m.problems)
	answers := m.variantsOf(in.answer, a.Tag)
	creates := m.variantsOf(in.create, a.Tag)
	updates := m.variantsOf(in.update, a.Tag)
	tags := sortedKeys(answers)
	createDiffers := in.create != nil && !slices.Equal(sortedKeys(creates), tags)
	updateDiffers := in.update != nil && !slices.Equal(sortedKeys(updates), tags)
	if createDiffers || updateDiffers {
		m.fail(in.answer.place, "its variants differ between requests and answers")
	}
	if len(m.problems) > before {
		return
	}
	variants := make([]sides, len(tags))
	for i, tag := range tags {
		variants[i] = sides{answers[tag], creates[tag], updates[tag]}
	}
	var members []*attributeModel
	common := commonMembers(variants)
	for _, name := range common {
		if member := m.member(variants[0], name, at.at(name)); member != nil {
			members = append(members, member)
		}
	}
	for i, tag := range tags {
		own := variants[i].each(func(f *field) *field { return f.without(common...) })
		members = append(members, m.variant(tag, own, at.at(tag)))
	}
	m.setMembers(a, members, at)
}

// variantsOf returns a union's branches by the value of the tag, each without the tag itself.
func (m *mapper) variantsOf(union *field, tag string) map[string]*field {
	variants := map[string]*field{}
	if union == nil {
		return variants
	}
	if union.schema.Discriminator.PropertyName != tag || len(union.schema.OneOf) == 0 {
		m.fail(union.place, "needs a oneOf with the discriminator %q", tag)
	}
	for _, branch := range union.schema.OneOf {
		f := fieldAt(branch, union.place)
		if shapeOf(f.schema) != objectShape || f.member(tag) == nil {
			m.fail(f.place, "cannot map a variant that is not an object with the property %q", tag)
			continue
		}
		m.checkKeywords(f)
		for _, value := range tagValues(union.schema.Discriminator, branch, f.member(tag)) {
			if value == "" || variants[value] != nil {
				m.fail(f.place, "needs a value of %q that is its own, from the discriminator's mapping or an enum", tag)
			}
			variants[value] = f.without(tag)
		}
	}
	return variants
}

// tagValues returns the values of a union's tag that choose a branch.
func tagValues(discriminator *openapi3.Discriminator, branch *openapi3.SchemaRef, tag *field) []string {
	var mapped []string
	for value, target := range discriminator.Mapping {
		if branch.Ref != "" && (target.Ref == branch.Ref || target.Ref == componentName(branch)) {
			mapped = append(mapped, value)
		}
	}
	if len(mapped) > 0 {
		return mapped
	}
	if enum := enumOf(tag.schema); len(enum) > 0 {
		return enum
	}
	return []string{componentName(branch)} // OpenAPI's implicit mapping
}

// commonMembers names the properties that every variant has, with the same rules on every side.
func commonMembers(variants []sides) []string {
	return slices.DeleteFunc(variants[0].memberNames(), func(name string) bool {
		first := variants[0].member(name)
		return slices.ContainsFunc(variants[1:], func(variant sides) bool {
			other := variant.member(name)
			return !alike(first.answer, other.answer) || !alike(first.create, other.create) || !alike(first.update, other.update)
		})
	})
}

func alike(x, y *field) bool {
	if x == nil || y == nil {
		return x == y
	}
	rules := func(f *field) string {
		schema := *f.schema
		schema.Description = ""
		schema.Example = nil
		return family.Document(schema)
	}
	return x.required == y.required && rules(x) == rules(y)
}

// variant maps the member that stands for one value of a union's tag.
func (m *mapper) variant(tag string, own sides, at scope) *attributeModel {
	settings := m.settingsAt(at)
	at.verbatim = at.verbatim || settings.Verbatim
	a := &attributeModel{Shape: objectShape, Description: own.leading().schema.Description}
	a.Variant = true
	a.Mode = family.Computed
	if own.create != nil {
		a.Mode = family.Cleared
		a.Replaces = at.replaces
	}
	m.name(a, tag, own.answer.place, settings, at)
	others := settings
	others.Name = ""
	others.Verbatim = false
	if !others.empty() {
		m.fail(m.placeOf(at), "a variant takes only `name` and `verbatim`")
	}
	a.Content = contentOf(own)
	if a.Content == "" {
		m.setMembers(a, m.members(own, at), at)
		return a
	}
	content := m.value(own.member(a.Content), fieldConfig{}, at)
	if content == nil {
		m.setMembers(a, nil, at)
		return a
	}
	a.Description = cmp.Or(a.Description, content.Description)
	a.Members = content.Members
	a.Fields = content.Fields
	a.Type = content.Type
	a.ServersOwn = content.ServersOwn
	a.Component = content.Component
	return a
}

// contentOf names a variant's only property if that is an object, whose members then stand in for it. An object
// with a default that says more than its members' stays a member, so that the default keeps a place.
func contentOf(variant sides) string {
	names := variant.memberNames()
	if len(names) != 1 {
		return ""
	}
	for _, side := range variant.present() {
		f := side.member(names[0])
		if f == nil || shapeOf(f.schema) != objectShape || f.schema.ReadOnly || f.schema.WriteOnly {
			return ""
		}
		if defaults, _ := f.schema.Default.(map[string]any); len(defaults) > 0 {
			return ""
		}
	}
	return names[0]
}
