package monitoring

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// CheckRulePrefix starts the name of each rule that is kept for a check. The slug follows.
const CheckRulePrefix = "declarative_check:"

// CheckOfRule returns the slug of the check that a rule is named after.
func CheckOfRule(name string) (slug string, isNamed bool) {
	rest, isNamed := strings.CutPrefix(name, CheckRulePrefix)
	slug, _, _ = strings.Cut(rest, ":")
	return slug, isNamed
}

// Rule is a stateful alert rule. Its objects are decoded JSON, with numbers as float64.
type Rule struct {
	ID, Name, Signal    string
	Enabled, Managed    bool // a managed rule is the server's own, and nobody can mend it
	Match, Alert, Event map[string]Value
	GroupBy             []string

	Threshold, WindowSeconds, CooldownSeconds, RenotifySeconds int64
}

// Alert is an alert as a notification route sees it.
type Alert = map[string]Value

// Opens reports whether the event counts towards the rule's threshold.
func (r Rule) Opens(e Event) bool {
	return r.hears(e) && (r.Match["always"] == true || e.matches(r.Match))
}

// Resolves reports whether the event resolves the open alert of its group.
func (r Rule) Resolves(e Event) bool {
	recovery, _ := r.Match["recovery"].(map[string]Value)
	return r.hears(e) && !r.Opens(e) && e.matches(recovery)
}

func (r Rule) hears(e Event) bool {
	_, values := r.Group(e)
	return r.Enabled && r.Signal == "event" && len(values) == len(r.GroupBy) // a key listed twice drops every event too
}

// Group returns the key of the event's group, and the values that the event has for GroupBy.
func (r Rule) Group(e Event) (key string, values map[string]Value) {
	var pairs []string
	values = map[string]Value{}
	for _, name := range r.GroupBy {
		if text, found := e.field(name); found {
			values[name], pairs = text, append(pairs, name+"="+text)
		}
	}
	return cmp.Or(strings.Join(pairs, "|"), "global"), values
}

// Raises returns the alert that the event opens, without the IDs, times and counters that only a server can give.
// Where the rule has no title or message, the words are not the server's.
func (r Rule) Raises(e Event) Alert {
	setting := func(object map[string]Value, key, fallback string) string {
		text, _ := object[key].(string)
		return cmp.Or(text, fallback)
	}
	message := e.fill(setting(r.Event, "message", ""))
	severity, id := r.severity(e)
	metadata := map[string]Value{"log_name": setting(r.Event, "log_name", "alert.rule.threshold"), "log_provider": coreProvider, "severity": severityNames[id]}
	labels, _ := r.Alert["metadata"].(map[string]Value)
	maps.Copy(metadata, labels)
	metadata["incident_rule_id"], metadata["incident_rule_name"] = r.ID, r.Name
	metadata["incident_group_key"], metadata["incident_group_values"] = r.Group(e)
	return Alert{
		"title": setting(r.Alert, "title", r.Name), "description": setting(r.Alert, "description", message), "severity": severity,
		"status": "pending", "escalation_level": 0.0, "source_type": "event", "tags": []Value{}, "metadata": metadata,
		"device_uid": e.Attributes["device_uid"],
	}
}

func (r Rule) takesSourceSeverity() bool {
	return r.Alert["severity_from"] == "source" || r.Alert["severity_from"] == "source_event"
}

// severity gives the alert's severity and that of the rule's own event, which the server takes from separate tables.
func (r Rule) severity(e Event) (name string, id int) {
	name, _ = r.Alert["severity"].(string)
	name = strings.ToLower(name)
	number, _ := r.Alert["severity_id"].(float64)
	if id = int(number); name != "" {
		id = map[string]int{"emergency": 6, "fatal": 6, "critical": 5, "high": 4, "error": 4, "notice": 2, "low": 2, "info": 1, "informational": 1}[name]
	}
	if r.takesSourceSeverity() {
		id = e.SeverityID
	}
	if id < 1 || id > 6 {
		id = 3
	}
	if name == "" {
		return []string{1: "info", "info", "warning", "critical", "critical", "emergency"}[id], id
	}
	return cmp.Or(map[string]string{"emergency": name, "critical": name, "high": "critical", "info": name}[name], "warning"), id
}

// matches skips a key that is null or that the server does not know, so only a match with no key at all is empty.
func (e Event) matches(match map[string]Value) bool {
	for key, wanted := range match {
		text, isText := wanted.(string)
		bound, isNumber := wanted.(float64)
		holds, isKnown := map[string]bool{
			"subject_prefix":            isText && strings.HasPrefix(e.LogName, text),
			"body_contains":             isText && strings.Contains(strings.ToLower(e.Message), strings.ToLower(text)),
			"service_name":              isAmong(e.Provider, wanted),
			"severity_text":             isAmong(severityNames[e.SeverityID], wanted),
			"severity_number_min":       !isNumber || float64(e.SeverityID) >= bound,
			"severity_number_max":       !isNumber || float64(e.SeverityID) <= bound,
			"attribute_equals":          hasAll(e.Attributes, wanted),
			"resource_attribute_equals": hasAll(nil, wanted),
		}[key]
		if isKnown && wanted != nil && !holds {
			return false
		}
	}
	return len(match) > 0
}

func hasAll(attributes map[string]Value, wanted Value) bool {
	object, isObject := wanted.(map[string]Value)
	for key, value := range object {
		if !isAmong(attributes[key], value) {
			return false
		}
	}
	return isObject
}

// isAmong ignores the case of strings, converts no type, and takes an array as "any of".
func isAmong(actual, wanted Value) bool {
	if choices, isArray := wanted.([]Value); isArray {
		return slices.ContainsFunc(choices, func(choice Value) bool { return isAmong(actual, choice) })
	}
	return strings.EqualFold(fmt.Sprintf("%#v", actual), fmt.Sprintf("%#v", wanted))
}
