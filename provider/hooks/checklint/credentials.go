package checklint

import (
	"fmt"
	"slices"
)

var binding = fields.CredentialBindings

// slotUses returns every known credential_slot of a node or a step.
func (c *check) slotUses() []value {
	var uses []value
	for _, n := range c.nodesOf(request, journey) {
		uses = append(uses, n.config.get(request.CredentialSlot))
		for _, step := range n.config.get(journey.Steps.Handle).items() {
			uses = append(uses, step.get(journey.Steps.CredentialSlot))
		}
	}
	return slices.DeleteFunc(uses, func(use value) bool { return !use.known() })
}

func (c *check) slots() names {
	return namesIn(c.get(fields.CredentialSlots), fields.CredentialSlots.Slot)
}

func (c *check) credentialReferences() {
	declared := c.slots()
	for _, use := range c.slotUses() {
		if slot := use.text(); declared.lacks(slot) {
			c.refuse(use, "Undeclared credential slot", "credential_slot takes the name of an entry of credential_slots. Declare the slot there."+suggest(slot, declared.known))
		}
	}
	for _, item := range c.get(binding).items() {
		if slot := item.get(binding.Slot); slot.known() && declared.lacks(slot.text()) {
			c.refuse(item, fmt.Sprintf("Binding of undeclared slot %q", slot.text()), "Declare the slot in credential_slots, or remove the binding."+suggest(slot.text(), declared.known))
		}
		secret, rule := item.get(binding.CredentialSecretId), item.get(binding.CredentialRuleId)
		if item.known() && (secret.null() && rule.null() || secret.known() && rule.known()) {
			c.refuse(item, "Binding needs one secret or one rule",
				fmt.Sprintf("Set exactly one of credential_secret_id and credential_rule_id in the binding of slot %q.", item.get(binding.Slot).text()))
		}
	}
}

func (c *check) bindings() {
	bound := namesIn(c.get(binding), binding.Slot)
	for i, slot := range bound.known {
		if slices.Contains(bound.known[:i], slot) {
			c.warn(c.get(binding), fmt.Sprintf("Slot %q is bound twice", slot), "ServiceRadar keeps one binding for a slot, so the plan would never settle. Remove one.")
		}
	}
	for _, use := range c.slotUses() {
		if slot := use.text(); bound.lacks(slot) {
			c.warn(use, fmt.Sprintf("Credential slot %q is not bound", slot), fmt.Sprintf(
				"ServiceRadar leaves out every target of a probe whose slot has no binding, even with required = false, so the check never runs. "+
					"Add { slot = %q, credential_secret_id = ... } to credential_bindings.", slot))
		}
	}
}
