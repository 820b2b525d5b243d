package examplestest

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/reference"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m) }

// examples returns the files that match a pattern below examples/, by the name of their folder.
func examples(t *testing.T, pattern string) map[string]string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(clitest.Root(), "examples", pattern))
	if err != nil || len(files) == 0 {
		t.Fatalf("no example matches %s (%v)", pattern, err)
	}
	texts := map[string]string{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		texts[filepath.Base(filepath.Dir(file))] += string(text)
	}
	return texts
}

func names[V any](types map[string]V) []string { return slices.Sorted(maps.Keys(types)) }

func TestEveryTypeHasItsExamples(t *testing.T) {
	t.Parallel()
	schema, err := reference.Schema(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	resources := names(schema.ResourceSchemas)
	for _, c := range []struct {
		pattern, holds string
		types          []string
	}{
		{"resources/*/resource*.tf", `resource "TYPE"`, resources},
		{"resources/*/import.sh", "terraform import TYPE.", resources},
		{"resources/*/import-by-string-id.tf", "to = TYPE.", resources},
		{"resources/*/import-by-identity.tf", "to = TYPE.", resources},
		{"data-sources/*/data-source*.tf", `data "TYPE"`, names(schema.DataSourceSchemas)},
		{"ephemeral-resources/*/ephemeral-resource*.tf", `ephemeral "TYPE"`, names(schema.EphemeralResourceSchemas)},
		{"list-resources/*/list-resource*.tfquery.hcl", `list "TYPE"`, names(schema.ListResourceSchemas)},
		{"actions/*/action*.tf", `action "TYPE"`, names(schema.ActionSchemas)},
	} {
		found := examples(t, c.pattern)
		for _, name := range c.types {
			if want := strings.Replace(c.holds, "TYPE", name, 1); !strings.Contains(found[name], want) {
				t.Errorf("examples/%s needs to exist and hold %s", strings.Replace(c.pattern, "*", name, 1), want)
			}
		}
		for name, text := range found {
			file := "examples/" + strings.Replace(c.pattern, "*", name, 1)
			if !slices.Contains(c.types, name) {
				t.Errorf("%s is for a type that the provider does not have", file)
			}
			if path.Ext(file) != ".sh" && string(hclwrite.Format([]byte(text))) != text {
				t.Errorf("%s needs `make fmt`", file)
			}
		}
	}
}

var variableBlock = regexp.MustCompile(`(?m)^variable "(\w+)"`)

// inputs gives each variable of an example a value.
func inputs(example string) map[string]string {
	values := map[string]string{}
	for _, found := range variableBlock.FindAllStringSubmatch(example, -1) {
		values[found[1]] = "value-of-" + found[1]
	}
	return values
}
