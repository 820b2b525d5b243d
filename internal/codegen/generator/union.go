package generator

import (
	"cmp"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// union maps a oneOf with a discriminator: the members that all variants have alike, then a member for each variant.
func (m *mapper) union(a *attributeModel, in sides, at scope) {
	a.Tag = in.answer.schema.Discriminator.PropertyName
	before := len(m.problems)
	answers, creates, updates := m.variantsOf(in.answer, a.Tag), m.variantsOf(in.create, a.Tag), m.variantsOf(in.update, a.Tag)
	tags := sortedKeys(answers)
	if in.create != nil && !slices.Equal(sortedKeys(creates), tags) || in.update != nil && !slices.Equal(sortedKeys(updates), tags) {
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
	if discriminator := union.schema.Discriminator; discriminator.PropertyName != tag || len(union.schema.OneOf) == 0 {
		m.fail(union.place, "needs a oneOf with the discriminator %q", tag)
	}
	for _, branch := range union.schema.OneOf {
		f := fieldAt(branch, union.place)
		if shapeOf(f.schema) != objectShape || f.member(tag) == nil {
			m.fail(f.place, "cannot map a variant that is not an object with the property %q", tag)
			continue
		}
		m.checkKeywords(f)
		var values []string
		for value, target := range union.schema.Discriminator.Mapping {
			if branch.Ref != "" && (target.Ref == branch.Ref || target.Ref == componentName(branch)) {
				values = append(values, value)
			}
		}
		if len(values) == 0 {
			values = enumOf(f.member(tag).schema)
		}
		if len(values) == 0 {
			values = []string{componentName(branch)} // OpenAPI's implicit mapping
		}
		for _, value := range values {
			if value == "" || variants[value] != nil {
				m.fail(f.place, "needs a value of %q that is its own, from the discriminator's mapping or an enum", tag)
			}
			variants[value] = f.without(tag)
		}
	}
	return variants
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
		schema.Description, schema.Example = "", nil
		return family.Document(schema)
	}
	return x.required == y.required && rules(x) == rules(y)
}

func (m *mapper) variant(tag string, own sides, at scope) *attributeModel {
	settings := m.settingsAt(at)
	at.verbatim = at.verbatim || settings.Verbatim
	a := &attributeModel{Shape: objectShape, Description: own.leading().schema.Description}
	a.Variant, a.Mode = true, family.Computed
	if own.create != nil {
		a.Mode, a.Replaces = family.Cleared, at.replaces
	}
	m.name(a, tag, own.answer.place, settings, at)
	if settings.Name, settings.Verbatim = "", false; !settings.empty() {
		m.fail(m.placeOf(at), "a variant takes only `name` and `verbatim`")
	}
	if a.Content = contentOf(own); a.Content == "" {
		m.setMembers(a, m.members(own, at), at)
	} else if content := m.value(own.member(a.Content), fieldConfig{}, at); content != nil {
		a.Description = cmp.Or(a.Description, content.Description)
		a.Members, a.Fields, a.Type, a.ServersOwn, a.Component = content.Members, content.Fields, content.Type, content.ServersOwn, content.Component
	} else {
		m.setMembers(a, nil, at)
	}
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
