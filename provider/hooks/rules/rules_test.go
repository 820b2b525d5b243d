package rules_test

import (
	"maps"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/rules"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

func texts(values ...string) attr.Value {
	elements := make([]attr.Value, len(values))
	for i, value := range values {
		elements[i] = types.StringValue(value)
	}
	return types.ListValueMust(types.StringType, elements)
}

func TestAlertRuleWarnings(t *testing.T) {
	b := overlaytest.New(t, families.AlertRule)
	for _, each := range [][]string{
		{"event", "match", `{"subject_prefix":"a","attribute_equals":{"check_slug":"s","to_status":["down"]},"recovery":{"subject_prefix":"a","attribute_equals":{"to_status":"healthy"}}}`},
		{"event", "match", `{"severity_text":["HIGH","Critical"],"severity_number_min":0}`},
		{"event", "match", ``},
		{"log", "match", `{"severity_number_min":17}`, "never evaluated|serviceradar_event_rule"},
		{"events", "match", `{"x":1}`, "Unknown signal"},
		{"event", "match", `{}`, "Empty match|no event"},
		{"metric", "match", `{}`, "Empty match|every sample"},
		{"event", "match", `{"body":"x"}`, `Unknown key match.body|matches every event. The nearest key is "body_contains"`},
		{"event", "match", `{"metric_name":"x","service_name":"a"}`, "Unknown key|skips it. The nearest"},
		{"event", "match", `{"service_name":null}`, "Null|every event"},
		{"event", "match", `{"always":false}`, "Nothing narrows|every event"},
		{"event", "match", `{"always":true,"service_name":"a"}`, "overrides|service_name"},
		{"event", "match", `{"attribute_equals":{},"recovery":{"service_name":"a"}}`, "Nothing narrows match in"},
		{"event", "match", `{"body_contains":["a"],"service_name":[]}`, "Wrong type|never", "Wrong type|empty array"},
		{"event", "match", `{"attribute_equals":{"a":[]}}`, "Empty array"},
		{"event", "match", `{"severity_number_min":"4"}`, "Wrong type|every event"},
		{"event", "match", `{"severity_number_min":17}`, "out of range|never matches"},
		{"event", "match", `{"severity_number_min":5,"severity_number_max":2}`, "Crossed"},
		{"event", "match", `{"severity_text":"error"}`, `"error"|Critical`},
		{"event", "match", `{"service_name":"a","recovery":{}}`, "Empty match.recovery"},
		{"event", "match", `{"service_name":"a","recovery":{"always":true}}`, "match.recovery.always|any other event"},
		{"metric", "match", `{"agent_id":"edge-1","attribute_equals":{"tags.site":"a"},"condition":{"comparison":">=","threshold":"90"}}`},
		{"metric", "match", `{"agent_id":["edge-2","egde-1"]}`, `"egde-1"|"edge-1"`},
		{"metric", "match", `{"attribute_equals":{"site":"a"}}`, "Unknown key|never"},
		{"metric", "match", `{"unit":"s","condition":{"treshold":1}}`, `treshold|never fires. The nearest key is "threshold"`},
		{"metric", "match", `{"unit":"s","condition":{"comparison":"="}}`, `"="|never`, "No limit"},
		{"event", "match", `{"severity_text":["error",1]}`, "Wrong type|Its type is string or array of strings, and an array with something other"},
		{"event", "match", `{"severity_text":["error","low","warn"]}`, `"error"|Critical`, `"warn"|Critical`},
		{"event", "match", `{"severity_number_min":-1,"severity_number_max":6}`, "out of range|narrows nothing. Write a number from 0 to 6."},
		{"metric", "match", `{"unit":"s","condition":{"threshold":"high","baseline":" -1.5e2 "}}`, "Wrong type for match.condition.threshold|Its type is number, and a string"},
		{"event", "event", `{"mesage":"a"}`, `event.mesage|"message"`},
		{"event", "alert", `{"enabled":false,"severity":"error","severity_id":9,"summary":"a"}`, `"error"|"warning"`, "out of range", "alert.summary", "is false"},
	} {
		config := overlaytest.Text("match", `{"always":true}`, "signal", each[0], each[1], each[2])
		config["group_by"] = texts()
		overlaytest.Warns(t, rules.Alert{}, b.Creating(config), each[3:]...)
	}

	rule := func(match string, more family.Record) *lifecycle.Change {
		config := overlaytest.Text("signal", "event", "match", match)
		maps.Copy(config, more)
		return b.Creating(config)
	}
	overlaytest.Warns(t, rules.Alert{}, rule(`{"service_name":"async"}`, nil), "Default group_by|group_by = []")
	overlaytest.Warns(t, rules.Alert{}, rule(`{"subject_prefix":"logs.internal.sync"}`, nil))
	overlaytest.Warns(t, rules.Alert{}, rule(`{"always":true}`, family.Record{"group_by": texts("a", "b", "a")}), "Repeated")
	overlaytest.Warns(t, rules.Alert{}, rule("", family.Record{"match": types.StringUnknown(), "group_by": types.ListUnknown(types.StringType)}))
	overlaytest.Warns(t, rules.Alert{}, rule(`{"x":1}`, family.Record{"signal": types.StringUnknown(), "group_by": texts()}))

	unchanged := rule(`{"x":1}`, nil)
	unchanged.Prior = unchanged.Planned
	overlaytest.Warns(t, rules.Alert{}, unchanged)
	unchanged.Changed = []string{"threshold"}
	overlaytest.Warns(t, rules.Alert{}, unchanged, "Unknown key", "Default group_by")
}

func TestEventRuleWarnings(t *testing.T) {
	b := overlaytest.New(t, families.EventRule)
	for _, each := range [][]string{
		{"event", `{"class_uid":"1008","severity":"warn","alert":{"enabled":false}}`},
		{"match", `{"event_type":"a","severity_text":"error","severity_number_max":24}`},
		{"match", `{}`, "Empty match|no log"},
		{"match", `{"recovery":{}}`, "Unknown key|every log"},
		{"event", `{"alert":{"severity_id":4},"severity":"medium"}`, "event.alert.severity_id", `"medium"|severity 0`},
		{"source", `{"a":1}`, "Unused source"},
		{"source_type", "metric", "never evaluated"},
	} {
		overlaytest.Warns(t, rules.Event{}, b.Creating(overlaytest.Text("match", `{"always":true}`, each[0], each[1])), each[2:]...)
	}
}
