package paging

import (
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

// ForecastOf returns the alert that the rule raises when any target of a check gets the change's status.
func (r *Rule) ForecastOf(change StatusChange) Alert {
	return r.forecast(change.Event(), change.isFixed)
}

// isFixed reports a key of group_by whose value is the same whenever any target of the check gets the status.
func (c StatusChange) isFixed(key string) bool {
	switch key {
	case fromStatusAttribute, fromVerdictAttribute, toVerdictAttribute, summaryAttribute, "body":
		return false
	case targetAttribute, serviceAttribute:
		return c.TargetKey == graph.Singleton
	}
	if strings.Contains(key, "device") {
		return !strings.HasPrefix(c.TargetKey, devicePrefix)
	}
	return true
}

// ForecastsIfEnabled returns an alert for each severity that the rule can raise, knowing of its records only what its match demands.
func (r *Rule) ForecastsIfEnabled() []Alert {
	if r.DisablesAlert() {
		return nil
	}
	var severityIDs []int
	if r.Signal == EventSignal && r.takesSourceSeverity() {
		severityIDs = admittedSeverities(r.Match, severityFatal)
	}
	return r.forecastEach(severityIDs)
}

// forecastEach forecasts the alerts for events of the given severities. Those of one alert severity become one.
func (r *Rule) forecastEach(severityIDs []int) []Alert {
	if len(severityIDs) == 0 {
		severityIDs = []int{severityUnknown}
	}
	demanded := demandedTexts(r.Match)
	isDemanded := func(key string) bool { return demanded[key] != nil }

	var alerts []Alert
	for _, id := range severityIDs {
		alert := r.forecast(Event{SeverityID: id, Attributes: demanded}, isDemanded)
		i := slices.IndexFunc(alerts, func(other Alert) bool { return other.Severity() == alert.Severity() })
		if i < 0 {
			alerts = append(alerts, alert)
			continue
		}
		merged := alerts[i].metadata()
		if merged != nil && monitoring.AsText(merged["severity"]) != monitoring.AsText(alert.metadata()["severity"]) {
			merged["severity"] = Varying{}
		}
	}
	return alerts
}

// forecast is Raises for every event that has e's severity, and e's values for the keys that are fixed.
func (r *Rule) forecast(e Event, isFixed func(key string) bool) Alert {
	alert := r.Raises(e)
	alert.Fields["event_id"] = Varying{}
	alert.Fields["source_id"] = Varying{}
	for _, key := range []string{"title", "description"} {
		if monitoring.TextAt(r.Alert, key) == "" {
			alert.Fields[key] = Varying{}
		}
	}
	if !isFixed(deviceAttribute) {
		alert.Fields["device_uid"] = Varying{MayBeAbsent: true}
	}

	metadata := alert.metadata()
	for _, key := range []string{"event_id", "event_time"} {
		if _, isLabel := alert.Labels[key]; !isLabel {
			metadata[key] = Varying{}
		}
	}
	for _, key := range incidentCounters {
		metadata[key] = Varying{}
	}
	group := monitoring.ObjectAt(metadata, groupValuesKey)
	for _, key := range r.GroupBy {
		if !isFixed(key) {
			group[key] = Varying{}
			metadata[groupKeyKey] = Varying{}
		}
	}
	r.markUnknown(alert)
	return alert
}

// markUnknown leaves open what a plan does not know of the rule's alert.
func (r *Rule) markUnknown(alert Alert) {
	unknown := Varying{IsUnknown: true}
	for _, key := range r.Unknown.Labels {
		alert.metadata()[key] = unknown
	}
	if r.Unknown.Severity || r.Places.Alert.IsUnknown() {
		alert.Fields["severity"] = unknown
	}
	if r.Unknown.AllLabels || r.Places.Alert.IsUnknown() {
		alert.Fields["metadata"] = unknown
	}
}
