package generator

import (
	"cmp"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

const (
	passwordFormat     = "password"
	defaultDeprecation = "ServiceRadar has deprecated it, and a later release may drop it."
)

// deprecation is the warning for a schema or an operation; "" for one that is not deprecated.
func deprecation(isDeprecated bool, extensions map[string]any) string {
	if !isDeprecated {
		return ""
	}
	return cmp.Or(extension(extensions, "x-deprecated-reason"), defaultDeprecation)
}

// deprecationOf is the warning for the first of some operations that is deprecated.
func deprecationOf(routes map[string]route, roles ...string) string {
	for _, role := range roles {
		if r, found := routes[role]; found && r.Deprecated {
			return deprecation(true, r.Extensions)
		}
	}
	return ""
}

// markDeprecated takes the mark from any side, since people put it on whichever schema they are editing.
func markDeprecated(a *attributeModel, in sides) {
	for _, side := range in.present() {
		a.Deprecation = cmp.Or(a.Deprecation, deprecation(side.schema.Deprecated, side.schema.Extensions))
	}
}

// markPassword keeps a password that answers hold out of state, unless the config asks for it.
func (m *mapper) markPassword(a *attributeModel, in sides, settings fieldConfig, at scope) {
	a.Sensitive = holdsPassword(in.answer)
	a.NeverKept = a.Sensitive && !settings.KeepInState
	switch {
	case settings.KeepInState && !a.Sensitive:
		m.fail(m.placeOf(at)+".keep_in_state", "the field does not have the format password")
	case a.NeverKept && a.Mode != family.Computed:
		m.fail(in.create.place, "is a password that answers return, so it would be in state; mark it writeOnly and take it out of %s, "+
			"or set `keep_in_state` in generator_config.yml", in.answer.place)
	case settings.KeepInState && at.inArgument:
		m.fail(m.placeOf(at)+".keep_in_state", "Terraform cannot hide a member of a nested argument; remove the setting")
	}
}

// holdsPassword reports text with the format, and any collection of such text.
func holdsPassword(f *field) bool {
	if kind := shapeOf(f.schema); kind == arrayShape || kind == mapShape {
		return holdsPassword(f.element())
	}
	return f.schema.Format == passwordFormat
}
