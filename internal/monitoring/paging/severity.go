package paging

import (
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// The severity_id of an event.
const (
	severityUnknown = iota
	severityInformational
	severityLow
	severityMedium
	severityHigh
	severityCritical
	severityFatal
)

// logSeverityMax is the highest of OpenTelemetry's severity numbers, which logs have.
const logSeverityMax = 24

// The server converts between these scales by separate tables, which do not all agree.
var (
	severityNames = map[int]string{
		severityUnknown: "Unknown", severityInformational: "Informational", severityLow: "Low", severityMedium: "Medium",
		severityHigh: "High", severityCritical: "Critical", severityFatal: "Fatal",
	}
	alertSeverityByID = map[int]string{
		severityInformational: "info", severityLow: "info", severityMedium: "warning",
		severityHigh: "critical", severityCritical: "critical", severityFatal: "emergency",
	}
	// severityIDByRuleName reads the alert.severity of a rule.
	severityIDByRuleName = map[string]int{
		"emergency": severityFatal, "fatal": severityFatal, "critical": severityCritical, "high": severityHigh, "error": severityHigh,
		"notice": severityLow, "low": severityLow, "info": severityInformational, "informational": severityInformational,
	}
	// severityIDByLogName reads the severity of a log that an event rule promotes.
	severityIDByLogName = map[string]int{
		"fatal": severityFatal, "critical": severityCritical, "high": severityHigh, "error": severityHigh,
		"warn": severityMedium, "warning": severityMedium, "debug": severityLow, "trace": severityLow, "info": severityInformational,
	}
)

func severityOfStatus(status monitoring.Status) int {
	switch status {
	case monitoring.Down:
		return severityHigh
	case monitoring.Degraded:
		return severityMedium
	}
	return severityInformational
}

// severityOfLogNumber reads OpenTelemetry's numbers, which come four to a level: trace, debug, info, warn, error and fatal.
func severityOfLogNumber(number int) int {
	byLevel := []int{severityUnknown, severityLow, severityLow, severityInformational, severityMedium, severityHigh, severityFatal}
	return byLevel[(number+3)/4]
}

func (r *Rule) takesSourceSeverity() bool {
	from := monitoring.TextAt(r.Alert, "severity_from")
	return from == "source" || from == "source_event"
}

// severity gives the severity of the alert, and that of the event which the rule writes when it fires.
func (r *Rule) severity(e Event) (ofAlert string, eventID int) {
	name := strings.ToLower(monitoring.TextAt(r.Alert, "severity"))
	switch {
	case r.takesSourceSeverity():
		eventID = e.SeverityID
	case name != "":
		eventID = severityIDByRuleName[name]
	default:
		number, _ := r.Alert["severity_id"].(float64)
		eventID = int(number)
	}
	if eventID < severityInformational || eventID > severityFatal {
		eventID = severityMedium
	}

	switch name {
	case "":
		return alertSeverityByID[eventID], eventID
	case "emergency", "critical", "info":
		return name, eventID
	case "high":
		return "critical", eventID
	}
	return "warning", eventID
}
