package generator

// viewModel is a read-only shape.
type viewModel struct {
	Name        string
	Schema      string
	Description string
	Attributes  []*attributeModel
}

// GoName starts the names that tfplugingen-framework gives.
func (v *viewModel) GoName() string { return goName(v.Name) }

func (b *builder) view(name, component string) *viewModel {
	v, place := &viewModel{Name: name, Schema: goName(component)}, "generator_config.yml: views."+name
	object := fieldAt(b.contract.Components.Schemas[component], component)
	switch {
	case object == nil:
		b.fail(place, "the contract has no schema %q", component)
	case shapeOf(object.schema) != objectShape:
		b.fail(component, "cannot map a view that is not a plain object with properties")
	case b.checkKeywords(object):
		for _, name := range object.memberNames() {
			if object.member(name).schema.Extensions["x-go-json-ignore"] == true { // the client's struct never holds it
				object = object.without(name)
			}
		}
		m := b.mapper(place, nil)
		v.Description, v.Attributes = object.schema.Description, m.members(sides{answer: object}, scope{})
		m.checkNames(v.Attributes, scope{})
	}
	return v
}
