package generator

import (
	"cmp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

var scalarTypes = map[shape]attr.Type{
	textShape: types.StringType, jsonShape: types.StringType, openShape: types.StringType,
	integerShape: types.Int64Type, numberShape: types.Float64Type, booleanShape: types.BoolType,
}

// value maps the type and limits of a member or an element. It returns nil after reporting one that it cannot map.
// The result is Required where a create takes it, and otherwise Computed.
func (m *mapper) value(in sides, settings fieldConfig, at scope) *attributeModel {
	leading := in.leading()
	a := &attributeModel{
		Shape:       shapeOf(leading.schema),
		Description: leading.schema.Description,
		Component:   cmp.Or(in.answer.component, in.answer.schema.Title),
	}
	for _, f := range in.present() {
		if !m.checkKeywords(f) {
			m.checkInside(f)
			return nil
		}
		if shapeOf(f.schema) != shapeOf(in.answer.schema) {
			m.fail(f.place, "its type differs from that in %s; make them the same", in.answer.place)
			return nil
		}
	}
	if slices.Contains(at.ancestors, in.answer.schema) {
		m.fail(in.answer.place, "cannot map a schema that holds itself; write `type: object` with no properties there")
		return nil
	}
	at.ancestors = append(slices.Clip(at.ancestors), in.answer.schema)
	a.Mode = family.Computed
	a.References = settings.References
	if in.create != nil {
		a.Mode = family.Required
		a.Replaces = at.replaces
	}
	switch a.Shape {
	case objectShape:
		m.setMembers(a, m.members(in, at), at)
		for _, name := range in.memberNames() {
			sent := in.create.member(name)
			omitted := m.settings[at.at(name).key].Omit
			if omitted && (sent == nil || sent.schema.ReadOnly) {
				a.ServersOwn = append(a.ServersOwn, name)
			}
		}
	case unionShape:
		m.union(a, in, at)
	case arrayShape, mapShape:
		m.collection(a, in, settings, at)
	default:
		m.scalar(a, in, settings, at)
	}
	if a.Type == nil {
		return nil
	}
	return a
}

// checkInside goes on below a schema that cannot be mapped, so that mending it uncovers no more keywords.
func (m *mapper) checkInside(f *field) {
	_ = (&openapi3.SchemaRef{Value: f.schema}).WalkSubtree(func(pointer string, inner *openapi3.SchemaRef) error {
		if inner.Value != f.schema && strings.Contains(pointer, "/properties/") {
			m.checkKeywords(fieldAt(inner, f.place+strings.ReplaceAll(pointer, "/properties/", ".")))
		}
		return nil // so the walk cannot fail
	})
}

func (m *mapper) setMembers(a *attributeModel, members []*attributeModel, at scope) {
	m.checkNames(members, at)
	memberTypes := map[string]attr.Type{}
	for _, member := range members {
		a.Fields = append(a.Fields, member.Attribute)
		memberTypes[member.Name] = member.Type
	}
	a.Members = members
	a.Type = types.ObjectType{AttrTypes: memberTypes}
}

func (m *mapper) scalar(a *attributeModel, in sides, settings fieldConfig, at scope) {
	a.Type = scalarTypes[a.Shape]
	a.Limits = scalarLimits(in.leading().schema)
	if in.create == nil {
		return
	}
	s := in.create.schema
	switch {
	case !family.KnownFormat(a.Limits.Format):
		m.fail(in.create.place, "cannot check the format %q; give a pattern instead", a.Limits.Format)
	case a.Shape == jsonShape && len(s.Properties)+len(s.Required) > 0:
		m.fail(in.create.place, "cannot check the properties of a free-form object; drop them, or additionalProperties")
	}
	if in.update != nil {
		// An argument has one validator, which is the create's. An update may only repeat its rules, or state none.
		limits := scalarLimits(in.update.schema)
		if hasRules(limits) && literal(limits) != literal(a.Limits) {
			m.fail(in.update.place, "its limits differ from those in %s; repeat those, or state none", in.create.place)
		}
	}
	a.Limits.LowerCase = settings.LowerCase
	a.Limits.Format = cmp.Or(settings.Format, a.Limits.Format)
	// Text with an enum or a format has one right spelling, so it is cleaned inside a verbatim object too.
	a.Limits.Verbatim = at.verbatim && a.isText() && a.Limits.Format == "" && len(a.Limits.Enum) == 0 && !a.Limits.LowerCase
}

// isText reports whether Terraform holds the value as a string.
func (a *attributeModel) isText() bool { return a.Type.Equal(types.StringType) }

// innermost is the attribute itself or, through any number of collections, its element.
func (a *attributeModel) innermost() *attributeModel {
	if a.Item != nil {
		return a.Item.innermost()
	}
	return a
}

func (m *mapper) collection(a *attributeModel, in sides, settings fieldConfig, at scope) {
	elements := in.each((*field).element)
	schema := in.leading().schema
	asSet := a.Shape == arrayShape && (settings.Set || schema.UniqueItems)
	settings.Set = false
	item := m.value(elements, settings, at)
	if item == nil {
		return
	}
	element := elements.leading()
	switch {
	case element.schema.Nullable && item.Mode != family.Computed:
		m.fail(element.place, "cannot map elements that may be null; remove `nullable`")
	case item.Item != nil && item.innermost().Shape.hasMembers():
		m.fail(element.place, "cannot map objects in a collection of collections; write `items: {}` there")
	case asSet && item.Mode != family.Computed && !item.fullyConfigured():
		m.fail(element.place, "cannot map a set of objects with computed, server-filled or defaulted members; make it a list")
	}
	// An element cannot be left out. Blank text is a value only where it is verbatim, or in a map without other rules.
	mayBeBlank := item.Limits.Verbatim || (a.Shape == mapShape && !hasRules(item.Limits))
	if item.isText() && !mayBeBlank {
		item.Limits.NotBlank = true
	}
	a.Item = item
	a.Element = &item.Attribute
	a.Limits = collectionLimits(schema, item)
	switch {
	case a.Shape == mapShape:
		a.Type = types.MapType{ElemType: item.Type}
	case asSet:
		a.Type = types.SetType{ElemType: item.Type}
	default:
		a.Type = types.ListType{ElemType: item.Type}
	}
}

// fullyConfigured reports whether a plan for the value holds nothing but what the configuration says.
func (a *attributeModel) fullyConfigured() bool {
	if a.Mode != family.Required && a.Mode != family.Cleared {
		return false
	}
	for _, member := range a.innermost().Members {
		if !member.fullyConfigured() {
			return false
		}
	}
	return true
}
