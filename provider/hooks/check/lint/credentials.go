package lint

import (
	"fmt"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
)

// slotUses returns every known credential_slot of a node or a step.
func (c *check) slotUses() []family.Text {
	var uses []family.Text
	for _, n := range c.nodesOf(request, journey) {
		uses = append(uses, n.HTTPJourney().CredentialSlot())
		for _, step := range n.requests() {
			uses = append(uses, step.CredentialSlot())
		}
	}
	return slices.DeleteFunc(uses, func(use family.Text) bool { return !use.IsKnown() })
}

func (c *check) slots() names {
	return namesIn(c.CredentialSlots(), views.CheckSlot.Slot)
}

func (c *check) credentialReferences() {
	keys := c.slots()
	for _, use := range c.slotUses() {
		if slot := use.Text(); keys.lacks(slot) {
			c.refuse(use, "Undeclared credential slot", "credential_slot takes the name of an entry of credential_slots. Declare the slot there."+spelling.DidYouMean(slot, keys.known))
		}
	}
	for _, item := range c.CredentialBindings().All() {
		if slot := item.Slot(); slot.IsKnown() && keys.lacks(slot.Text()) {
			c.refuse(item, fmt.Sprintf("Binding of undeclared slot %q", slot.Text()), "Declare the slot in credential_slots, or remove the binding."+spelling.DidYouMean(slot.Text(), keys.known))
		}
		secret, rule := item.CredentialSecretID(), item.CredentialRuleID()
		if item.IsKnown() && (secret.IsNull() && rule.IsNull() || secret.IsKnown() && rule.IsKnown()) {
			c.refuse(item, "Binding needs one secret or one rule",
				fmt.Sprintf("Set exactly one of credential_secret_id and credential_rule_id in the binding of slot %q.", item.Slot().Text()))
		}
	}
}

func (c *check) bindings() {
	bound := namesIn(c.CredentialBindings(), views.CheckBinding.Slot)
	for i, slot := range bound.known {
		if slices.Contains(bound.known[:i], slot) {
			c.report(findings.IgnoredArgument, c.CredentialBindings(), fmt.Sprintf("Slot %q is bound twice", slot), "ServiceRadar keeps one binding for a slot, so the plan would never settle. Remove one.")
		}
	}
	for _, use := range c.slotUses() {
		if slot := use.Text(); bound.lacks(slot) {
			c.report(findings.UnboundSlot, use, fmt.Sprintf("Credential slot %q is not bound", slot), fmt.Sprintf(
				"ServiceRadar leaves out every target of a probe whose slot has no binding, even with required = false, so the check never runs. "+
					"Add { slot = %q, credential_secret_id = ... } to credential_bindings.", slot))
		}
	}
}
