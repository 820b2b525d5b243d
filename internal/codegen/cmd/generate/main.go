// Command generate writes the specification and gen/families. `go generate` runs it from the module's root.
package main

import (
	"context"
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
	contract, err := os.ReadFile("openapi/serviceradar.yaml")
	if err != nil {
		return err
	}
	config, err := os.ReadFile("generator_config.yml")
	if err != nil {
		return err
	}
	files, err := generator.Generate(context.Background(), contract, config)
	if err != nil {
		return err
	}
	// Start empty, so that a family that was dropped leaves no file behind. tfplugingen-framework fills the last two.
	for _, folder := range []string{"gen/families", "gen/views", "gen/resources", "gen/datasources"} {
		if err := os.RemoveAll(folder); err != nil {
			return err
		}
		if err := os.MkdirAll(folder, 0o755); err != nil {
			return err
		}
	}
	for path, content := range files {
		if err := os.WriteFile(filepath.Join("gen", path), content, 0o644); err != nil {
			return err
		}
	}
	return nil
}
