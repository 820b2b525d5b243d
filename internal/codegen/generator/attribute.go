package generator

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// attributeModel is an attribute, with what only the schemas and the docs need to know of it.
type attributeModel struct {
	family.Attribute
	Shape       shape
	Description string
	Component   string            // what the contract calls an object's schema; "" for one that is written in place, with no title
	Members     []*attributeModel // mirrors Fields
	Item        *attributeModel   // mirrors Element

	Sensitive bool
}

// mapper turns the fields of one family or view into attributes.
type mapper struct {
	*builder
	place    string // of the `fields` key in generator_config.yml
	settings map[string]fieldConfig
	used     map[string]bool
}

// scope is what an attribute inherits from those around it.
type scope struct {
	key        string // the attribute's dotted key under `fields`
	nested     bool
	inArgument bool // within a nested argument
	verbatim   bool
	replaces   bool
	ancestors  []*openapi3.Schema
}

func (s scope) at(name string) scope {
	s.nested = s.key != ""
	s.key = strings.TrimPrefix(s.key+"."+name, ".")
	return s
}

func (m *mapper) settingsAt(at scope) fieldConfig {
	m.used[at.key] = true
	return m.settings[at.key]
}

func (m *mapper) placeOf(at scope) string { return m.place + "." + at.key }

var (
	attributeName = regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`)
	// Terraform takes the first seven top-level names, and the overlays take the rest.
	reservedNames = []string{
		"connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner",
		"deletion_protection", "etag", "idempotency_key", "rotated_outside_terraform", "timeouts",
	}
)

// members maps the properties of an object.
func (m *mapper) members(object sides, at scope) (members []*attributeModel) {
	for _, name := range object.memberNames() {
		if a := m.member(object, name, at.at(name)); a != nil {
			members = append(members, a)
		}
	}
	return members
}

// member maps one property by the sides that have it. It returns nil for one that is omitted or cannot be mapped.
func (m *mapper) member(object sides, name string, at scope) *attributeModel {
	in := object.member(name)
	settings := m.settingsAt(at)
	if settings.Omit {
		m.checkOmitted(in, settings, at)
		return nil
	}
	if settings.ReportedAs != "" {
		outer, inner, _ := strings.Cut(settings.ReportedAs, ".")
		in.answer = object.answer.member(outer).member(inner)
		if in.answer == nil || at.nested {
			m.fail(m.placeOf(at)+".reported_as", "%s has no top-level object with the field %s", object.answer.place, settings.ReportedAs)
			return nil
		}
	}
	inCreate := in.create != nil
	readOnlyInContract := inCreate && (in.create.schema.ReadOnly || in.create.onlyNull())
	if settings.ReadOnly || readOnlyInContract {
		in = sides{answer: in.answer}
	}
	if !m.checkSides(object, in, at) {
		return nil
	}
	if !at.nested {
		at.replaces = in.update == nil
	}
	at.verbatim = at.verbatim || settings.Verbatim
	within := at
	within.inArgument = at.inArgument || in.create != nil
	a := m.value(in, settings, within)
	if a == nil {
		return nil
	}
	m.name(a, name, in.answer.place, settings, at)
	a.ShownWhen = settings.ShownWhen
	a.ReportedAs = settings.ReportedAs
	a.Unreported = settings.ReportedAs != ""
	a.EmptyWhenAbsent = !at.nested && !a.Unreported && in.answer.alwaysHeld() && (a.Shape.plain() || a.Item != nil)
	if in.create != nil {
		m.makeArgument(a, in, settings, at)
	}
	a.Strict = !at.nested && a.Mode != family.Computed && a.innermost().Shape.hasMembers()
	markDeprecated(a, in)
	m.markPassword(a, in, settings, at)
	m.checkFieldConfig(a, settings, inCreate, at)
	if settings.OwnRoute && (inCreate || at.nested) {
		m.fail(m.placeOf(at)+".own_route", "the field is nested, or the create takes it")
	} else if settings.OwnRoute {
		a.Mode = family.LeftAlone
	}
	a.Limits.IgnoreCase = settings.IgnoreCase
	if settings.IgnoreCase && !a.isText() {
		m.fail(m.placeOf(at)+".ignore_case", "the field is not text")
	}
	return a
}

// checkSides reports whether a property stands where it can be both written and read back.
func (m *mapper) checkSides(object, in sides, at scope) bool {
	switch {
	case in.create == nil && in.update != nil:
		m.fail(in.update.place, "cannot map a field that a create does not take; add it to the create, or set `omit`")
	case in.create != nil && in.create.schema.WriteOnly:
		m.fail(in.create.place, "cannot map a writeOnly field that is not a top-level map of strings; make it one, or set `omit`")
	case in.answer == nil:
		m.fail(cmp.Or(in.create, object.answer).place,
			"cannot map a field that is never returned; add it to %s, or set `omit`", object.answer.place)
	case at.nested && in.create != nil && object.update != nil && in.update == nil:
		m.fail(in.create.place, "cannot map a nested field that an update does not take, since its object is sent whole; add it there")
	default:
		return true
	}
	return false
}

func (m *mapper) name(a *attributeModel, fieldName, place string, settings fieldConfig, at scope) {
	a.Name = cmp.Or(settings.Name, fieldName)
	a.Field = fieldName
	reserved := !at.nested && slices.Contains(reservedNames, a.Name)
	if reserved || !attributeName.MatchString(a.Name) {
		m.fail(place, "%q cannot be the name of an attribute; give the field a `name` in generator_config.yml", a.Name)
	}
}

// checkNames refuses two members that would share a name, in Terraform or in Go.
func (m *mapper) checkNames(members []*attributeModel, at scope) {
	seen := map[string]bool{}
	for _, a := range members {
		if seen[goName(a.Name)] {
			m.fail(m.placeOf(at.at(cmp.Or(a.Field, a.Name))), "two fields would be named %s; give one a `name` in generator_config.yml", a.Name)
		}
		seen[goName(a.Name)] = true
	}
}

// checkSettingsUsed refuses a key under `fields` that led to no field.
func (m *mapper) checkSettingsUsed(answer *field) {
	for _, key := range sortedKeys(m.settings) {
		if !m.used[key] {
			m.fail(m.place+"."+key, "%s has no such field", answer.place)
		}
	}
}
