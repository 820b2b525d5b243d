package graph

import (
	"cmp"
	"slices"
	"strings"
)

const probeFailed = "probe_failed"

// FieldType says what a field of a signal holds.
type FieldType int

// The types. A path can lead into a Nested field.
const (
	Scalar FieldType = iota
	Boolean
	Nested
)

// SignalField is a field of the signal that a node yields.
type SignalField struct {
	Name string
	Type FieldType
}

func fieldsOf(t FieldType, names string) []SignalField {
	var fields []SignalField
	for name := range strings.FieldsSeq(names) {
		fields = append(fields, SignalField{name, t})
	}
	return fields
}

var everyProbe = slices.Concat(
	fieldsOf(Scalar, "value latency_ms"), fieldsOf(Boolean, probeFailed), fieldsOf(Scalar, "failure_reason"), fieldsOf(Boolean, "truncated"),
)

var signalFields = map[Kind][]SignalField{
	HTTPRequest: slices.Concat(everyProbe,
		fieldsOf(Scalar, "status_code"), fieldsOf(Boolean, "assertions_passed"), fieldsOf(Scalar, "body"), fieldsOf(Nested, "headers"),
		fieldsOf(Scalar, "timings.total_ms timings.dns_ms timings.tcp_ms timings.tls_ms timings.ttfb_ms timings.transfer_ms timings")),
	HTTPJourney:    slices.Concat(everyProbe, fieldsOf(Scalar, "steps_total steps_completed failed_step"), fieldsOf(Nested, "steps")),
	TCPConnect:     slices.Concat(everyProbe, fieldsOf(Boolean, "connected"), fieldsOf(Scalar, "host port")),
	TLSHandshake:   slices.Concat(everyProbe, fieldsOf(Scalar, "leaf_days_remaining not_after tls_version cipher_suite subject_cn issuer_cn")),
	DNSLookup:      slices.Concat(everyProbe, fieldsOf(Scalar, "query_name record_type rcode"), fieldsOf(Nested, "answers")),
	SRQLQuery:      slices.Concat(fieldsOf(Nested, "value"), fieldsOf(Scalar, "query row_count count"), fieldsOf(Nested, "rows first_row")),
	VantagePoint:   fieldsOf(Scalar, "value stale agent_id reason"),
	DeviceMetadata: fieldsOf(Scalar, "value path stale reason"),
}

// postureFields lists each evaluator's fields, the one that is the node's value first.
var postureFields = map[string]string{
	"storage.entitlement_utilization": "utilization_percent hard_cap_active billable_bytes plan_bytes hard_limit_bytes hosted applied mode",
	"storage.hold_pin_pressure":       "held_share_percent held_bytes budget_bytes active_hold_count projected_cutoff_days retention_starved",
	"storage.archive_credential_and_usage_health": "report_age_hours report_stale credential_failure unhealthy_roles unhealthy_role_count " +
		"archive_required report_expected max_report_age_hours",
	"camera.continuous_recording_silence": "silent_policy_count silent_policy_refs active_continuous_policy_count suspended silence_window_minutes",
}

// SignalFields lists the fields that a node, which may be nil, yields. It is empty where they are not known.
func (n *Node) SignalFields() []SignalField {
	switch {
	case n == nil || n.OutputKey.IsUnknown():
		return nil
	case n.Kind == ExtractField:
		return slices.Compact([]SignalField{{cmp.Or(n.OutputKey.Value, "value"), Nested}, {"value", Nested}})
	case n.Kind == PlatformPosture && postureFields[n.Posture] != "":
		return append(fieldsOf(Nested, postureFields[n.Posture]), fieldsOf(Scalar, "value evaluator")...)
	}
	return signalFields[n.Kind]
}

// Covers reports whether a field's name, or a path, reads this field.
func (f SignalField) Covers(path string) bool {
	leadsInside := strings.HasPrefix(path, f.Name+".") || strings.HasPrefix(path, f.Name+"[")
	return path == f.Name || f.Type == Nested && leadsInside
}

// SituationFields lists those of a server signal's fields that a situation can give, the node's value first.
func (n *Node) SituationFields() []string {
	switch n.Kind {
	case SRQLQuery:
		return []string{"count", "row_count"}
	case PlatformPosture:
		return strings.Fields(postureFields[n.Posture])
	case VantagePoint, DeviceMetadata:
		return []string{"value", "stale", "reason"}
	}
	return nil
}
