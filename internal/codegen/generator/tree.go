package generator

// treeModel is the Go that declares the attributes of a family or a view.
type treeModel struct {
	GoName     string
	Variable   string // of the attributes
	Attributes []*attributeModel
}

// Tree returns the family's attributes for the templates.
func (f *familyModel) Tree() treeModel {
	return treeModel{f.GoName(), lowerFirst(f.GoName()) + "Attributes", f.Attributes}
}

// Tree returns the view's attributes for the templates.
func (v *viewModel) Tree() treeModel {
	return treeModel{GoName: v.Schema, Variable: v.Schema + "Attributes", Attributes: v.Attributes}
}
