package paging

import (
	"maps"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// EventRule promotes logs to events, and may raise an alert for each.
type EventRule struct {
	ID, Name, SourceType string
	Enabled              bool
	Priority             int64
	Source, Match, Event monitoring.Object
	// IsServersOwn marks a rule that came with the server or with a pack.
	IsServersOwn bool

	Places EventRulePlaces
}

// EventRulePlaces says where an event rule's arguments are written, and whether they are known.
type EventRulePlaces struct {
	SourceType, Source, Match, Event monitoring.Place
}

// Subject names the rule.
func (r *EventRule) Subject() Subject { return Subject{Kind: EventRuleKind, Key: r.Name} }

// Forecasts returns an alert for each severity that the rule can raise; none if it asks for no alert.
func (r *EventRule) Forecasts() []Alert {
	settings, asksForAlert := r.alertSettings()
	if !r.Enabled || !asksForAlert {
		return nil
	}
	// The alert is that of a stateful rule which takes its severity from the event, less what describes an incident.
	stateful := Rule{Event: r.Event, Alert: monitoring.Object{}}
	maps.Copy(stateful.Alert, settings)
	stateful.Alert["severity_from"] = "source"

	alerts := stateful.forecastEach(r.promotedSeverities())
	for _, alert := range alerts {
		metadata := alert.metadata()
		maps.DeleteFunc(metadata, func(key string, _ monitoring.JSON) bool { return strings.HasPrefix(key, incidentPrefix) })
		for _, key := range []string{"log_name", "log_provider"} {
			metadata[key] = r.Event[key]
			if metadata[key] == nil {
				metadata[key] = Varying{}
			}
		}
		maps.Copy(metadata, alert.Labels)
	}
	return alerts
}

// alertSettings reads event.alert, which is a boolean or an object.
func (r *EventRule) alertSettings() (settings monitoring.Object, asksForAlert bool) {
	if settings, isObject := r.Event["alert"].(monitoring.Object); isObject {
		return settings, settings["enabled"] != false
	}
	return nil, r.Event["alert"] == true
}

// promotedSeverities lists the severity_id of each event that the rule can make of a log.
func (r *EventRule) promotedSeverities() []int {
	if id, isNumber := r.Event["severity_id"].(float64); isNumber {
		return []int{int(id)}
	}
	names := r.Event["severity"]
	if names == nil {
		names = r.Match[SeverityTextKey]
	}
	var ids []int
	if names != nil {
		for _, name := range monitoring.Alternatives(names) {
			ids = append(ids, severityIDByLogName[strings.ToLower(monitoring.AsText(name))])
		}
		return ids
	}
	for _, number := range admittedSeverities(r.Match, logSeverityMax) {
		ids = append(ids, severityOfLogNumber(number))
	}
	return ids
}
