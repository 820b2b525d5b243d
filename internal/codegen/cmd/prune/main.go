// Command prune removes the types for nested objects from what tfplugingen-framework wrote. `go generate` runs it
// from the module's root.
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/generator"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	paths, err := filepath.Glob("gen/*/*source_gen.go") // those of resources and of data sources
	if err != nil {
		return err
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if source, err = generator.Prune(path, source); err != nil {
			return err
		}
		if err := os.WriteFile(path, source, 0o644); err != nil {
			return err
		}
	}
	return nil
}
