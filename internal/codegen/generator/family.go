package generator

import (
	"cmp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

// familyModel is everything that the specification and the Go template need to know of a family.
type familyModel struct {
	familyConfig
	Name        string
	Path        string
	Description string
	Envelope    family.Envelope
	Attributes  []*attributeModel
	Calls       []*callModel

	declaredLocal       []*attributeModel
	materialField       *field // in the create body
	keyParameter        string // the read's name for the key
	omittedFromEnvelope []string
	// The warnings of the resource and of the data sources; "" for none.
	writeDeprecation, readDeprecation string
}

// GoName names the family's variable, and starts the names that tfplugingen-framework gives.
func (f *familyModel) GoName() string { return goName(f.Name) }

func (f *familyModel) attribute(name string) *attributeModel {
	for _, a := range f.Attributes {
		if a.Name == name {
			return a
		}
	}
	return nil
}

// attributeOfField is attribute by the API's name.
func (f *familyModel) attributeOfField(name string) *attributeModel {
	for _, a := range f.Attributes {
		if a.Field == name {
			return a
		}
	}
	return nil
}

// family maps a family that a resource manages.
func (b *builder) family(name string, settings familyConfig) *familyModel {
	f := &familyModel{familyConfig: settings, Name: name}
	place := "generator_config.yml: families." + name
	before := len(b.problems)
	routes := b.routes(place, settings.Operations)
	if len(b.problems) > before {
		return f
	}
	// Where the API cannot read one object, a list that is filtered by ID does, and the update shows its shape and its key.
	single, found := routes["Read"]
	if !found {
		single, found = routes["Update"]
	}
	if !found {
		b.fail(place+".operations.read", "is required where there is no update; a family that has only a list is `read_only`")
		return f
	}
	read := b.answerOf(f, single)
	bodies := b.bodiesOf(f, routes)
	if read.fields == nil || lacksBody(routes, bodies) {
		return f
	}
	f.describeRoutes(routes, single, read)
	b.attributes(place, f, read, bodies)
	b.key(place, f, single)
	f.completeAttributes()
	for _, role := range sortedKeys(routes) {
		switch role {
		case "List":
			b.checkRow(f, b.rowOf(f, routes[role]), read)
			b.checkOmittedFilters(place, f, routes[role])
		case "Read", "Delete":
		default:
			b.checkSameObject(read, b.answerOf(f, routes[role]), nil)
		}
		f.Calls = append(f.Calls, b.call(f, role, routes[role], bodies[role]))
	}
	b.checkLookups(place, f)
	b.checkTraits(place, f)
	return f
}

// bodiesOf finds what each operation takes, by its role.
func (b *builder) bodiesOf(f *familyModel, routes map[string]route) map[string]payload {
	bodies := map[string]payload{}
	for _, role := range sortedKeys(routes) {
		bodies[role] = b.bodyOf(f, routes[role])
		if (role == "Create" || role == "Update") && routes[role].RequestBody == nil {
			b.fail(routes[role].OperationID, "cannot map a write without a body")
		}
	}
	return bodies
}

// lacksBody reports a write whose object could not be found, so that nothing more can be said of its fields.
func lacksBody(routes map[string]route, bodies map[string]payload) bool {
	return slices.ContainsFunc([]string{"Create", "Update"}, func(role string) bool {
		return routes[role].Operation != nil && bodies[role].fields == nil
	})
}

// routes finds a family's operations, by the names of their fields in family.Family.
func (b *builder) routes(place string, named operationsConfig) map[string]route {
	ids := map[string]string{
		"List":    named.List,
		"Create":  named.Create,
		"Read":    named.Read,
		"Update":  named.Update,
		"Delete":  named.Delete,
		"Rotate":  named.Rotate,
		"Enable":  named.Enable,
		"Disable": named.Disable,
	}
	routes := map[string]route{}
	for _, role := range sortedKeys(ids) {
		required := role == "Read" && named.List == ""
		if ids[role] == "" && !required {
			continue
		}
		found, ok := b.operations[ids[role]]
		if !ok || ids[role] == "" {
			b.fail(place+".operations."+lowerFirst(role), "the contract has no operation %q", ids[role])
			continue
		}
		routes[role] = found
	}
	return routes
}

func (f *familyModel) describeRoutes(routes map[string]route, single route, read payload) {
	collection, _, _ := strings.Cut(single.Path, "/{")
	f.Path = cmp.Or(routes["Create"].Path, routes["List"].Path, collection)
	write, hasUpdate := routes["Update"]
	if !hasUpdate {
		write = routes["Delete"]
	}
	f.Versioned = write.takesHeader("If-Match")
	f.Idempotent = routes["Create"].takesHeader("Idempotency-Key")
	f.readDeprecation = deprecationOf(routes, "Read", "List")
	f.writeDeprecation = deprecationOf(routes, "Create", "Update", "Delete", "Rotate", "Enable", "Disable", "Read")
	f.BearerOnly = openapi.BearerOnly(single.Operation)
	f.Envelope = family.Envelope{InData: read.inData, JSONAPI: read.resourceType != ""}
	if parameters := single.parametersIn(openapi3.ParameterInPath); len(parameters) > 0 {
		f.keyParameter = parameters[0].Name
	}
	_, answer := single.success()
	if read.inData {
		answer = answer.Value.Properties["data"]
	}
	f.Description = answer.Value.Description
}

func (b *builder) attributes(place string, f *familyModel, read payload, bodies map[string]payload) {
	m := b.mapper(place+".fields", f.Fields)
	// Without a create, the update says what is an argument and what its default is.
	in := sides{read.fields, cmp.Or(bodies["Create"].fields, bodies["Update"].fields), bodies["Update"].fields}
	for _, name := range in.create.memberNames() {
		create := in.create.member(name)
		if create.schema.WriteOnly && !f.Fields[name].Omit {
			b.writeOnly(f, name, create)
			in = in.each(func(side *field) *field { return side.without(name) })
		}
	}
	f.Attributes = m.members(in, scope{})
	if read.id != nil {
		// A JSON:API resource holds its ID beside its attributes.
		schema := openapi3.NewObjectSchema().WithProperty(family.ID, read.id.schema).WithRequired([]string{family.ID})
		resource := &field{schema: schema, place: read.fields.place}
		f.Attributes = append(f.Attributes, m.members(sides{answer: resource}, scope{})...)
	}
	if id := f.attribute(family.ID); id != nil && (id.Mode != family.Computed || id.Shape != textShape) {
		b.fail(read.fields.place+"."+id.Field, "cannot map an id that a request sets or that is not text; give the field another `name`")
	}
	if f.Versioned {
		f.derive(family.ETag, textShape, "The version that the next write sends as `If-Match`.")
	}
	if f.SwitchOnWhen != nil {
		on := f.derive(f.Switch, booleanShape, "Whether the "+f.Noun+" is switched on, as `"+f.SwitchOnWhen.Attribute+"` reports.")
		on.Mode = family.Defaulted
		on.Default = types.BoolValue(true)
	}
	if f.Material != nil && f.Material.Embedded() {
		f.derive(f.Material.Marker, jsonShape, "The server's references to the write-only values, which change with them.")
	}
	f.declaredLocal = m.localAttributes(place+".local", f.LocalSchemas)
	m.checkNames(slices.Concat(f.Attributes, f.Local()), scope{})
	m.checkSettingsUsed(read.fields)
}

func (b *builder) mapper(place string, settings map[string]fieldConfig) *mapper {
	return &mapper{builder: b, place: place, settings: settings, used: map[string]bool{}}
}

// completeAttributes gives the family an ID where its answers have none, and the attributes that find an object.
func (f *familyModel) completeAttributes() {
	switch {
	case f.attribute(family.ID) != nil:
	case f.Key == "":
		f.derive(family.ID, textShape, "Always `"+f.Name+"`.")
	default:
		f.derive(family.ID, textShape, "The same as `"+f.Key+"`.")
	}
	f.sortAttributes()
	switch {
	case len(f.FindBy) > 0:
	case len(f.Unique) > 0 && f.Operations.List != "":
		f.FindBy = f.Unique[0]
	case f.Key != "" && f.Key != family.ID:
		f.FindBy = []string{f.Key}
	}
}

func (f *familyModel) sortAttributes() {
	slices.SortFunc(f.Attributes, func(x, y *attributeModel) int { return cmp.Compare(x.Name, y.Name) })
}

// derive adds an attribute that the provider works out, and that no answer holds.
func (f *familyModel) derive(name string, kind shape, description string) *attributeModel {
	a := &attributeModel{Shape: kind, Description: description}
	a.Name = name
	a.Mode = family.Computed
	a.Type = scalarTypes[kind]
	if kind == jsonShape {
		a.Limits.Format = family.FormatJSONObject
	}
	f.Attributes = append(f.Attributes, a)
	return a
}
