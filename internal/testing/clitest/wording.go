package clitest

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// cliWording is what Terraform and OpenTofu themselves print, of the phrases that tests expect to be absent.
var cliWording = []string{
	"Error", "Warning", "Creating", "will be created", "will be updated", "will be destroyed", "must be replaced", "known after apply",
	"Check block", "= []", "= {}", "([])", "(null)", "similar warning", "create_before_destroy",
}

// withoutMessages are the folders that do not ship, or whose strings only describe schemas.
var withoutMessages = []string{
	"internal/codegen", "internal/devtools", "internal/testing", "gen/api", "gen/datasources", "gen/resources",
}

// productWording is the string literals of the code that ships. The messages of generator_config.yml are among
// them, by way of gen/families.
var productWording = sync.OnceValue(func() (literals []string) {
	project := os.DirFS(Root())
	for _, top := range []string{"main.go", "provider", "internal", "gen"} {
		err := fs.WalkDir(project, top, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && slices.Contains(withoutMessages, name):
				return fs.SkipDir
			case filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
				return nil
			}
			source, err := fs.ReadFile(project, name)
			literals = append(literals, stringLiterals(source)...)
			return err
		})
		if err != nil {
			panic(err)
		}
	}
	return literals
})

// stringLiterals returns the strings of a Go file. Literals that are joined by + count as one.
func stringLiterals(source []byte) (literals []string) {
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	var previous [2]token.Token
	for {
		_, kind, text := tokens.Scan()
		if kind == token.EOF {
			return literals
		}
		if kind == token.STRING {
			value, _ := strconv.Unquote(text) // the file compiles
			if previous == [2]token.Token{token.STRING, token.ADD} {
				literals[len(literals)-1] += value
			} else {
				literals = append(literals, value)
			}
		}
		previous = [2]token.Token{previous[1], kind}
	}
}

// canBeSaid reports whether a phrase is the product's wording, the CLI's, or part of a command's input.
func canBeSaid(phrase string, input []string) bool {
	phrase = strings.TrimSpace(phrase)
	holdsPhrase := func(text string) bool { return strings.Contains(text, phrase) }
	return phrase != "" && (slices.Contains(cliWording, phrase) || slices.ContainsFunc(input, holdsPhrase) || slices.ContainsFunc(productWording(), holdsPhrase))
}
