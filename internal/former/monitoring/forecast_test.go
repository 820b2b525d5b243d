package monitoring_test

import (
	"fmt"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
)

func severitiesOf(alerts []monitoring.Alert) (severities string) {
	for _, alert := range alerts {
		severities += fmt.Sprint(" ", alert["severity"])
	}
	return severities
}

func TestTheSeveritiesThatARuleCanRaise(t *testing.T) {
	for _, c := range []struct{ signal, match, alert, want string }{
		{"event", `{"subject_prefix":"db."}`, `{}`, " warning"},
		{"event", `{"subject_prefix":"db."}`, `{"severity_from":"source"}`, " warning info critical emergency"},
		{"event", `{"severity_number_min":5}`, `{"severity_from":"source"}`, " critical emergency"},
		{"event", `{"severity_text":["fatal"]}`, `{"severity_from":"source"}`, " emergency"},
		{"event", `{"severity_number_min":5}`, `{"severity_from":"source","severity":"info"}`, " info"},
		{"metric", `{"metric_name":"cpu"}`, `{"severity_from":"source"}`, " warning"},
	} {
		if got := severitiesOf(monitoring.Rule{Signal: c.signal, Match: decoded(t, c.match), Alert: decoded(t, c.alert)}.Forecasts()); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestTheSeveritiesThatAnEventRuleCanRaise(t *testing.T) {
	for _, c := range []struct{ match, event, want string }{
		{`{}`, `{"alert":false}`, ""},
		{`{}`, `{"alert":{"enabled":false}}`, ""},
		{`{}`, `{"alert":true}`, " warning info critical emergency"},
		{`{"severity_number_min":17}`, `{"alert":true}`, " critical emergency"},
		{`{"severity_text":["WARN","error"]}`, `{"alert":{}}`, " warning critical"},
		{`{"severity_text":"info"}`, `{"alert":true,"severity":"fatal"}`, " emergency"},
		{`{}`, `{"alert":{"severity":"critical"},"severity_id":1}`, " critical"},
	} {
		if got := severitiesOf(monitoring.EventRuleForecasts(decoded(t, c.match), decoded(t, c.event))); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAForecastKnowsOnlyWhatIsFixed(t *testing.T) {
	rule := monitoring.Rule{Signal: "event", Match: decoded(t, `{"service_name":"snmp"}`), GroupBy: []string{"service_name", "host"}}
	ofCheck := func(target string) monitoring.Alert {
		return monitoring.Rule{GroupBy: []string{"check_slug", "target_key"}}.ForecastOf(monitoring.StatusChange{Slug: "shop", TargetKey: target, To: monitoring.Down})
	}
	promoted := monitoring.EventRuleForecasts(nil, decoded(t, `{"log_name":"oom","alert":{"metadata":{"team":"db"}}}`))[0]
	const group = "alert.metadata.incident_group_values."
	for _, c := range []struct {
		alert        monitoring.Alert
		field, value string
		want         monitoring.Truth
	}{
		{rule.Forecasts()[0], group + "service_name", "snmp", monitoring.Yes},
		{rule.Forecasts()[0], group + "host", "db-1", monitoring.Maybe},
		{rule.Forecasts()[0], group + "other", "x", monitoring.No},
		{rule.Forecasts()[0], "alert.title", "x", monitoring.Maybe},
		{ofCheck(monitoring.Singleton), group + "check_slug", "shop", monitoring.Yes},
		{ofCheck(monitoring.Singleton), "alert.device_uid", "sw-1", monitoring.No},
		{ofCheck("device:any"), "alert.device_uid", "sw-1", monitoring.Maybe},
		{ofCheck("service:a"), group + "target_key", "service:b", monitoring.Maybe},
		{promoted, "alert.metadata.team", "db", monitoring.Yes},
		{promoted, "alert.metadata.log_name", "oom", monitoring.Yes},
		{promoted, "alert.metadata.incident_rule_name", "", monitoring.No},
	} {
		if got := monitoring.Matches(monitoring.Expression{c.field: c.value}, c.alert); got != c.want {
			t.Errorf("%s = %q: got %d, want %d", c.field, c.value, got, c.want)
		}
	}
}
