package generator

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// attributeModel is an attribute, with the Go that moves its value to and from the API.
type attributeModel struct {
	family.Attribute
	Kind        *kind
	Description string
	DefaultJSON string
	ExampleJSON string

	FromAPI  string // an expression; empty when the provider derives the value
	ToCreate string // statements; empty where the body has no such field
	ToUpdate string
}

// GoName is the name of the attribute's field in the model that tfplugingen-framework writes.
func (a *attributeModel) GoName() string { return goName(a.Name) }

// bodies are the three places where a family's fields stand.
type bodies struct{ answer, create, update object }

var (
	attributeName = regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`)
	// Terraform takes the first seven names, and the overlays take the rest.
	reservedNames = []string{
		"connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner",
		"deletion_protection", "etag", "idempotency_key", "rotated_outside_terraform", "timeouts",
	}
)

// computed maps a field that is only read.
func (b *builder) computed(name string, answer *field, settings fieldConfig) *attributeModel {
	a := &attributeModel{
		Attribute: family.Attribute{
			Name: cmp.Or(settings.Name, name), Field: name, Mode: family.Computed,
			References: settings.References, ShownWhen: settings.ShownWhen,
		},
		Kind:        b.kindOf(answer, settings.Set),
		Description: answer.schema.Description,
	}
	a.FromAPI = a.Kind.from(answer)
	a.Limits = a.Kind.limits(answer.schema)
	if !attributeName.MatchString(a.Name) || slices.Contains(reservedNames, a.Name) {
		b.fail(answer.place, "%q cannot be the name of an attribute; give the field a `name` in generator_config.yml", a.Name)
	}
	return a
}

// attribute maps one field by where it stands in the three bodies. It returns nil for one that cannot be mapped.
func (b *builder) attribute(place, name string, in bodies, settings fieldConfig) *attributeModel {
	answer, create, update := in.answer.field(name), in.create.field(name), in.update.field(name)
	if settings.ReportedAs != "" {
		if answer = in.answer.nested(settings.ReportedAs); answer == nil {
			b.fail(place+".reported_as", "%s has no field %s inside a required object", in.answer.place, settings.ReportedAs)
			return nil
		}
	}
	switch {
	case create == nil && update != nil:
		b.fail(update.place, "cannot map a field that a create does not take")
		return nil
	case answer == nil:
		b.fail(create.place, "cannot map a field that is never returned; add it to %s", in.answer.place)
		return nil
	}
	a := b.computed(name, answer, settings)
	a.Unreported = settings.ReportedAs != ""
	if create != nil && !create.schema.ReadOnly && !create.onlyNull() && !settings.ReadOnly {
		b.makeWritable(a, in, settings)
	}
	b.checkFieldConfig(place, a, settings, create != nil)
	return a
}

func (o object) nested(path string) *field {
	outer, inner, _ := strings.Cut(path, ".")
	holder := o.field(outer)
	if holder == nil || !holder.required || holder.schema.Nullable {
		return nil
	}
	return holder.object().field(inner)
}

func (b *builder) makeWritable(a *attributeModel, in bodies, settings fieldConfig) {
	create, update := in.create.field(a.Field), in.update.field(a.Field)
	for _, f := range []*field{create, update} {
		switch {
		case f == nil:
		case len(f.schema.Properties) > 0:
			b.fail(f.place, "cannot map a writable object that has properties; make it free-form")
		case b.kindOf(f, settings.Set).Type() != a.Kind.Type():
			b.fail(f.place, "its type differs from that in %s", in.answer.place)
		}
	}
	a.Description = create.schema.Description
	a.Limits = a.Kind.limits(create.schema)
	if !family.KnownFormat(a.Limits.Format) {
		b.fail(create.place, "cannot check the format %q; give a pattern instead", a.Limits.Format)
	}
	a.Limits.LowerCase = settings.LowerCase
	a.Limits.Format = cmp.Or(settings.Format, a.Limits.Format)
	a.Replaces = update == nil
	a.ToCreate = a.Kind.to(create, "model."+a.GoName())
	if update != nil {
		a.ToUpdate = a.Kind.to(update, "model."+a.GoName())
	}
	if create.schema.Default != nil {
		a.DefaultJSON = family.Document(create.schema.Default)
	}
	if create.schema.Example != nil {
		a.ExampleJSON = family.Document(create.schema.Example)
	}

	switch {
	case slices.Contains(in.create.schema.Required, a.Field):
		a.Mode = family.Required
		a.Limits.NotBlank = a.Limits.NotBlank || a.Kind.Framework == "String" && !a.Unreported
	case settings.LeftAlone:
		a.Mode = family.LeftAlone
	case a.DefaultJSON != "":
		a.Mode = family.Defaulted
	case update == nil || update.schema.Nullable || settings.ClearedByEmptyText:
		a.Mode = family.Cleared
	default:
		b.fail(update.place, "cannot tell what leaving it out means: give it a default, make it nullable, "+
			"or set `cleared_by_empty_text` or `left_alone` in generator_config.yml")
	}
}
