package emulator

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"
)

var (
	checkStates = []string{"draft", "enabled", "disabled"}
	// checkFields are what a request may set. The server drops any other key at the top.
	checkFields = []string{
		"schema_version", "slug", "name", "description", "state", "schedule", "target_binding", "inputs", "parameter_overrides",
		"credential_slots", "nodes", "edges", "alert_policy", "ui_layout", "pack_id", "pack_version", "managed",
	}
	templateFields = []string{"schema_version", "slug", "schedule", "target_binding", "inputs", "credential_slots", "nodes", "edges", "alert_policy"}
	checkDefaults  = Object{
		"schema_version": 1, "state": "draft", "managed": false, "target_binding": Object{"mode": "singleton"},
		"inputs": []any{}, "parameter_overrides": Object{}, "credential_slots": []any{}, "edges": []any{},
		"schedule": Object{"interval_seconds": 300, "timeout_seconds": 30, "jitter_seconds": 15},
		"alert_policy": Object{
			"emit_ocsf_transition": true, "open_on_statuses": []string{"down"}, "priority": 3, "threshold": 1,
			"window_seconds": 300, "cooldown_seconds": 300, "renotify_seconds": 21600,
		},
	}.jsonCopy()
)

func checkFamily() *family {
	return &family{
		order:          byText("slug"),
		ownTransaction: true,
		storesAsSent:   true,
		refersTo:       boundCredentials,
		complete:       completeCheck,
		present:        presentCheck,
		absent:         func(*call) *reply { return explained(http.StatusNotFound, "not_found", "Declarative check not found") },
		operations: map[string]operation{
			"listDeclarativeChecks":  underQueryLimit((*call).listChecks),
			"createDeclarativeCheck": underQueryLimit((*call).createCheck),
			"getDeclarativeCheck":    underQueryLimit((*call).readCheck),
			"updateDeclarativeCheck": underQueryLimit((*call).updateCheck),
			"deleteDeclarativeCheck": underQueryLimit((*call).deleteCheck),
		},
	}
}

func (c *call) listChecks() *reply {
	wanted := c.exactFilter()
	if state := wanted["state"]; state != nil && !slices.Contains(checkStates, state[0]) {
		return invalidRequest("state must be draft, enabled or disabled")
	}
	listed := c.renderAll(c.matching(wanted, len(c.table.sorted)))
	for _, check := range listed {
		check["credential_bindings"], check["instance_rollup"] = []any{}, countInstances(nil)
	}
	return jsonReply(http.StatusOK, Object{"data": listed})
}

// readCheck is the one route that also finds a check by its UUID.
func (c *call) readCheck() *reply {
	stored, refusal := c.find()
	if refusal != nil {
		at := slices.IndexFunc(c.table.sorted, filter{"id": {c.id}}.admits)
		if at < 0 {
			return refusal
		}
		stored = c.table.sorted[at]
	}
	return c.showCheck(http.StatusOK, stored)
}

func (c *call) createCheck() *reply {
	body, refusal := c.checkDocument()
	if refusal != nil {
		return refusal
	}
	if len(body) == 0 {
		return invalidRequest("the request body must hold a check")
	}
	draft := c.table.draft(body.only(checkFields))
	if refusal := c.settleCheck(draft, body["credential_bindings"]); refusal != nil {
		return refusal
	}
	if c.table.clash(nil, draft) != "" {
		return c.databaseRefusal(invalidField("slug", "has already been taken"))
	}
	draft.fields["id"] = uuid.Must(uuid.NewV7()).String()
	c.server.add(c.table, draft)
	c.changed = true
	c.syncCheckRule(draft)
	return c.showCheck(http.StatusCreated, draft)
}

func (c *call) updateCheck() *reply {
	body, unreadable := c.checkDocument()
	before, absent := c.find()
	if refusal := cmp.Or(unreadable, absent); refusal != nil {
		return refusal
	}
	detach := cmp.Or(body["confirm_detach"], body["allow_detach"], any(false))
	if _, isFlag := detach.(bool); !isFlag {
		return invalidRequest("confirm_detach must be a boolean")
	}
	changes := body.only(checkFields)
	delete(changes, "slug")
	after := before.with(changes)
	if refusal := c.settleCheck(after, body["credential_bindings"]); refusal != nil {
		return refusal
	}
	if before.fields.flag("managed") {
		diverges := after.fields["template_fingerprint"] != before.fields["template_fingerprint"]
		if diverges && detach != true {
			return managedConflict()
		}
		after.fields["managed"] = !diverges
	}
	if _, isSent := body["schema_version"]; isSent {
		return unexplainedValidationError()
	}
	stored := c.save(before, after)
	c.syncCheckRule(stored)
	return c.showCheck(http.StatusOK, stored)
}

func managedConflict() *reply {
	const code, message = "managed_detach_confirmation_required", "Changing a managed check detaches it from its pack; set confirm_detach"
	return jsonReply(http.StatusUnprocessableEntity, Object{
		"error": code, "kind": "managed_conflict", "message": message,
		"errors": []Object{{"path": "managed", "code": code, "message": message}},
	})
}

func (c *call) deleteCheck() *reply {
	removed, refusal := c.remove()
	if refusal != nil {
		return refusal
	}
	if rule := c.server.ruleOfCheck(removed); rule != nil {
		c.server.table(AlertRules).remove(rule)
	}
	return &reply{status: http.StatusNoContent}
}

// checkDocument takes the body as the check itself, or as a wrapper of it.
func (c *call) checkDocument() (Object, *reply) {
	body, refusal := c.document()
	for _, wrapper := range []string{"data", "check", "document"} {
		if inner := body.child(wrapper); inner != nil {
			return inner, nil
		}
	}
	return body, refusal
}

// settleCheck validates an unstored check, brings it into its stored form, and adds the request's bindings.
func (c *call) settleCheck(check *row, bindings any) *reply {
	fillCheckDefaults(check.fields)
	if faults := c.faultsOfCheck(check.fields.only(checkFields)); len(faults) > 0 {
		return jsonReply(http.StatusUnprocessableEntity, Object{"error": "validation_error", "details": faults})
	}
	deriveCheckFields(check.fields)
	return c.bind(check, bindings)
}

func completeCheck(s *Server, _, after *row) {
	fillCheckDefaults(after.fields)
	deriveCheckFields(after.fields)
	var bindings []any
	for _, binding := range after.fields.children("credential_bindings") {
		bindings = s.withBinding(bindings, binding)
	}
	after.fields["credential_bindings"] = append([]any{}, bindings...)
}

// fillCheckDefaults leaves a value of the wrong type for the validator to find.
func fillCheckDefaults(check Object) {
	for _, field := range []string{"slug", "name", "description", "pack_id", "pack_version"} {
		if text, isText := check[field].(string); isText {
			if check[field] = strings.TrimSpace(text); check[field] == "" {
				check[field] = nil
			}
		}
	}
	for field, fallback := range checkDefaults {
		if given := check.child(field); check[field] == nil || given != nil && len(given) == 0 && field == "target_binding" {
			check[field] = fallback
		}
	}
	for _, field := range []string{"schedule", "alert_policy"} {
		if given := check.child(field); given != nil {
			check[field] = map[string]any(checkDefaults.child(field).with(given))
		}
	}
}

func deriveCheckFields(check Object) {
	kinds, edges := kindsByNode(check), []any{}
	for _, edge := range check.children("edges") {
		handles := Object{"source_handle": nodeKinds[kinds[edge.Text("source")]].defaultHandle(), "target_handle": "in"}
		edges = append(edges, map[string]any(handles.with(edge)))
	}
	check["edges"] = edges
	check["template_fingerprint"] = fmt.Sprintf("%x", sha256.Sum256(encode(check.only(templateFields))))
}

func presentCheck(check Object) {
	if len(check.child("ui_layout")) == 0 {
		delete(check, "ui_layout")
	}
	instances := check.children(instancesField)
	delete(check, instancesField)
	for i := range instances {
		instances[i] = instances[i].with(nil)
		delete(instances[i], snapshotsField)
	}
	check["instance_rollup"] = countInstances(instances).with(Object{"instances": instances[:min(len(instances), shownInstances)]})
}

// showCheck sends a tag, although no route of checks heeds If-Match.
func (c *call) showCheck(status int, stored *row) *reply {
	return c.show(status, stored).withHeader("ETag", c.tag(stored))
}
