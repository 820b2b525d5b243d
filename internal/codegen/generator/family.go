package generator

import (
	"cmp"
	"maps"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

// familyModel is everything that the specification and the Go template need to know of a family.
type familyModel struct {
	familyConfig
	Name        string
	Path        string
	Description string
	Attributes  []*attributeModel
	Calls       []*callModel

	ObjectType   string // the Go type of one object
	DocumentType string // the Go type of its JSON:API envelope; empty without one
	JSONAPIType  string
	PageType     string // the Go type of a list's answer
	PageRows     string // where the rows stand in it

	materialField *field // in the create body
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

func (b *builder) family(name string, settings familyConfig) *familyModel {
	f := &familyModel{familyConfig: settings, Name: name}
	place := "generator_config.yml: families." + name
	routes, ok := b.routes(place, settings.Operations)
	if !ok {
		return f
	}
	in, ok := b.bodies(f, routes)
	if !ok {
		return f
	}
	f.Path = routes["List"].Path
	f.Versioned = routes["Update"].takesHeader("If-Match")
	f.Idempotent = routes["Create"].takesHeader("Idempotency-Key")
	f.BearerOnly = openapi.BearerOnly(routes["Read"].Operation)
	if len(f.FindBy) == 0 && len(f.Unique) > 0 {
		f.FindBy = f.Unique[0]
	}
	b.attributes(place, f, in)
	b.page(f, routes["List"])
	for _, role := range sortedKeys(routes) {
		f.Calls = append(f.Calls, b.call(f, role, routes[role]))
	}
	b.checkTraits(place, f)
	return f
}

// routes finds a family's operations, by the names of their fields in family.Family.
func (b *builder) routes(place string, named operationsConfig) (map[string]route, bool) {
	ids := map[string]string{"List": named.List, "Create": named.Create, "Read": named.Read, "Update": named.Update, "Delete": named.Delete}
	for role, id := range map[string]string{"Rotate": named.Rotate, "Enable": named.Enable, "Disable": named.Disable} {
		if id != "" {
			ids[role] = id
		}
	}
	routes := map[string]route{}
	for _, role := range sortedKeys(ids) {
		if found, ok := b.operations[ids[role]]; ok {
			routes[role] = found
		} else {
			b.fail(place+".operations."+lowerFirst(role), "the contract has no operation %q", ids[role])
		}
	}
	return routes, len(routes) == len(ids)
}

func (b *builder) bodies(f *familyModel, routes map[string]route) (bodies, bool) {
	_, answer := routes["Read"].success()
	create, update := routes["Create"].body(), routes["Update"].body()
	var inObject, inBody []string
	if routes["Create"].takesJSONAPI() {
		f.DocumentType = "api." + goName(componentName(answer))
		answer = member(answer, "data")
		inObject, inBody = []string{"attributes"}, []string{"data", "attributes"}
		if kind := member(answer, "type"); kind != nil && len(kind.Value.Enum) == 1 {
			f.JSONAPIType = enumOf(kind.Value)[0]
		} else {
			b.fail(routes["Read"].OperationID, "cannot map a JSON:API resource whose type is not an enum of one value")
		}
	}
	before := len(b.problems)
	in := bodies{
		answer: b.objectIn(routes["Read"], answer, "object", inObject),
		create: b.objectIn(routes["Create"], create, "body", inBody),
		update: b.objectIn(routes["Update"], update, "body", inBody),
	}
	if len(b.problems) > before {
		return in, false
	}
	f.ObjectType = "api." + goName(componentName(answer))
	f.Description = answer.Value.Description
	if id := (object{answer.Value, componentName(answer), "object"}).field(family.ID); id != nil {
		f.Attributes = append(f.Attributes, b.computed(family.ID, id, fieldConfig{}))
	} else {
		b.fail(componentName(answer), "cannot map an object without an id")
	}
	return in, true
}

func (b *builder) objectIn(r route, schema *openapi3.SchemaRef, variable string, path []string) object {
	inner := member(schema, path...)
	if componentName(schema) == "" || inner == nil || len(inner.Value.Properties) == 0 || unmappable(inner.Value) != "" {
		b.fail(r.OperationID, "cannot map a body that is not a $ref to a plain object with properties")
		return object{}
	}
	found := object{schema.Value, componentName(schema), variable}
	for _, name := range path {
		found = found.field(name).object()
	}
	return found
}

func (b *builder) attributes(place string, f *familyModel, in bodies) {
	fields := openapi3.Schemas{}
	for _, body := range []object{in.answer, in.create, in.update} {
		maps.Copy(fields, body.schema.Properties)
	}
	delete(fields, family.ID)
	for _, name := range sortedKeys(f.Fields) {
		if fields[name] == nil {
			b.fail(place+".fields."+name, "%s has no such field", in.answer.place)
		}
	}
	for _, name := range sortedKeys(fields) {
		if create := in.create.field(name); create != nil && create.schema.WriteOnly {
			b.writeOnly(f, name, create)
		} else if a := b.attribute(place+".fields."+name, name, in, f.Fields[name]); a != nil {
			if f.attribute(a.Name) != nil {
				b.fail(place+".fields."+name, "two fields would be named %s", a.Name)
			}
			f.Attributes = append(f.Attributes, a)
		}
	}
	if f.Versioned {
		f.derive(family.ETag, textKind, "The version that the next write sends as `If-Match`.")
	}
	if f.Material != nil && f.Material.Embedded() {
		f.derive(f.Material.Marker, jsonKind, "The server's references to the write-only values, which change with them.")
	}
	slices.SortFunc(f.Attributes, func(x, y *attributeModel) int { return cmp.Compare(x.Name, y.Name) })
}

func (f *familyModel) derive(name string, k *kind, description string) {
	f.Attributes = append(f.Attributes, &attributeModel{
		Attribute: family.Attribute{Name: name, Mode: family.Computed, Limits: k.limits(&openapi3.Schema{})},
		Kind:      k, Description: description,
	})
}

func (b *builder) writeOnly(f *familyModel, name string, create *field) {
	values := create.schema.AdditionalProperties.Schema
	switch {
	case values == nil || !values.Value.Type.Is(openapi3.TypeString):
		b.fail(create.place, "cannot map a writeOnly field that is not a map of strings")
	case f.Material == nil || f.Material.Name != name || f.Operations.Rotate == "":
		b.fail(create.place, "a writeOnly field needs `material` and a `rotate` operation in generator_config.yml")
	default:
		f.materialField = create
	}
}

func (b *builder) page(f *familyModel, list route) {
	_, schema := list.success()
	f.PageType = "api." + goName(componentName(schema))
	switch {
	case schema != nil && schema.Value.Type.Is(openapi3.TypeArray):
		f.PageType, f.PageRows = "[]"+f.ObjectType, "page"
	case member(schema, "items") != nil && member(schema, "next_cursor") != nil:
		f.PageRows, f.Paged = "page.Items", true
	case member(schema, "data") != nil:
		f.PageRows = "page.Data"
	default:
		b.fail(list.OperationID, "cannot map a list that is not an array, {items, next_cursor} or {data}")
	}
}

// viewModel is a read-only shape.
type viewModel struct {
	Name        string
	Schema      string
	Description string
	Attributes  []*attributeModel
}

// GoName starts the names that tfplugingen-framework gives.
func (v *viewModel) GoName() string { return goName(v.Name) }

func (b *builder) view(name, component string) *viewModel {
	v := &viewModel{Name: name, Schema: goName(component)}
	schema := b.contract.Components.Schemas[component]
	if schema == nil {
		b.fail("generator_config.yml: views."+name, "the contract has no schema %q", component)
		return v
	}
	v.Description = schema.Value.Description
	for _, property := range sortedKeys(schema.Value.Properties) {
		answer := object{schema.Value, component, "object"}.field(property)
		v.Attributes = append(v.Attributes, b.computed(property, answer, fieldConfig{}))
	}
	return v
}
