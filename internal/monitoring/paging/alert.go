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
}

// Varying is a member of a forecast alert that the record or the server decides.
type Varying struct{ MayBeAbsent bool }

// The keys that the server adds to the metadata of an alert from a stateful rule.
const (
	incidentPrefix = "incident_"
	groupKeyKey    = "incident_group_key"
	groupValuesKey = "incident_group_values"
)

// incidentCounters change while an alert is open.
var incidentCounters = []string{
	"incident_occurrence_count", "incident_window_count", "incident_first_seen_at", "incident_last_seen_at", "incident_diagnostics",
}

// Severity is the alert's severity.
func (a Alert) Severity() string { return monitoring.TextAt(a.Fields, "severity") }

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
