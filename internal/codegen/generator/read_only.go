package generator

import (
	"cmp"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

// readOnlyFamily maps a family that no resource manages. The rows of its list give it its shape.
func (b *builder) readOnlyFamily(name string, settings familyConfig) *familyModel {
	f := &familyModel{familyConfig: settings, Name: name}
	place := "generator_config.yml: families." + name
	before := len(b.problems)
	named := settings.Operations
	if named.List == "" || named != (operationsConfig{List: named.List, Read: named.Read}) {
		b.fail(place+".operations", "a read-only family has a list, may have a read, and has nothing else")
	}
	if f.Noun == "" || f.Plural == "" {
		b.fail(place, "noun and plural are required")
	}
	routes := b.routes(place, named)
	if len(b.problems) > before {
		return f
	}
	list := routes["List"]
	row := b.rowOf(f, list)
	if f.Paged {
		b.fail(list.OperationID, "cannot map a read-only family whose list has pages")
	}
	if len(b.problems) > before {
		return f
	}

	f.Path = list.Path
	f.Description = row.fields.schema.Description
	f.readDeprecation = deprecation(list.Deprecated, list.Extensions)
	f.BearerOnly = openapi.BearerOnly(list.Operation)
	f.Envelope.JSONAPI = row.resourceType != ""
	b.attributes(place, f, row, nil)
	f.sortAttributes()
	f.Key = cmp.Or(f.Key, family.ID)
	if key := f.attribute(f.Key); key == nil || key.Shape != textShape {
		b.fail(place+".key", "there is no text attribute %q", f.Key)
	}
	if single, ok := routes["Read"]; ok {
		read := b.answerOf(f, single)
		f.Envelope.InData = read.inData
		if read.fields != nil {
			b.checkRow(f, row, read)
		}
	}
	for _, role := range sortedKeys(routes) {
		f.Calls = append(f.Calls, b.call(f, role, routes[role], b.bodyOf(f, routes[role])))
	}
	b.checkOmittedFilters(place, f, list)
	b.checkTraits(place, f)
	return f
}
