package findings

import (
	"fmt"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

// slotUses returns every known credential_slot of a node or a step.
func (l *checkLinter) slotUses() []monitoring.Text {
	var uses []monitoring.Text
	for _, n := range l.Probes() {
		uses = append(uses, n.JourneySlot)
		for _, request := range n.Requests.Items {
			uses = append(uses, request.Slot)
		}
	}
	return slices.DeleteFunc(uses, func(use monitoring.Text) bool { return !use.IsKnown() })
}

func (l *checkLinter) credentialReferences() {
	slots := l.slotNames()
	for _, use := range l.slotUses() {
		if slots.lacks(use.Value) {
			l.refuse(use.At, "Undeclared credential slot",
				"credential_slot takes the name of an entry of credential_slots. Declare the slot there."+slots.didYouMean(use.Value))
		}
	}
	for _, binding := range l.Bindings.Items {
		slot := binding.Slot.Value
		if binding.Slot.IsKnown() && slots.lacks(slot) {
			l.refuse(binding.At, fmt.Sprintf("Binding of undeclared slot %q", slot),
				"Declare the slot in credential_slots, or remove the binding."+slots.didYouMean(slot))
		}
		hasNeither := binding.SecretID.IsNull() && binding.RuleID.IsNull()
		hasBoth := binding.SecretID.IsKnown() && binding.RuleID.IsKnown()
		if binding.IsKnown() && (hasNeither || hasBoth) {
			l.refuse(binding.At, "Binding needs one secret or one rule",
				fmt.Sprintf("Set exactly one of credential_secret_id and credential_rule_id in the binding of slot %q.", slot))
		}
	}
}

func (l *checkLinter) bindings() {
	bound := namesIn(l.Bindings, func(binding graph.CredentialBinding) monitoring.Text { return binding.Slot })
	for i, slot := range bound.known {
		if slices.Contains(bound.known[:i], slot) {
			l.report(IgnoredArgument, l.Bindings.At, fmt.Sprintf("Slot %q is bound twice", slot),
				"ServiceRadar keeps one binding for a slot, so the plan would never settle. Remove one.")
		}
	}
	for _, use := range l.slotUses() {
		if bound.lacks(use.Value) {
			l.report(UnboundSlot, use.At, fmt.Sprintf("Credential slot %q is not bound", use.Value), fmt.Sprintf(
				"ServiceRadar leaves out every target of a probe whose slot has no binding, even with required = false, "+
					"so the check never runs. Add { slot = %q, credential_secret_id = ... } to credential_bindings.", use.Value))
		}
	}
}
