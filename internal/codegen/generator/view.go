package generator

// viewModel is a shape that is only read, and that has no list.
type viewModel struct {
	Name        string
	Schema      string
	Description string
	Attributes  []*attributeModel
}

// GoName starts the names that tfplugingen-framework gives.
func (v *viewModel) GoName() string { return goName(v.Name) }

func (b *builder) view(name, component string) *viewModel {
	v := &viewModel{Name: name, Schema: goName(component)}
	place := "generator_config.yml: views." + name
	object := fieldAt(b.contract.Components.Schemas[component], component)
	switch {
	case object == nil:
		b.fail(place, "the contract has no schema %q", component)
	case shapeOf(object.schema) != objectShape:
		b.fail(component, "cannot map a view that is not a plain object with properties")
	case b.checkKeywords(object):
		m := b.mapper(place, nil)
		v.Description = object.schema.Description
		v.Attributes = m.members(sides{answer: object}, scope{})
		m.checkNames(v.Attributes, scope{})
	}
	return v
}
