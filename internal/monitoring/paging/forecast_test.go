package paging_test

import (
	"fmt"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

func severitiesOf(alerts []paging.Alert) (severities string) {
	for _, alert := range alerts {
		severities += fmt.Sprint(" ", alert.Severity())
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
		rule := paging.Rule{Enabled: true, Signal: c.signal, Match: decoded(t, c.match), Alert: decoded(t, c.alert)}
		if got := severitiesOf(rule.ForecastsIfEnabled()); got != c.want {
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
		rule := paging.EventRule{Enabled: true, Match: decoded(t, c.match), Event: decoded(t, c.event)}
		if got := severitiesOf(rule.Forecasts()); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAForecastKnowsOnlyWhatIsFixed(t *testing.T) {
	rule := paging.Rule{Enabled: true, Signal: "event", Match: decoded(t, `{"service_name":"snmp"}`), GroupBy: []string{"service_name", "host"}}
	ofCheck := func(target string) paging.Alert {
		byTarget := paging.Rule{GroupBy: []string{"check_slug", "target_key"}}
		return byTarget.ForecastOf(paging.StatusChange{Slug: "shop", TargetKey: target, To: monitoring.Down})
	}
	eventRule := paging.EventRule{Enabled: true, Event: decoded(t, `{"log_name":"oom","alert":{"metadata":{"team":"db"}}}`)}
	promoted := eventRule.Forecasts()[0]
	const group = "alert.metadata.incident_group_values."
	for _, c := range []struct {
		alert        paging.Alert
		field, value string
		want         paging.Truth
	}{
		{rule.ForecastsIfEnabled()[0], group + "service_name", "snmp", paging.Yes},
		{rule.ForecastsIfEnabled()[0], group + "host", "db-1", paging.Maybe},
		{rule.ForecastsIfEnabled()[0], group + "other", "x", paging.No},
		{rule.ForecastsIfEnabled()[0], "alert.title", "x", paging.Maybe},
		{ofCheck(graph.Singleton), group + "check_slug", "shop", paging.Yes},
		{ofCheck(graph.Singleton), "alert.device_uid", "sw-1", paging.No},
		{ofCheck("device:any"), "alert.device_uid", "sw-1", paging.Maybe},
		{ofCheck("service:a"), group + "target_key", "service:b", paging.Maybe},
		{promoted, "alert.metadata.team", "db", paging.Yes},
		{promoted, "alert.metadata.log_name", "oom", paging.Yes},
		{promoted, "alert.metadata.incident_rule_name", "", paging.No},
	} {
		if got := paging.ParseExpression(monitoring.Object{c.field: c.value}).Matches(c.alert); got != c.want {
			t.Errorf("%s = %q: got %d, want %d", c.field, c.value, got, c.want)
		}
	}
}
