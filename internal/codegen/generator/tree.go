package generator

// treeModel is the Go that declares the attributes of a family or a view.
type treeModel struct {
	Variable   string
	Attributes []*attributeModel
}

// Tree returns the family's attributes for the templates.
func (f *familyModel) Tree() treeModel {
	return treeModel{Variable: lowerFirst(f.GoName()) + "Attributes", Attributes: f.Attributes}
}

// Tree returns the view's attributes for the templates.
func (v *viewModel) Tree() treeModel {
	return treeModel{Variable: v.Schema + "Attributes", Attributes: v.Attributes}
}
