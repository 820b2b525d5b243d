package paging

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// The signals of an alert rule, which are also the source types of an event rule.
const (
	EventSignal  = "event"
	MetricSignal = "metric"
	LogSignal    = "log"
)

// Rule is a stateful alert rule. What is null or unknown is left at zero, and Places says which.
type Rule struct {
	ID, Name, Description, Signal string
	Enabled                       bool
	// Managed marks a rule that is the server's own, and that nobody can mend.
	Managed bool
	// IsServersOwn marks a rule that came with the server or with a pack. Older servers do not call those managed.
	IsServersOwn bool
	// The server stores any key and any value in these, and reads only some.
	Match, Alert, Event monitoring.Object
	GroupBy             []string

	Priority, Threshold, WindowSeconds, BucketSeconds, CooldownSeconds, RenotifySeconds int64

	Places RulePlaces
	// Unknown is what a plan leaves open of the alert that a check's rule raises.
	Unknown UnknownAlert
}

// UnknownAlert names the parts of an alert that are known only after apply.
type UnknownAlert struct {
	Severity, AllLabels bool
	Labels              []string
}

// Subject names the rule.
func (r *Rule) Subject() Subject { return Subject{Kind: RuleKind, Key: r.Name} }

// HasRecovery reports a rule with a recovery that some event could satisfy.
func (r *Rule) HasRecovery() bool {
	return r.Signal == EventSignal && !isAlways(r.Match) && len(monitoring.ObjectAt(r.Match, RecoveryKey)) > 0
}

// RulePlaces says where a rule's arguments are written, and whether they are known.
type RulePlaces struct {
	Signal, Match, Alert, Event, GroupBy, Threshold, Cooldown monitoring.Place
}

// Opens reports whether the event counts towards the rule's threshold.
func (r *Rule) Opens(e Event) bool {
	return (isAlways(r.Match) || e.matches(r.Match)) && r.hears(e)
}

// Resolves reports whether the event resolves the open alert of its group.
func (r *Rule) Resolves(e Event) bool {
	return r.hears(e) && !r.Opens(e) && e.matches(monitoring.ObjectAt(r.Match, RecoveryKey))
}

// hears is false for an event that lacks a key of group_by. A key that is listed twice drops every event too.
func (r *Rule) hears(e Event) bool {
	if !r.Enabled || r.Signal != EventSignal {
		return false
	}
	for i, key := range r.GroupBy {
		if _, found := e.field(key); !found || slices.Contains(r.GroupBy[:i], key) {
			return false
		}
	}
	return true
}

// Group returns the key of the event's group, and the values that the event has for GroupBy.
func (r *Rule) Group(e Event) (key string, values monitoring.Object) {
	var pairs []string
	values = monitoring.Object{}
	for _, name := range r.GroupBy {
		if text, found := e.field(name); found {
			values[name] = text
			pairs = append(pairs, name+"="+text)
		}
	}
	return cmp.Or(strings.Join(pairs, "|"), "global"), values
}

// Raises returns the alert that the event opens, without the IDs, times and counters that only a server can give.
// Where the rule has no title or message, the words are not the server's.
func (r *Rule) Raises(e Event) Alert {
	severity, severityID := r.severity(e)
	labels := monitoring.ObjectAt(r.Alert, "metadata")
	metadata := monitoring.Object{
		"log_name":     cmp.Or(monitoring.TextAt(r.Event, "log_name"), "alert.rule.threshold"),
		"log_provider": coreProvider,
		"severity":     severityNames[severityID],
	}
	maps.Copy(metadata, labels)
	metadata[ruleIDKey] = r.ID
	metadata[ruleNameKey] = r.Name
	metadata[groupKeyKey], metadata[groupValuesKey] = r.Group(e)

	return Alert{Labels: labels, Fields: monitoring.Object{
		"title":            cmp.Or(monitoring.TextAt(r.Alert, "title"), r.Name),
		"description":      cmp.Or(monitoring.TextAt(r.Alert, "description"), e.fill(monitoring.TextAt(r.Event, "message"))),
		"severity":         severity,
		"status":           "pending",
		"escalation_level": 0.0,
		"source_type":      "event",
		"tags":             []monitoring.JSON{},
		"metadata":         metadata,
		"device_uid":       e.Attributes[deviceAttribute],
	}}
}

// DisablesAlert reports a rule with alert.enabled = false, which fires and raises nothing.
func (r *Rule) DisablesAlert() bool { return r.Alert["enabled"] == false }

// Slugs returns the checks that a rule is narrowed to, in lower case; none for a rule that is not.
func (r *Rule) Slugs() []string {
	wanted := monitoring.ObjectAt(r.Match, AttributesKey)[slugAttribute]
	if wanted == nil || isAlways(r.Match) {
		return nil
	}
	var slugs []string
	for _, slug := range monitoring.Alternatives(wanted) {
		slugs = append(slugs, strings.ToLower(monitoring.AsText(slug)))
	}
	slices.Sort(slugs)
	return slices.Compact(slugs)
}

// IsAboutChecks reports a rule that singles out the events of checks, by their log_name or by naming a check.
func (r *Rule) IsAboutChecks() bool {
	prefix := monitoring.TextAt(r.Match, SubjectPrefixKey)
	if !strings.HasPrefix(StateChange, prefix) {
		return false
	}
	attributes := monitoring.ObjectAt(r.Match, AttributesKey)
	return strings.HasPrefix(prefix, "declarative_check") || attributes[slugAttribute] != nil || attributes[checkIDAttribute] != nil
}

// OpensOn reports whether the rule's match takes a change to a status, of a check and a target that it asks for.
// What only a real change has is left out of the event: the earlier status, the verdict, the summary and the message.
func (r *Rule) OpensOn(status monitoring.Status) bool {
	event := StatusChange{To: status}.Event()
	event.Message = ""
	wanted := monitoring.ObjectAt(r.Match, AttributesKey)
	for _, key := range []string{
		checkIDAttribute, slugAttribute, nameAttribute, targetAttribute, deviceAttribute, serviceAttribute, fromVerdictAttribute,
	} {
		if choices := monitoring.TextsIn(wanted[key]); len(choices) > 0 {
			event.Attributes[key] = choices[0]
		}
	}
	ungrouped := Rule{Enabled: true, Signal: EventSignal, Match: r.Match}
	return ungrouped.Opens(event)
}

// MetricAgents returns the agent IDs that the match of a rule on metrics names.
func (r *Rule) MetricAgents() []string {
	return slices.Concat(
		monitoring.TextsIn(r.Match["agent_id"]),
		monitoring.TextsIn(monitoring.ObjectAt(r.Match, AttributesKey)["agent_id"]),
		monitoring.TextsIn(monitoring.ObjectAt(r.Match, ResourceAttributesKey)["serviceradar.agent_id"]),
	)
}
