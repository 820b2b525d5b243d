package monitoring

import (
	"maps"
	"slices"
	"strings"
)

// Varying is a member of a forecast alert that the record or the server decides.
type Varying struct{ MayBeAbsent bool }

// labelsKey is no field that a route can match.
const labelsKey = "labels"

// incidentCounters change while an alert is open.
var incidentCounters = []string{"incident_occurrence_count", "incident_window_count", "incident_first_seen_at", "incident_last_seen_at", "incident_diagnostics"}

// forecast is Raises for every event that has e's severity, and e's values for the keys of group_by that fixed names.
func (r Rule) forecast(e Event, fixed func(key string) bool) Alert {
	alert := r.Raises(e)
	alert["event_id"], alert["source_id"], alert[labelsKey] = Varying{}, Varying{}, r.Alert["metadata"]
	for _, key := range []string{"title", "description"} {
		if text, _ := r.Alert[key].(string); text == "" {
			alert[key] = Varying{}
		}
	}
	if !fixed("device_uid") {
		alert["device_uid"] = Varying{MayBeAbsent: true}
	}
	metadata, _ := alert["metadata"].(map[string]Value)
	for _, key := range append([]string{"event_id", "event_time"}, incidentCounters...) {
		if _, isLabel := metadata[key]; !isLabel || strings.HasPrefix(key, "incident_") {
			metadata[key] = Varying{}
		}
	}
	group, _ := metadata["incident_group_values"].(map[string]Value)
	for _, key := range r.GroupBy {
		if !fixed(key) {
			group[key], metadata["incident_group_key"] = Varying{}, Varying{}
		}
	}
	return alert
}

// ForecastOf returns the alert that the rule raises when any target of a check gets the change's status.
func (r Rule) ForecastOf(change StatusChange) Alert {
	varying := []string{"from_status", "from_verdict", "to_verdict", "summary", "body"}
	if change.TargetKey != Singleton {
		varying = append(varying, "target_key", "service_target_id")
	}
	return r.forecast(change.Event(), func(key string) bool {
		return !slices.Contains(varying, key) && (!strings.Contains(key, "device") || !strings.HasPrefix(change.TargetKey, "device:"))
	})
}

// Forecasts returns an alert for each severity that the rule can raise, knowing of its records only what its match demands.
func (r Rule) Forecasts() []Alert {
	var ids []int
	if r.Signal == "event" && r.takesSourceSeverity() {
		ids = r.admittedSeverities(len(severityNames))
	}
	return r.forecasts(ids)
}

// admittedSeverities lists the numbers below end that pass the match's tests of severity.
func (r Rule) admittedSeverities(end int) (numbers []int) {
	tests := map[string]Value{"severity_text": nil} // an empty match would admit none
	for key, wanted := range r.Match {
		if strings.HasPrefix(key, "severity_") && r.Match["always"] != true {
			tests[key] = wanted
		}
	}
	for number := range end {
		if (Event{SeverityID: number}).matches(tests) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func (r Rule) forecasts(severityIDs []int) (alerts []Alert) {
	demanded := map[string]Value{}
	if r.Match["always"] != true {
		attributes, _ := r.Match["attribute_equals"].(map[string]Value)
		maps.Copy(demanded, r.Match)
		maps.Copy(demanded, attributes)
		maps.DeleteFunc(demanded, func(key string, wanted Value) bool { _, isText := wanted.(string); return !isText })
	}
	if len(severityIDs) == 0 {
		severityIDs = []int{0}
	}
	for _, id := range severityIDs {
		alert := r.forecast(Event{SeverityID: id, Attributes: demanded}, func(key string) bool { return demanded[key] != nil })
		metadata, _ := alert["metadata"].(map[string]Value)
		if i := slices.IndexFunc(alerts, func(other Alert) bool { return other["severity"] == alert["severity"] }); i < 0 {
			alerts = append(alerts, alert)
		} else if kept, _ := alerts[i]["metadata"].(map[string]Value); text(kept["severity"]) != text(metadata["severity"]) {
			kept["severity"] = Varying{}
		}
	}
	return alerts
}

// EventRuleForecasts is Forecasts for an event rule that asks for an alert; none for one that does not.
func EventRuleForecasts(match, event map[string]Value) []Alert {
	asked, isObject := event["alert"].(map[string]Value)
	if event["alert"] != true && (!isObject || asked["enabled"] == false) {
		return nil
	}
	rule := Rule{Event: event, Alert: map[string]Value{}}
	maps.Copy(rule.Alert, asked)
	rule.Alert["severity_from"] = "source"
	alerts := rule.forecasts(promotedSeverities(match, event))
	for _, alert := range alerts {
		metadata, _ := alert["metadata"].(map[string]Value)
		maps.DeleteFunc(metadata, func(key string, _ Value) bool { return strings.HasPrefix(key, "incident_") })
		for _, key := range []string{"log_name", "log_provider"} {
			if metadata[key] = event[key]; event[key] == nil {
				metadata[key] = Varying{}
			}
		}
		maps.Copy(metadata, Labels(alert))
	}
	return alerts
}

// promotedSeverities lists the severity_id of each event that an event rule can make of a log.
func promotedSeverities(match, event map[string]Value) (ids []int) {
	byName := map[string]int{"fatal": 6, "critical": 5, "high": 4, "error": 4, "warn": 3, "warning": 3, "debug": 2, "trace": 2, "info": 1}
	if id, isNumber := event["severity_id"].(float64); isNumber {
		return []int{int(id)}
	}
	for _, names := range []Value{event["severity"], match["severity_text"]} {
		if names != nil {
			for _, name := range alternatives(names) {
				ids = append(ids, byName[strings.ToLower(text(name))])
			}
			return ids
		}
	}
	for _, number := range (Rule{Match: match}).admittedSeverities(25) { // OpenTelemetry's, four to a level
		ids = append(ids, []int{0, 2, 2, 1, 3, 4, 6}[(number+3)/4])
	}
	return ids
}

// Labels returns the metadata that a forecast alert has from its rule.
func Labels(forecast Alert) map[string]Value {
	labels, _ := forecast[labelsKey].(map[string]Value)
	return labels
}
