package generator

import (
	"fmt"
	"strings"
)

// treeModel is the Go that declares the attributes of a family or a view, and their handles.
type treeModel struct {
	GoName     string
	Variable   string // of the attributes
	Attributes []*attributeModel
	Extra      []*attributeModel // have handles, but are no part of the server's object
}

// Tree returns the family's attributes for the templates.
func (f *familyModel) Tree() treeModel {
	return treeModel{f.GoName(), lowerFirst(f.GoName()) + "Attributes", f.Attributes, f.materialAttributes()}
}

// Tree returns the view's attributes for the templates.
func (v *viewModel) Tree() treeModel {
	return treeModel{GoName: v.Schema, Variable: v.Schema + "Attributes", Attributes: v.Attributes}
}

// Handles declares the variable that holds a handle for each attribute, and the struct types that it needs.
func (t treeModel) Handles() string {
	root := handleStruct{name: t.GoName + "Handles", prefix: t.GoName}
	for i, a := range t.Attributes {
		root.add(a, fmt.Sprintf("%s[%d]", t.Variable, i))
	}
	for _, a := range t.Extra {
		root.add(a, literal(a.Attribute))
	}
	return fmt.Sprintf("// %sFields has a handle for each attribute.\nvar %[1]sFields = %s\n\n%s", t.GoName, root.value(), root.declarations())
}

// handleStruct collects the fields of a struct of handles, their values, and the declarations of nested structs.
type handleStruct struct {
	name, prefix           string
	fields, values, nested []string
}

// add gives the struct a handle for an attribute, which the Go expression source names.
func (s *handleStruct) add(a *attributeModel, source string) {
	name := goName(a.Name)
	if name == "Handle" {
		name = "Handle_" // the struct of a nested attribute embeds its own handle under that name
	}
	goType := "family.Handle[types." + typeName(a.Type) + "]"
	value := fmt.Sprintf("family.NewHandle[types.%s](&%s)", typeName(a.Type), source)
	if members := a.innermost().Members; len(members) > 0 {
		if a.Item != nil {
			source += ".Element"
		}
		// The underscore keeps the type of a.b apart from that of a_b.
		prefix := s.prefix + "_" + name
		inner := handleStruct{name: prefix + "Handles", prefix: prefix, fields: []string{goType}, values: []string{"Handle: " + value}}
		for i, member := range members {
			inner.add(member, fmt.Sprintf("%s.Fields[%d]", source, i))
		}
		goType, value, s.nested = inner.name, inner.value(), append(s.nested, inner.declarations())
	}
	s.fields, s.values = append(s.fields, name+" "+goType), append(s.values, name+": "+value)
}

func (s *handleStruct) value() string { return s.name + "{\n" + strings.Join(s.values, ",\n") + ",\n}" }

func (s *handleStruct) declarations() string {
	return fmt.Sprintf("// %s holds the handles of an object's members.\ntype %[1]s struct {\n%s\n}\n\n%s",
		s.name, strings.Join(s.fields, "\n"), strings.Join(s.nested, ""))
}
