package check

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// Normalizer implements lifecycle.Normalizer.
type Normalizer struct{}

// Declared quotes a value such as "5" where its input is a string, gives each probe its timeout, and drops what
// the server would fill in or drop.
func (Normalizer) Declared(values family.Record) family.Record {
	check := views.DeclarativeCheckOf(maps.Clone(values))
	if layout := check.UILayout(); layout.IsKnown() && layout.Nodes().IsNull() && layout.Viewport().IsNull() {
		check = check.SetUILayout(views.DeclarativeCheckOf(nil).UILayout())
	}
	return WithAgentsTimeouts(withFittedTimeouts(withTextInputs(withoutDefaultHandles(check)).Record()))
}

func withTextInputs(check views.DeclarativeCheck) views.DeclarativeCheck {
	inputs, overrides := check.Inputs().All(), map[string]attr.Value{}
	if len(inputs) == 0 || !check.Inputs().IsFullyKnown() {
		return check
	}
	isText := map[string]bool{}
	for _, input := range inputs {
		if isText[input.Key().Value()] = input.Type().Value() == family.JSONString; isText[input.Key().Value()] {
			input.SetDefault(asText(input.Default()))
		}
	}
	for key, override := range check.ParameterOverrides().All() {
		if overrides[key] = override.Raw(); isText[key] {
			overrides[key] = asText(override)
		}
	}
	if len(overrides) > 0 {
		check.SetParameterOverrides(types.MapValueMust(types.StringType, overrides))
	}
	return check.SetInputs(inputs...)
}

// asText quotes an open value that would otherwise be sent as a number or a boolean.
func asText(open family.Text) types.String {
	if _, isText := open.Sent().(string); open.IsKnown() && !isText {
		return types.StringValue(family.Document(open.Value()))
	}
	return open.Raw()
}

// Held hides a binding that has outlived its slot. It does nothing, and the server refuses to be sent it.
func (n Normalizer) Held(object, _ family.Record) family.Record {
	held := views.DeclarativeCheckOf(n.Declared(WithAgentsTimeouts(object)))
	return held.SetCredentialBindings(slices.DeleteFunc(held.CredentialBindings().All(), func(binding views.CheckBinding) bool {
		return !slices.ContainsFunc(held.CredentialSlots().All(), func(slot views.CheckSlot) bool { return slot.Slot().Value() == binding.Slot().Value() })
	})...).Record()
}

// Abridge leaves out of state what the provider derives. before is nil for a check that is adopted.
func Abridge(state, before family.Record) family.Record {
	if before == nil {
		state = withoutDerivedIDs(state)
	}
	return withoutDerivedTimeouts(state, before)
}
