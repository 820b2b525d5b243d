package generator

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/imports"
)

// clientPackage is the name under which every file imports the client.
const clientPackage = "api"

// PruneSchema cuts a file that tfplugingen-framework wrote down to its schema. That tool also declares a model, which
// nothing uses, and Go types for each nested object, named after the attribute alone, so two attributes of one name
// would not compile. The specification tells the schemas not to use those types.
func PruneSchema(name string, source []byte) ([]byte, error) {
	return rewrite(name, source, func(declarations []ast.Decl) []ast.Decl {
		return slices.DeleteFunc(declarations, func(declaration ast.Decl) bool {
			if function, ok := declaration.(*ast.FuncDecl); ok {
				return function.Recv != nil || !strings.HasSuffix(function.Name.Name, "Schema")
			}
			group, ok := declaration.(*ast.GenDecl)
			return !ok || group.Tok != token.IMPORT
		})
	})
}

// Uses holds the names that Go code uses. It goes by name alone, because that code may not compile until the client is pruned.
type Uses struct {
	Declarations map[string]bool // of the client's package
	Methods      map[string]bool // of any type
}

// NewUses starts with the methods that the standard library calls through interfaces.
func NewUses() Uses {
	return Uses{
		Declarations: map[string]bool{},
		Methods:      map[string]bool{"MarshalJSON": true, "UnmarshalJSON": true, "Error": true, "Unwrap": true, "String": true},
	}
}

// AddFile notes what a file outside the client's package uses.
func (u Uses) AddFile(file *ast.File) {
	for node := range ast.Preorder(file) {
		selector, ok := node.(*ast.SelectorExpr)
		if !ok {
			continue
		}
		if owner, ok := selector.X.(*ast.Ident); ok && owner.Name == clientPackage {
			u.Declarations[selector.Sel.Name] = true
		} else {
			u.Methods[selector.Sel.Name] = true
		}
	}
}

// addOwn notes what a part of the client's own file uses.
func (u Uses) addOwn(root ast.Node) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Ident:
			u.Declarations[n.Name] = true
		case *ast.SelectorExpr:
			u.Methods[n.Sel.Name] = true
			u.addOwn(n.X)
			return false
		case *ast.Field:
			u.addOwn(n.Type) // a field is often named like a type that it does not use
			return false
		}
		return true
	})
}

// reaches reports whether a declaration is used. A group, such as the values of an enum, is kept whole.
func (u Uses) reaches(declaration ast.Decl) bool {
	switch d := declaration.(type) {
	case *ast.FuncDecl:
		if d.Recv == nil {
			return u.Declarations[d.Name.Name]
		}
		return u.Methods[d.Name.Name] && u.Declarations[receiverType(d)]
	case *ast.GenDecl:
		return slices.ContainsFunc(d.Specs, u.reachesSpec)
	}
	return true
}

func (u Uses) reachesSpec(spec ast.Spec) bool {
	switch s := spec.(type) {
	case *ast.TypeSpec:
		return u.Declarations[s.Name.Name]
	case *ast.ValueSpec:
		return slices.ContainsFunc(s.Names, func(name *ast.Ident) bool { return u.Declarations[name.Name] })
	}
	return true
}

func receiverType(method *ast.FuncDecl) string {
	return strings.TrimPrefix(types.ExprString(method.Recv.List[0].Type), "*")
}

// PruneClient removes the types, constants, functions and methods of oapi-codegen's file that nothing reaches.
// It adds to uses what the rest of the file uses.
func PruneClient(name string, source []byte, uses Uses) ([]byte, error) {
	return rewrite(name, source, func(declarations []ast.Decl) []ast.Decl {
		kept := map[ast.Decl]bool{}
		for {
			before := len(kept)
			for _, declaration := range declarations {
				if !kept[declaration] && uses.reaches(declaration) {
					kept[declaration] = true
					uses.addOwn(declaration)
				}
			}
			if len(kept) == before {
				return slices.DeleteFunc(declarations, func(declaration ast.Decl) bool { return !kept[declaration] })
			}
		}
	})
}

// rewrite keeps some of a file's declarations, with their comments and the imports that they need.
func rewrite(name string, source []byte, keep func([]ast.Decl) []ast.Decl) ([]byte, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name, source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	comments := ast.NewCommentMap(files, file, file.Comments)
	file.Decls = keep(file.Decls)
	file.Comments = comments.Filter(file).Comments()
	var pruned bytes.Buffer
	if err := format.Node(&pruned, files, file); err != nil {
		return nil, err
	}
	return imports.Process(name, pruned.Bytes(), nil)
}
