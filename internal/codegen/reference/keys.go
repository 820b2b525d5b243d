package reference

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

const keysIntroduction = `## Keys of the JSON arguments

ServiceRadar accepts any key and any value here, and reads only these. A plan warns of the rest.
[Rules](../guides/rules.md) has working examples.
`

// addKeyTables puts the keys of each resource's free-form arguments on its page, ahead of the section on import.
func addKeyTables(folder string) error {
	tables := map[string][]*jsonschema.Schema{}
	for _, argument := range families.AllKeys {
		name, attribute, _ := strings.Cut(argument.Of, ".")
		if !slices.ContainsFunc(families.All, func(f *family.Family) bool { return f.Name == name && f.Attribute(attribute) != nil }) {
			return fmt.Errorf("x-keys-of names %s, which no resource has", argument.Of)
		}
		keys, err := family.CompileSchema(argument.Schema)
		if err != nil {
			return fmt.Errorf("the keys of %s: %w", argument.Of, err)
		}
		tables[name] = withNested(tables[name], keys)
	}
	for name, all := range tables {
		file := filepath.Join(folder, name+".md")
		page, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		section := keysIntroduction
		for _, keys := range all {
			section += keyTable(keys)
		}
		const importHeading = "\n## Import\n"
		withKeys := strings.Replace(string(page), importHeading, "\n"+section+importHeading, 1)
		if err := os.WriteFile(file, []byte(withKeys), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// withNested adds a table and those of its objects, unless one of that title is there.
func withNested(tables []*jsonschema.Schema, keys *jsonschema.Schema) []*jsonschema.Schema {
	if slices.ContainsFunc(tables, func(other *jsonschema.Schema) bool { return other.Title == keys.Title }) {
		return tables
	}
	tables = append(tables, keys)
	for _, name := range slices.Sorted(maps.Keys(keys.Properties)) {
		for _, nested := range keys.Properties[name].AllOf {
			tables = withNested(tables, nested)
		}
	}
	return tables
}

func keyTable(keys *jsonschema.Schema) string {
	var table strings.Builder
	fmt.Fprintf(&table, "\n### %s\n\n| Key | Value | Meaning |\n| --- | --- | --- |\n", keys.Title)
	for _, name := range slices.Sorted(maps.Keys(keys.Properties)) {
		key := keys.Properties[name]
		value := key.Title
		switch {
		case value == "":
			value = "any"
		case key.Examples != nil:
			separator := ":"
			for _, example := range key.Examples {
				value += fmt.Sprintf("%s `%s`", separator, example)
				separator = ","
			}
		case key.Minimum != nil:
			value += fmt.Sprintf(", %s to %s", key.Minimum.RatString(), key.Maximum.RatString())
		case key.Pattern != nil:
			value += ", also as a string"
		}
		fmt.Fprintf(&table, "| `%s` | %s | %s |\n", name, value, key.Description)
	}
	return table.String()
}
