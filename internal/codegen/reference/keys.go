package reference

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

const keysIntroduction = `## Keys of the JSON arguments

ServiceRadar accepts any key and any value here, and reads only these. A plan warns of the rest.
[Rules](../guides/rules.md) has working examples.
`

// addKeyTables puts the keys of each resource's free-form arguments on its page, ahead of the section on import.
func addKeyTables(folder string) error {
	tables := map[string][]*family.Keys{}
	for _, keys := range families.AllKeys {
		name, attribute, _ := strings.Cut(keys.Of, ".")
		if !slices.ContainsFunc(families.All, func(f *family.Family) bool { return f.Name == name && f.Attribute(attribute) != nil }) {
			return fmt.Errorf("x-keys-of names %s, which no resource has", keys.Of)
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
		if err := os.WriteFile(file, []byte(strings.Replace(string(page), "\n## Import\n", "\n"+section+"\n## Import\n", 1)), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func withNested(tables []*family.Keys, keys *family.Keys) []*family.Keys {
	if slices.ContainsFunc(tables, func(other *family.Keys) bool { return other.Title == keys.Title }) {
		return tables
	}
	tables = append(tables, keys)
	for _, key := range keys.List {
		if key.Members != nil {
			tables = withNested(tables, key.Members)
		}
	}
	return tables
}

func keyTable(keys *family.Keys) string {
	var table strings.Builder
	fmt.Fprintf(&table, "\n### %s\n\n| Key | Value | Meaning |\n| --- | --- | --- |\n", keys.Title)
	for _, key := range keys.List {
		value := strings.Join(key.Types, " or ")
		switch {
		case value == "":
			value = "any"
		case len(key.Enum) > 0:
			value += ": `" + strings.Join(key.Enum, "`, `") + "`"
		case key.Min != nil && key.Max != nil:
			value += fmt.Sprintf(", %v to %v", *key.Min, *key.Max)
		case key.NumericText:
			value += ", also as a string"
		}
		fmt.Fprintf(&table, "| `%s` | %s | %s |\n", key.Name, value, key.Description)
	}
	return table.String()
}
