package generator

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"golang.org/x/tools/imports"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"traits":   tallLiteral[family.Traits],
	"texts":    literal[[]string],
	"envelope": literal[family.Envelope],
}).ParseFS(templateFiles, "templates/*"))

type index struct {
	Managed  []*familyModel
	ReadOnly []*familyModel
	Views    []*viewModel
	Routes   map[string]route
}

func goFiles(families []*familyModel, views []*viewModel, routes map[string]route) (map[string][]byte, error) {
	var onEveryServer, mayBeMissing, readOnly []*familyModel
	for _, f := range families {
		switch {
		case f.ReadOnly:
			readOnly = append(readOnly, f)
		case f.MayBeMissing:
			mayBeMissing = append(mayBeMissing, f)
		default:
			onEveryServer = append(onEveryServer, f)
		}
	}
	// The families that every server has come first wherever they are listed.
	all := index{Managed: slices.Concat(onEveryServer, mayBeMissing), ReadOnly: readOnly, Views: views, Routes: routes}
	files := map[string][]byte{}
	problems := []error{
		render(files, "families/families", "index.go.tmpl", all),
		render(files, "views/views", "views.go.tmpl", viewSource(families, views)),
	}
	for _, f := range families {
		problems = append(problems, render(files, "families/"+f.Name, "family.go.tmpl", f))
	}
	return files, errors.Join(problems...)
}

func render[T any](files map[string][]byte, name, templateName string, data T) error {
	path := name + "_gen.go"
	var source bytes.Buffer
	if err := templates.ExecuteTemplate(&source, templateName, data); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	// The templates import all that any family needs; this drops the rest, and formats.
	formatted, err := imports.Process(path, source.Bytes(), nil)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	files[path] = formatted
	return nil
}

// Literal is the attribute as an element of a Go slice.
func (a *attributeModel) Literal() string {
	return strings.TrimPrefix(literal(a.Attribute), "family.Attribute")
}
