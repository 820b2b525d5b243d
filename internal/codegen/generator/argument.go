package generator

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// makeArgument decides what leaving a writable member out means.
func (m *mapper) makeArgument(a *attributeModel, in sides, settings fieldConfig, at scope) {
	m.setDefaults(a, in.create, settings, at)
	a.Nullable = !at.nested && cmp.Or(in.update, in.create).schema.Nullable
	mustHoldText := false
	switch {
	case in.create.required && settings.Optional:
		// At the top level the hook always plans a value, so the lifecycle watches the argument as it does a required one.
		a.Mode = family.Required
		a.PlannedByHook = true
		mustHoldText = true
		if at.nested {
			a.Mode = family.LeftAlone
		}
	case settings.Optional && (a.Default != nil || a.Nullable):
		a.Mode = family.Cleared
		a.PlannedByHook = true
		a.Default = nil
	case in.create.required && settings.Default.IsZero():
		a.Mode = family.Required
		mustHoldText = !a.Unreported
	case settings.ServerFilled:
		// A blank argument is left out of the request. A blank member would be sent and filled in, and every plan would show a change.
		a.Mode = family.LeftAlone
		a.ServerFilled = true
		mustHoldText = at.nested
	case settings.LeftAlone:
		a.Mode = family.LeftAlone
	case a.Default != nil:
		a.Mode = family.Defaulted
	case in.answer.alwaysHeld() && !settings.ClearedByEmptyText:
		m.fail(in.create.place, "is optional and has no default, yet answers always hold it: give it a default, "+
			"or set `server_filled` in generator_config.yml")
	case at.nested || in.update == nil || a.Nullable || settings.ClearedByEmptyText:
		a.Mode = family.Cleared
	default:
		m.fail(in.update.place, "cannot tell what leaving it out means: give it a default, make it nullable, "+
			"or set `cleared_by_empty_text`, `left_alone` or `server_filled` in generator_config.yml")
	}
	if mustHoldText && a.isText() && (!a.Limits.Verbatim || a.ServerFilled) {
		a.Limits.NotBlank = true
	}
}

// setDefaults reads the default and the example through the codec, which completes an object with its members' defaults.
func (m *mapper) setDefaults(a *attributeModel, create *field, settings fieldConfig, at scope) {
	planned := withoutServerDefaults(a.Attribute)
	a.Example = m.decoded(&planned, create.schema.Example, create.place+".example")
	a.Default = m.decoded(&planned, create.schema.Default, create.place+".default")
	assumed := m.decoded(&a.Attribute, create.schema.Default, create.place+".default")
	if !settings.Default.IsZero() {
		var override any
		place := m.placeOf(at) + ".default"
		if err := settings.Default.Decode(&override); err != nil || override == nil {
			m.fail(place, "must be a value of the field")
		} else if err := create.schema.VisitJSON(override); err != nil {
			m.fail(place, "does not fit %s: %v", create.place, err)
		}
		a.Default = m.decoded(&planned, override, place)
	}
	if assumed == nil {
		assumed = a.Null()
	}
	if a.Default != nil && !a.Default.Equal(assumed) {
		a.ServerDefault = assumed
	}
}

// decoded converts a value as the YAML parser gives it. It returns nil for none.
func (m *mapper) decoded(a *family.Attribute, parsed any, place string) attr.Value {
	if parsed == nil {
		return nil
	}
	raw, err := json.Marshal(parsed)
	if err != nil {
		m.fail(place, "%v", err)
		return nil
	}
	value, err := a.Decode(raw)
	if err != nil {
		m.fail(place, "%v", err)
		return nil
	}
	return value
}

// withoutServerDefaults returns a tree in which an absent member decodes to the default that a plan would give it.
func withoutServerDefaults(a family.Attribute) family.Attribute {
	a.ServerDefault = nil
	a.Fields = slices.Clone(a.Fields)
	for i := range a.Fields {
		a.Fields[i] = withoutServerDefaults(a.Fields[i])
	}
	if a.Element != nil {
		a.Element = new(withoutServerDefaults(*a.Element))
	}
	return a
}
