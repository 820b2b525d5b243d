// Command prune removes what nothing uses from the files that oapi-codegen and tfplugingen-framework wrote.
// `go generate` runs it from the module's root, and so brings back a method or a type of the client once code uses it.
package main

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/generator"
)

const (
	clientFile = "gen/api/api.go"
	// normalizedContract is oapi-codegen's input, which exists only while `go generate` runs.
	normalizedContract = "gen/api/contract.json"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	if err := os.RemoveAll(normalizedContract); err != nil {
		return err
	}
	paths, err := filepath.Glob("gen/*/*source_gen.go") // those of resources and of data sources
	if err != nil {
		return err
	}
	for _, path := range paths {
		if err := prune(path, generator.PruneSchema); err != nil {
			return err
		}
	}
	uses, err := moduleUses()
	if err != nil {
		return err
	}
	return prune(clientFile, func(name string, source []byte) ([]byte, error) { return generator.PruneClient(name, source, uses) })
}

func prune(path string, cut func(name string, source []byte) ([]byte, error)) error {
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	pruned, err := cut(path, source)
	if err != nil {
		return err
	}
	return os.WriteFile(path, pruned, 0o644)
}

// moduleUses returns what the module's Go files use, other than the client's.
func moduleUses() (generator.Uses, error) {
	uses := generator.NewUses()
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "testdata"):
			return fs.SkipDir
		case filepath.Ext(path) != ".go" || filepath.ToSlash(path) == clientFile:
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		uses.AddFile(file)
		return nil
	})
	return uses, err
}
