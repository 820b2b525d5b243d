package check

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/check/alerting"
)

// Normalizer implements lifecycle.Normalizer.
type Normalizer struct{}

// NormalizeConfig fills in what the provider derives, quotes a value such as "5" where its input is a string, and drops what
// the server would fill in or drop.
func (Normalizer) NormalizeConfig(values family.Record) family.Record {
	return withAgentsTimeouts(withFittedTimeouts(canonical(Expanded(alerting.WithStatuses(values)))))
}

func canonical(values family.Record) family.Record {
	check := views.DeclarativeCheckOf(maps.Clone(values))
	if layout := check.UILayout(); layout.IsKnown() && layout.Nodes().IsNull() && layout.Viewport().IsNull() {
		check = check.SetUILayout(views.DeclarativeCheckOf(nil).UILayout())
	}
	return withTextInputs(withoutDefaultHandles(check)).Record()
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

// NormalizeRemote hides a binding that has outlived its slot, which does nothing and cannot be sent back. A graph that known's
// shorthand stands for, or whose drift known records, is given as that shorthand's.
func (Normalizer) NormalizeRemote(object, known family.Record) family.Record {
	held := views.DeclarativeCheckOf(withAgentsTimeouts(canonical(alerting.WithStatuses(object))))
	held.SetCredentialBindings(slices.DeleteFunc(held.CredentialBindings().All(), func(binding views.CheckBinding) bool {
		return !slices.ContainsFunc(held.CredentialSlots().All(), func(slot views.CheckSlot) bool { return slot.Slot().Value() == binding.Slot().Value() })
	})...)
	state := views.DeclarativeCheckOf(known)
	if _, found := shorthandIn(state); !found {
		return held.Record()
	}
	drift := driftOf(known, held.Record())
	if drift != "" && drift != state.GraphDrift().Value() {
		return held.Record()
	}
	for i, name := range family.Names(graphParts(held)...) {
		if i < 2 || state.HTTP().CredentialSecretID().IsKnown() {
			held.Record()[name] = known[name]
		}
	}
	return held.SetGraphDrift(textOrNull(drift)).Record()
}

// Abridge leaves out of state what the provider derives. before is nil for a check that is adopted.
func Abridge(state, held, before family.Record) family.Record {
	state, isShort := recognised(state, held, before)
	if !isShort {
		if before == nil {
			state = withoutDerivedIDs(state)
		}
		state = withoutDerivedTimeouts(state, before)
	}
	check := views.DeclarativeCheckOf(maps.Clone(state))
	if views.DeclarativeCheckOf(before).AlertPolicy().OpenOnStatuses().IsNull() {
		statuses := views.DeclarativeCheckOf(held).AlertPolicy().OpenOnStatuses().Raw()
		if statuses.Equal(alerting.DerivedStatuses(check)) {
			statuses = types.ListNull(types.StringType)
		}
		check.SetAlertPolicy(check.AlertPolicy().SetOpenOnStatuses(statuses))
	}
	return check.Record()
}

// Upgrade takes state of schema version 0, which holds the server's whole object, as a refresh would.
func Upgrade(state family.Record, _ int64) family.Record {
	object, before := maps.Clone(state), views.DeclarativeCheckOf(maps.Clone(state))
	for _, local := range families.DeclarativeCheck.Local {
		delete(object, local.Name)
	}
	if _, found := shorthandIn(before); found {
		before = views.DeclarativeCheckOf(withoutGraph(state, (*family.Attribute).Null))
	}
	if policy := before.AlertPolicy(); slices.Equal(family.Values(policy.OpenOnStatuses()), []string{down}) {
		before.SetAlertPolicy(policy.SetOpenOnStatuses(types.ListNull(types.StringType)))
	}
	return alerting.Upgraded(Abridge(withAgentsTimeouts(state), Normalizer{}.NormalizeRemote(object, nil), before.Record()))
}
