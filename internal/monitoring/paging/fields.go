package paging

import "slices"

const (
	// MetadataPrefix starts the field of each of an alert's labels.
	MetadataPrefix = "alert.metadata."
	// SeverityField is the field of an alert's severity.
	SeverityField = "alert.severity"

	// These two change while an alert is open.
	statusField = "alert.status"
	levelField  = "alert.escalation_level"
)

// Field is a field of an alert that a route can match, other than its metadata.
type Field struct {
	Name string
	// Words lists the values that the field can have, where it has few.
	Words []string
	// IsUnset says that the field is null or empty in every alert that a rule raises.
	IsUnset bool
}

var fields = []Field{
	{Name: "alert.title"},
	{Name: "alert.description"},
	{Name: SeverityField, Words: []string{"info", "warning", "critical", "emergency"}},
	{Name: statusField, Words: []string{"pending", "acknowledged", "resolved", "escalated", "suppressed"}},
	{Name: "alert.source_type", Words: []string{"service_check", "device", "gateway", "agent", "event", "system", "external"}},
	{Name: "alert.source_id"},
	{Name: "alert.event_id"},
	{Name: "alert.device_uid"},
	{Name: levelField},
	{Name: "alert.tags", IsUnset: true},
	{Name: "alert.agent_uid", IsUnset: true},
	{Name: "alert.service_check_id", IsUnset: true},
	{Name: "alert.metric_name", IsUnset: true},
	{Name: "alert.metric_value", IsUnset: true},
	{Name: "alert.threshold_value", IsUnset: true},
	{Name: "alert.comparison", IsUnset: true},
}

// FieldNamed describes a field. It returns the zero Field for a label, and for a name that no route can match.
func FieldNamed(name string) Field {
	if i := slices.IndexFunc(fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return fields[i]
	}
	return Field{}
}

func fieldNames() []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	return names
}
