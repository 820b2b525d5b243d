// Package generator turns the contract and generator_config.yml into the provider code specification, which
// tfplugingen-framework reads, and into the family descriptions of gen/families and the typed views of gen/views.
package generator

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

// SpecificationFile is the specification's path below gen/.
const SpecificationFile = "provider_code_spec.json"

// builder collects every problem, so that one run names them all.
type builder struct {
	contract   *openapi3.T
	config     *config
	operations map[string]route
	problems   []string
}

func (b *builder) fail(place, format string, args ...any) {
	b.problems = append(b.problems, place+": "+fmt.Sprintf(format, args...))
}

// Generate returns the files that it makes, by their paths below gen/.
func Generate(ctx context.Context, contractText, configText []byte) (map[string][]byte, error) {
	contract, err := openapi.Parse(ctx, contractText)
	if err != nil {
		return nil, err
	}
	parsed, err := parseConfig(configText)
	if err != nil {
		return nil, err
	}
	b := &builder{contract: contract, config: parsed, operations: routesOf(contract)}

	var families []*familyModel
	for _, name := range sortedKeys(parsed.Families) {
		settings := parsed.Families[name]
		if settings.ReadOnly {
			families = append(families, b.readOnlyFamily(name, settings))
		} else {
			families = append(families, b.family(name, settings))
		}
	}
	var views []*viewModel
	for _, name := range sortedKeys(parsed.Views) {
		views = append(views, b.view(name, parsed.Views[name]))
	}
	keys := b.keyTables()
	if len(b.problems) > 0 {
		// A schema that several operations share is checked once for each.
		return nil, errors.New(strings.Join(slices.Compact(slices.Sorted(slices.Values(b.problems))), "\n"))
	}

	files, err := goFiles(families, views, b.operations)
	if err != nil {
		return nil, err
	}
	if err := render(files, "families/keys", "keys.go.tmpl", keys); err != nil {
		return nil, err
	}
	files[SpecificationFile], err = specification(ctx, families, views)
	return files, err
}

func sortedKeys[V any, M ~map[string]V](m M) []string { return slices.Sorted(maps.Keys(m)) }
