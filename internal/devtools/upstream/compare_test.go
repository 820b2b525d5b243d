package upstream_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/git"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/upstream"
	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

func run(t *testing.T, folder string, arguments ...string) string {
	t.Helper()
	identity := []string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}
	output, err := git.Repository(folder).Line(t.Context(), append(identity, arguments...)...)
	if err != nil {
		t.Fatal(err)
	}
	return output
}

func commit(t *testing.T, folder string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	run(t, folder, "add", ".")
	run(t, folder, "commit", "--quiet", "--message", "Change")
	return run(t, folder, "rev-parse", "--short", "HEAD")
}

func TestChangedSourcesAreListedByFamily(t *testing.T) {
	checkout := t.TempDir()
	run(t, checkout, "init", "--quiet")
	read := commit(t, checkout, map[string]string{"lib/site.ex": "1", "lib/deep/user.ex": "1", "lib/role.ex": "1", "lib/gone.ex": "1"})
	sources, err := upstream.ReadSources(fmt.Appendf(nil, `
prefixes: {CORE: lib}
families:
  edge_site: {CORE/site.ex: %[1]q, CORE/gone.ex: %[1]q}
  user: {CORE/**/user.ex: %[1]q, CORE/role.ex: %[1]q}
  role_profile: {CORE/role.ex: unknown, CORE/site.ex: abcdef012}
`, read))
	if err != nil {
		t.Fatal(err)
	}
	report, err := upstream.CompareSources(t.Context(), checkout, sources)
	if err != nil || report.HasChanges() {
		t.Fatalf("an untouched checkout gives %v:\n%s", err, report.Markdown())
	}

	run(t, checkout, "rm", "--quiet", "lib/gone.ex")
	head := commit(t, checkout, map[string]string{"lib/deep/user.ex": "2"})
	report, err = upstream.CompareSources(t.Context(), checkout, sources)
	if err != nil || !report.HasChanges() {
		t.Fatalf("a changed checkout gives %v:\n%s", err, report.Markdown())
	}
	for _, want := range []string{
		"2 changed, 2 unchanged, 2 could not be compared",
		"- **edge_site**\n  - `lib/gone.ex`: moved or deleted\n- **user**\n  - `lib/**/user.ex`: read at " + read + ", last changed at " + head,
		"`lib/role.ex`: read at an unknown commit",
		"`lib/site.ex`: read at abcdef012, which this checkout lacks",
	} {
		if !strings.Contains(report.Markdown(), want) {
			t.Errorf("the report lacks %q:\n%s", want, report.Markdown())
		}
	}

	shallow := t.TempDir()
	run(t, shallow, "clone", "--quiet", "--depth=1", "file://"+checkout, ".")
	if _, err := upstream.CompareSources(t.Context(), shallow, sources); err == nil || !strings.Contains(err.Error(), "--unshallow") {
		t.Errorf("a shallow clone gives %v", err)
	}
}

func TestEveryFamilyNamesItsSources(t *testing.T) {
	sources, err := upstream.ReadSources(openapi.Sources)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range slices.Concat(families.All, families.ReadOnly) {
		if !slices.ContainsFunc(sources, func(s upstream.Source) bool { return s.Family == f.Name }) {
			t.Errorf("openapi/sources.yaml lacks the family %s", f.Name)
		}
	}
}
