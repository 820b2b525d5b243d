package emulator

import (
	"cmp"
	"slices"
	"strings"

	"github.com/google/uuid"
)

// bind adds or overwrites an unstored check's bindings. Nothing ever removes one.
func (c *call) bind(check *row, sent any) *reply {
	wanted, isList := sent.([]any)
	if sent != nil && !isList {
		return internalError()
	}
	bindings, _ := check.fields["credential_bindings"].([]any)
	for _, item := range wanted {
		binding := asObject(item)
		secret, rule := strings.ToLower(binding.Text("credential_secret_id")), strings.ToLower(binding.Text("credential_rule_id"))
		field, holder := "credential_secret_id", Secrets
		if rule != "" {
			field, holder = "credential_rule_id", Rules
		}
		switch id := secret + rule; {
		case !declaresSlot(check.fields, binding["slot"]):
			return invalidField("credential_bindings", "undeclared_credential_slot: the slot is not declared in credential_slots")
		case (secret == "") == (rule == ""):
			return invalidField("credential_secret_id", "exactly one of credential_secret_id and credential_rule_id is required")
		case !isUUID(id):
			return invalidField(field, "is invalid")
		case c.server.table(holder).rows[id] == nil:
			return c.databaseRefusal(invalidField(field, "does not exist"))
		default:
			bindings = c.server.withBinding(bindings, Object{"slot": binding["slot"], field: id})
		}
	}
	check.fields["credential_bindings"] = append([]any{}, bindings...)
	return nil
}

// withBinding returns a copy of the bindings, ordered by slot, in which the given one has taken its slot.
func (s *Server) withBinding(bindings []any, given Object) []any {
	stamp := s.clock.stampAfter("")
	binding := Object{
		"id": uuid.NewString(), "binding_kind": "secret", "credential_secret_id": nil, "credential_rule_id": nil,
		"inserted_at": stamp, "updated_at": stamp,
	}.with(given)
	if binding["credential_rule_id"] != nil {
		binding["binding_kind"] = "rule"
	}
	at, isBound := slices.BinarySearchFunc(bindings, given.Text("slot"), func(other any, slot string) int {
		return cmp.Compare(asObject(other).Text("slot"), slot)
	})
	if !isBound {
		return slices.Insert(slices.Clone(bindings), at, any(map[string]any(binding)))
	}
	old := asObject(bindings[at])
	if credentialOf(old) == credentialOf(binding) {
		return bindings
	}
	return slices.Replace(slices.Clone(bindings), at, at+1, any(map[string]any(binding.with(old.only([]string{"id", "inserted_at"})))))
}

func credentialOf(binding Object) string {
	return cmp.Or(binding.Text("credential_secret_id"), binding.Text("credential_rule_id"))
}

func boundCredentials(check *row) []string {
	var ids []string
	for _, binding := range check.fields.children("credential_bindings") {
		ids = append(ids, credentialOf(binding))
	}
	return ids
}

func declaresSlot(check Object, name any) bool {
	return slices.ContainsFunc(check.children("credential_slots"), func(slot Object) bool { return name == slot.Text("slot") })
}
