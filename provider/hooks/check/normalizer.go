package check

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// Normalizer implements lifecycle.Normalizer.
type Normalizer struct{}

// NormalizeConfig fills in what the provider derives, and drops what the server would fill in or drop.
func (Normalizer) NormalizeConfig(values family.Record) family.Record {
	c := codec.Check(values)
	c.AssumeAgentTimeouts()
	return codec.WriteCheck(values, c)
}

// NormalizeRemote gives a graph that known's shorthand stands for, or whose drift known records, as that shorthand's.
func (Normalizer) NormalizeRemote(object, known family.Record) family.Record {
	c := codec.ParseCheck(object)
	c.AssumeAgentTimeouts()
	stored := views.DeclarativeCheckOf(codec.WriteCheck(object, c))
	omitOrphanedBindings(stored)

	state := views.DeclarativeCheckOf(known)
	if !hasShorthand(state) {
		return stored.Record()
	}
	drift := graphDrift(known, stored.Record())
	if drift != "" && drift != state.GraphDrift().Value() {
		return stored.Record()
	}
	implied := graphArguments(stored)
	if state.HTTP().CredentialSecretID().IsKnown() {
		implied = impliedArguments(stored)
	}
	for _, name := range family.Names(implied...) {
		stored.Record()[name] = known[name]
	}
	return stored.SetGraphDrift(textOrNull(drift)).Record()
}

// matchesState reports a server's object in which NormalizeRemote has found the graph that state says. Only then has
// it an entry for graph_drift.
func matchesState(remote family.Record) bool {
	return remote.Has(views.DeclarativeCheckOf(nil).GraphDrift().Name())
}

// omitOrphanedBindings hides a binding that has outlived its slot, which does nothing and cannot be sent back.
func omitOrphanedBindings(check views.DeclarativeCheck) {
	slots := map[string]bool{}
	for _, slot := range check.CredentialSlots().All() {
		slots[slot.Slot().Value()] = true
	}
	isOrphaned := func(binding views.CheckBinding) bool { return !slots[binding.Slot().Value()] }
	check.SetCredentialBindings(slices.DeleteFunc(check.CredentialBindings().All(), isOrphaned)...)
}

func textOrNull(text string) types.String {
	if text == "" {
		return types.StringNull()
	}
	return types.StringValue(text)
}
