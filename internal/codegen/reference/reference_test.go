package reference_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/reference"
)

const root = "../../.."

func TestDocsAreValid(t *testing.T) {
	if err := reference.Validate(t.Context(), root); err != nil {
		t.Fatal(err)
	}
}

func TestGenerateReplacesTheReferenceAndKeepsGuides(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	project := t.TempDir()
	examples, err := filepath.Abs(filepath.Join(root, "examples"))
	must(err)
	must(os.Symlink(examples, filepath.Join(project, "examples")))
	const guide = "---\npage_title: A guide\n---\n"
	for _, page := range []string{"docs/guides/guide.md", "docs/resources/dropped.md"} {
		must(os.MkdirAll(filepath.Dir(filepath.Join(project, page)), 0o755))
		must(os.WriteFile(filepath.Join(project, page), []byte(guide), 0o600))
	}
	if err := reference.Validate(t.Context(), project); err == nil || !strings.Contains(err.Error(), "dropped") {
		t.Errorf("validating a page that has no type: %v", err)
	}

	must(reference.Generate(t.Context(), project))
	must(reference.Validate(t.Context(), project))
	kept, err := os.ReadFile(filepath.Join(project, "docs/guides/guide.md"))
	if string(kept) != guide {
		t.Errorf("the guide is now %q (%v)", kept, err)
	}
	page, err := os.ReadFile(filepath.Join(project, "docs/resources/network_credential_secret.md"))
	must(err)
	for _, part := range []string{"## Example Usage", "Write-only", "Nested Schema for `timeouts`", "### Identity Schema", "terraform import"} {
		if !strings.Contains(string(page), part) {
			t.Errorf("the secret's page lacks %q", part)
		}
	}
}
