package emulator

import (
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

var (
	slugPattern       = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,126}$`)
	identifierPattern = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9._:-]{0,126}$`)
)

// audit is the server's structural validator. It checks the names of keys, required keys and a few ranges; a key that
// it has no rule for may hold anything.
type audit struct {
	// nodeSchema gives the keys of each kind of node.
	nodeSchema *openapi3.Schema
	laterKey   string
	check      Object
	// field is the top-level field that faults are reported on.
	field  string
	faults []Object
}

// faultsOfCheck returns the details of a 422 for a check whose defaults are filled in.
func (c *call) faultsOfCheck(check Object) []Object {
	a := &audit{check: check, laterKey: c.behavior.LaterCheckKey}
	a.nodeSchema = c.server.contract.document.Components.Schemas["CheckNode"].Value
	for _, field := range checkFields {
		a.field = field
		a.topLevel(field)
		a.refuseSecrets(field, check[field])
	}
	return a.faults
}

func (a *audit) topLevel(field string) {
	switch value := a.check[field]; field {
	case "schema_version":
		a.expect(value == json.Number("1"), "unsupported_schema_version", "schema_version must be 1")
	case "slug":
		_ = a.text(a.check, field) && a.expect(slugPattern.MatchString(a.check.Text(field)), "invalid_slug", "slug is not valid")
	case "name":
		_ = a.text(a.check, field) && a.shortText(field, 255)
	case "description":
		a.shortText(field, 4096)
	case "pack_id":
		a.shortText(field, 255)
	case "pack_version":
		a.shortText(field, 64)
	case "state":
		a.choice(a.check, field, "invalid_state", checkStates...)
	case "managed":
		a.boolean(a.check, field)
	case "schedule":
		schedule := a.object(field, value, "interval_seconds timeout_seconds jitter_seconds")
		a.integer(schedule, "interval_seconds", 30, 86400)
		a.integer(schedule, "timeout_seconds", 1, 300)
		a.integer(schedule, "jitter_seconds", 0, 300)
	case "target_binding":
		a.targets(a.object(field, value, "mode scope_query target_ids selector_query url host port metadata"))
	case "inputs":
		a.inputs()
	case "parameter_overrides":
		a.overrides()
	case "credential_slots":
		a.slots()
	case "nodes":
		a.nodes()
	case "edges":
		a.edges()
	case "alert_policy":
		policy := a.object(field, value, "emit_ocsf_transition open_on_statuses priority threshold window_seconds cooldown_seconds renotify_seconds")
		a.boolean(policy, "emit_ocsf_transition")
		for _, status := range a.list(policy, "open_on_statuses", math.MaxInt) {
			a.choice(Object{"status": status}, "status", "invalid_status", checkStatuses...)
		}
	case "ui_layout":
		a.layout(value)
	}
}

func (a *audit) targets(binding Object) {
	if !a.text(binding, "mode") || !a.choice(binding, "mode", "invalid_mode", "singleton", "srql_devices", "service_targets") {
		return
	}
	switch query := binding.Text("scope_query"); binding["mode"] {
	case "srql_devices":
		_ = a.text(binding, "scope_query") && a.expect(isScopeQuery(query), "invalid_scope_query", "scope_query must be an SRQL query over devices")
	case "service_targets":
		ids, _ := binding["target_ids"].([]any)
		a.expect(len(ids) > 0 || !isBlank(binding["selector_query"]), "required", "target_ids or selector_query is required")
	}
}

func (a *audit) inputs() {
	seen := map[string]bool{}
	for _, item := range a.list(a.check, "inputs", math.MaxInt) {
		input := a.object("an input", item, "key type default min max description label")
		a.uniqueName(input, "key", seen, "duplicate_input_key")
		if !a.text(input, "type") || !a.choice(input, "type", "invalid_input_type", "number", "integer", "string", "boolean") {
			continue
		}
		least, hasLeast := asNumber(input["min"])
		most, hasMost := asNumber(input["max"])
		a.expect((hasLeast || input["min"] == nil) && (hasMost || input["max"] == nil), "invalid_type", "min and max must be numbers")
		a.expect(!hasLeast || !hasMost || least <= most, "out_of_range", "min must be at most max")
		if input["default"] != nil {
			a.fits(input, input["default"])
		}
	}
}

func (a *audit) fits(input Object, value any) {
	number, isNumber := asNumber(value)
	_, isText := value.(string)
	_, isFlag := value.(bool)
	typed := map[string]bool{"number": isNumber, "integer": isInteger(value), "string": isText, "boolean": isFlag}
	if a.expect(typed[input.Text("type")], "invalid_type", input.Text("key")+" must be of type "+input.Text("type")) && isNumber {
		least, hasLeast := asNumber(input["min"])
		most, hasMost := asNumber(input["max"])
		a.expect((!hasLeast || number >= least) && (!hasMost || number <= most), "out_of_range", input.Text("key")+" is out of bounds")
	}
}

func (a *audit) overrides() {
	overrides, inputs := a.check.child("parameter_overrides"), a.check.children("inputs")
	a.expect(overrides != nil, "invalid_type", "parameter_overrides must be an object")
	for _, key := range slices.Sorted(maps.Keys(overrides)) {
		at := slices.IndexFunc(inputs, func(input Object) bool { return input.Text("key") == key })
		if a.expect(at >= 0, "unknown_parameter", key+" is not an input") {
			a.fits(inputs[at], overrides[key])
		}
	}
}

func (a *audit) slots() {
	seen := map[string]bool{}
	for _, item := range a.list(a.check, "credential_slots", math.MaxInt) {
		slot := a.object("a slot", item, "slot kind provider role purpose required description label")
		a.uniqueName(slot, "slot", seen, "duplicate_credential_slot")
		a.boolean(slot, "required")
		for _, key := range []string{"kind", "provider", "role", "purpose"} {
			_ = slot[key] == nil || a.text(slot, key)
		}
	}
}

func (a *audit) layout(value any) {
	if value == nil {
		return
	}
	layout := a.object("ui_layout", value, "nodes viewport")
	a.expect(layout["nodes"] == nil || layout.child("nodes") != nil, "invalid_type", "nodes must be an object")
	for _, item := range layout.child("nodes") {
		position := a.object("a position", item, "x y width height")
		_, hasX := asNumber(position["x"])
		_, hasY := asNumber(position["y"])
		a.expect(hasX && hasY, "invalid_type", "x and y must be numbers")
	}
}

// expect records a fault unless the condition holds, and returns the condition.
func (a *audit) expect(holds bool, code, text string) bool {
	if !holds {
		a.faults = append(a.faults, Object{"field": a.field, "message": code + ": " + text})
	}
	return holds
}

// object wants an object with no keys but the given ones, which spaces separate.
func (a *audit) object(name string, value any, keys string) Object {
	object := asObject(value)
	a.expect(object != nil, "invalid_type", name+" must be an object")
	for _, key := range slices.Sorted(maps.Keys(object)) {
		a.expect(slices.Contains(strings.Fields(keys+" "+a.laterKey), key), "unknown_field", key+" is not a field of "+name)
	}
	return object
}

// list, integer, boolean and choice pass an absent key, and refuse a null.
func (a *audit) list(o Object, key string, most int) []any {
	value, isGiven := o[key]
	items, isList := value.([]any)
	a.expect(isList || !isGiven, "invalid_type", key+" must be an array")
	a.expect(len(items) <= most, "out_of_range", key+" has too many items")
	return items
}

func (a *audit) integer(o Object, key string, least, most int64) {
	if value, isGiven := o[key]; isGiven && a.expect(isInteger(value), "invalid_type", key+" must be an integer") {
		a.expect(o.integer(key) >= least && o.integer(key) <= most, "out_of_range", key+" is out of range")
	}
}

func (a *audit) boolean(o Object, key string) {
	value, isGiven := o[key]
	_, isFlag := value.(bool)
	a.expect(isFlag || !isGiven, "invalid_type", key+" must be a boolean")
}

func (a *audit) choice(o Object, key, code string, choices ...string) bool {
	_, isGiven := o[key]
	return a.expect(!isGiven || slices.Contains(choices, o.Text(key)), code, key+" must be one of "+strings.Join(choices, ", "))
}

// text wants a string that is not blank.
func (a *audit) text(o Object, key string) bool {
	_, isText := o[key].(string)
	return a.expect(!isBlank(o[key]), "required", key+" is required") && a.expect(isText, "invalid_type", key+" must be a string")
}

func (a *audit) shortText(field string, most int) bool {
	return a.check[field] == nil || a.text(a.check, field) && a.expect(len(a.check.Text(field)) <= most, "too_long", field+" is too long")
}

func (a *audit) identifier(o Object, key string) bool {
	return a.text(o, key) && a.expect(identifierPattern.MatchString(o.Text(key)), "invalid_identifier", key+" is not an identifier")
}

func (a *audit) uniqueName(o Object, key string, seen map[string]bool, code string) {
	if name := o.Text(key); a.identifier(o, key) {
		a.expect(!seen[name], code, name+" is used twice")
		seen[name] = true
	}
}

func isBlank(value any) bool {
	text, isText := value.(string)
	return value == nil || isText && strings.TrimSpace(text) == ""
}

func asNumber(value any) (float64, bool) {
	literal, _ := value.(json.Number)
	number, err := literal.Float64()
	return number, err == nil
}

func isInteger(value any) bool {
	literal, isNumber := value.(json.Number)
	return isNumber && !strings.ContainsAny(string(literal), ".eE")
}
