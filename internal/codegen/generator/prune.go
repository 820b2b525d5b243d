package generator

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/imports"
)

// Prune cuts a file that tfplugingen-framework wrote down to its schema and its model. That tool also declares Go
// types for each nested object, named after the attribute alone, so two attributes of one name would not compile.
// The specification tells the schemas not to use those types.
func Prune(name string, source []byte) ([]byte, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name, source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	before := len(file.Decls)
	if file.Decls = slices.DeleteFunc(file.Decls, isNestedTypeCode); len(file.Decls) == before {
		return source, nil
	}
	file.Comments = slices.DeleteFunc(file.Comments, func(comment *ast.CommentGroup) bool { return comment.Pos() > file.Package })
	var pruned bytes.Buffer
	if err := format.Node(&pruned, files, file); err != nil {
		return nil, err
	}
	return imports.Process(name, pruned.Bytes(), nil)
}

func isNestedTypeCode(declaration ast.Decl) bool {
	switch d := declaration.(type) {
	case *ast.FuncDecl:
		return d.Recv != nil || !strings.HasSuffix(d.Name.Name, "Schema")
	case *ast.GenDecl:
		return d.Tok != token.IMPORT && !slices.ContainsFunc(d.Specs, func(spec ast.Spec) bool {
			declared, ok := spec.(*ast.TypeSpec)
			return ok && strings.HasSuffix(declared.Name.Name, "Model")
		})
	}
	return false
}
