// Package reference has tfplugindocs write and validate the reference pages, with neither a CLI nor the network.
package reference

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	tfjson "github.com/hashicorp/terraform-json"
)

const providerName = "serviceradar"

// templates holds the text of docs/index.md. The other pages take tfplugindocs' own templates.
//
//go:embed templates
var templates embed.FS

// kinds are the folders, of docs/ and of examples/ alike, that hold one entry for each type.
var kinds = []string{"resources", "data-sources", "ephemeral-resources", "list-resources", "actions", "functions"}

// Generate rewrites the reference pages under root's docs/.
func Generate(ctx context.Context, root string) error {
	// tfplugindocs empties guides/ in the folder that it writes to, so it works in one of its own.
	scratch, err := os.MkdirTemp("", "reference")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	for _, kind := range append([]string{"provider"}, kinds...) {
		if err := os.CopyFS(filepath.Join(scratch, "examples", kind), os.DirFS(filepath.Join(root, "examples", kind))); err != nil {
			return fmt.Errorf("copying examples/%s: %w", kind, err)
		}
	}
	if err := os.CopyFS(scratch, templates); err != nil {
		return err
	}
	if err := tfplugindocs(ctx, "generate", "--provider-dir", scratch, "--rendered-provider-name", "ServiceRadar"); err != nil {
		return err
	}
	if err := addKeyTables(filepath.Join(scratch, "docs", "resources")); err != nil {
		return err
	}
	if err := addTopics(filepath.Join(scratch, "docs")); err != nil {
		return err
	}
	docs := filepath.Join(root, "docs")
	if err := writeFindings(filepath.Join(docs, "guides")); err != nil {
		return err
	}
	for _, generated := range append([]string{"index.md"}, kinds...) {
		if err := os.RemoveAll(filepath.Join(docs, generated)); err != nil {
			return err
		}
	}
	return os.CopyFS(docs, os.DirFS(filepath.Join(scratch, "docs")))
}

// Validate checks root's docs/, guides included, as a registry would, and that each type has its page.
func Validate(ctx context.Context, root string) error {
	return tfplugindocs(ctx, "validate", "--provider-dir", root)
}

func tfplugindocs(ctx context.Context, arguments ...string) error {
	schema, err := Schema(ctx)
	if err != nil {
		return err
	}
	schemas := map[string]*tfjson.ProviderSchema{providerName: schema}
	text, err := json.Marshal(tfjson.ProviderSchemas{FormatVersion: "1.0", Schemas: schemas})
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "schema")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	file := filepath.Join(folder, "schema.json")
	if err := os.WriteFile(file, text, 0o600); err != nil {
		return err
	}
	command := exec.CommandContext(ctx, "go", append([]string{"tool", "tfplugindocs"}, arguments...)...)
	command.Args = append(command.Args, "--provider-name", providerName, "--providers-schema", file)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("tfplugindocs %s: %w\n%s", arguments[0], err, output)
	}
	return nil
}
