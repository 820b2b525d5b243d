package paging

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// Alert is an alert as a notification route sees it.
type Alert struct {
	// Fields holds what a route can match, without the leading "alert.". In a forecast, any member may be Varying.
	Fields monitoring.Object
	// Labels are the metadata that the alert has from its rule.
	Labels monitoring.Object

	isAging bool // its status and its escalation level may be any
}

// Varying is a member of a forecast alert that the record or the server decides.
type Varying struct {
	MayBeAbsent bool
	// IsUnknown says that it is a value of the plan, which the apply decides.
	IsUnknown bool
}

// The keys that the server adds to the metadata of an alert from a stateful rule.
const (
	incidentPrefix = "incident_"
	ruleIDKey      = "incident_rule_id"
	ruleNameKey    = "incident_rule_name"
	groupKeyKey    = "incident_group_key"
	groupValuesKey = "incident_group_values"
)

// incidentCounters change while an alert is open.
var incidentCounters = []string{
	"incident_occurrence_count", "incident_window_count", "incident_first_seen_at", "incident_last_seen_at", "incident_diagnostics",
}

// Severity is the alert's severity; "" while that is not known.
func (a Alert) Severity() string { return monitoring.TextAt(a.Fields, "severity") }

// The server escalates a grave alert that is still pending after half an hour, and sends a step up to a minute late.
const (
	escalatesAfterSeconds = 1800
	sweepSeconds          = 60
)

// whenDue returns the alert in each status, other than pending, in which a step is meant to be sent.
func (a Alert) whenDue(step Step) []Alert {
	var later []Alert
	isGrave := a.Severity() == "critical" || a.Severity() == "emergency"
	if isGrave && step.DelaySeconds+sweepSeconds > escalatesAfterSeconds {
		later = append(later, a.with(monitoring.Object{"status": "escalated", "escalation_level": 1.0}))
	}
	if step.Condition == "always" && step.DelaySeconds > 0 {
		later = append(later, a.with(monitoring.Object{"status": "acknowledged"}))
	}
	return later
}

func (a Alert) with(fields monitoring.Object) Alert {
	a.Fields = maps.Clone(a.Fields)
	maps.Copy(a.Fields, fields)
	return a
}

// LabelKeys returns the keys of the labels, sorted. Messages name these, since a value may be sensitive.
func (a Alert) LabelKeys() []string { return slices.Sorted(maps.Keys(a.Labels)) }

func (a Alert) metadata() monitoring.Object { return monitoring.ObjectAt(a.Fields, "metadata") }

var labelKeySyntax = regexp.MustCompile(`^[A-Za-z0-9_-]{1,185}$`)

// IsLabelKey reports a key of an alert's metadata that a route can match.
func IsLabelKey(key string) bool { return labelKeySyntax.MatchString(key) }

// IsReservedLabelKey reports a key that the server overwrites, or that chooses its message.
func IsReservedLabelKey(key string) bool {
	return strings.HasPrefix(key, incidentPrefix) || key == "alert_class"
}
