package generator

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/imports"
)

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

// PruneClient removes the functions, methods and interfaces of oapi-codegen's file that nothing reaches. used holds
// the names that other files select. It goes by name alone, because those files may not compile until it has run.
// Every model stays.
func PruneClient(name string, source []byte, used map[string]bool) ([]byte, error) {
	// The standard library calls these through interfaces.
	reached := map[string]bool{"MarshalJSON": true, "UnmarshalJSON": true, "Error": true, "Unwrap": true, "String": true}
	maps.Copy(reached, used)
	isUnreached := func(declaration ast.Decl) bool {
		prunable := prunableName(declaration)
		return prunable != "" && !reached[prunable]
	}
	return rewrite(name, source, func(declarations []ast.Decl) []ast.Decl {
		for before := 0; before < len(reached); {
			before = len(reached)
			for _, declaration := range slices.DeleteFunc(slices.Clone(declarations), isUnreached) {
				for node := range ast.Preorder(declaration) {
					if identifier, ok := node.(*ast.Ident); ok {
						reached[identifier.Name] = true
					}
				}
			}
		}
		return slices.DeleteFunc(declarations, isUnreached)
	})
}

// prunableName is the name of a function, a method or an interface, and empty for any other declaration.
func prunableName(declaration ast.Decl) string {
	switch d := declaration.(type) {
	case *ast.FuncDecl:
		return d.Name.Name
	case *ast.GenDecl:
		if len(d.Specs) != 1 {
			return ""
		}
		if declared, ok := d.Specs[0].(*ast.TypeSpec); ok {
			if _, isInterface := declared.Type.(*ast.InterfaceType); isInterface {
				return declared.Name.Name
			}
		}
	}
	return ""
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
