package rules_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/rules"
)

func texts(values ...string) attr.Value {
	elements := make([]attr.Value, len(values))
	for i, value := range values {
		elements[i] = types.StringValue(value)
	}
	return types.ListValueMust(types.StringType, elements)
}

// finds expects one finding for each "level code|summary|detail", in order; the last two are phrases.
func finds(t *testing.T, f *family.Family, config family.Record, want ...string) {
	t.Helper()
	values := family.Record{}
	for _, a := range f.Attributes {
		if a.Default != nil {
			values[a.Name] = a.Default
		}
	}
	maps.Copy(values, config)
	got, _ := hooks.New()[f].(hooks.OnReview).OnReview(values)
	if !slices.EqualFunc(got, want, func(got findings.Finding, want string) bool {
		parts := strings.Split(want+"||", "|")
		return string(got.Level)+" "+got.Name == parts[0] && strings.Contains(got.Summary, parts[1]) && strings.Contains(got.Detail, parts[2])
	}) {
		t.Errorf("%v: got %v, want %q", config, got, want)
	}
}

const (
	never      = "error never_matches|"
	everything = "error matches_everything|"
	ignored    = "warning ignored_key|"
	doubted    = "warning never_matches|"
)

func TestAlertRuleKeys(t *testing.T) {
	for _, each := range [][]string{
		{"event", "match", `{"subject_prefix":"a","attribute_equals":{"check_slug":"s","to_status":["up"]},"recovery":{"subject_prefix":"a"}}`},
		{"event", "match", `{"severity_text":["HIGH","Critical"],"severity_number_min":0}`},
		{"event", "match", " \r\n", never + "Empty match"},
		{"log", "match", `{"severity_number_min":17}`, "error never_fires|never evaluated|serviceradar_event_rule"},
		{"events", "match", `{"x":1}`, "error never_fires|Unknown signal"},
		{"event", "match", `{}`, never + "Empty match|no event"},
		{"metric", "match", `{}`, everything + "Empty match|every sample"},
		{"event", "match", `{"body":"x"}`, everything + `Unknown key match.body|The nearest key is "body_contains"`},
		{"event", "match", `{"metric_name":"x","service_name":"a"}`, ignored + "Unknown key|skips it. The nearest"},
		{"event", "match", `{"service_name":null}`, everything + "Null|every event"},
		{"event", "match", `{"always":false}`, everything + "Nothing narrows|every event"},
		{"event", "match", `{"always":true,"service_name":"a"}`, everything + "overrides|service_name"},
		{"event", "match", `{"attribute_equals":{},"recovery":{"service_name":"a"}}`, everything + "Nothing narrows match"},
		{"event", "match", `{"body_contains":["a"],"service_name":[]}`, never + "Wrong type|never", never + "Wrong type|empty array"},
		{"event", "match", `{"attribute_equals":{"a":[]}}`, never + "Empty array"},
		{"event", "match", `{"severity_number_min":"4"}`, everything + "Wrong type|every event"},
		{"event", "match", `{"severity_number_min":17}`, never + "out of range|never matches"},
		{"event", "match", `{"severity_number_min":5,"severity_number_max":2}`, never + "Crossed"},
		{"event", "match", `{"service_name":"a","recovery":{}}`, "warning never_resolves|Empty match.recovery"},
		{"event", "match", `{"service_name":"a","recovery":{"body_contains":1}}`, "warning never_resolves|Wrong type"},
		{"event", "match", `{"service_name":"a","recovery":{"always":true}}`, everything + "match.recovery.always|any other event"},
		{"metric", "match", `{"agent_id":"edge-1","attribute_equals":{"tags.site":"a"},"condition":{"comparison":">=","threshold":"90"}}`},
		{"metric", "match", `{"attribute_equals":{"site":"a"}}`, never + "Unknown key|never"},
		{"metric", "match", `{"unit":"s","condition":{"treshold":1}}`, never + "treshold|never fires"},
		{"metric", "match", `{"unit":"s","condition":{"comparison":"="}}`, never + `"="|never`, never + "No limit"},
		{"event", "match", `{"severity_text":["error",1]}`, never + "Wrong type|Its type is string or array of strings, and an array with something other"},
		{"event", "match", `{"severity_text":["error","low","warn"]}`, doubted + `"error"|Critical`, doubted + `"warn"|Critical`},
		{"event", "match", `{"severity_number_min":-1,"severity_number_max":6}`, ignored + "out of range|narrows nothing. Write a number from 0 to 6."},
		{"metric", "match", `{"unit":"s","condition":{"threshold":"high","baseline":" -1.5e2 "}}`, ignored + "Wrong type for match.condition.threshold|Its type is number, and a string"},
		{"event", "event", `{"mesage":"a"}`, ignored + `event.mesage|"message"`},
		{"event", "alert", `{"enabled":false,"severity":"error","severity_id":9,"summary":"a"}`,
			ignored + `"error"|"warning"`, ignored + "out of range", ignored + "alert.summary", "error never_fires|is false"},
	} {
		finds(t, families.AlertRule, overlaytest.Text("match", `{"always":true}`, "signal", each[0], each[1], each[2]), each[3:]...)
	}
}

func eventAlert(match, name string, value attr.Value) family.Record {
	config := overlaytest.Text("signal", "event", "match", match)
	config[name] = value
	return config
}

func TestGroups(t *testing.T) {
	const drops = "error drops_records"
	sync, unknown := texts("serviceradar.sync.integration_source_id"), types.StringUnknown()
	grouped := func(match string, keys attr.Value, want ...string) {
		t.Helper()
		finds(t, families.AlertRule, eventAlert(match, "group_by", keys), want...)
	}
	grouped(`{"service_name":"async"}`, sync, drops+"|sync logs")
	grouped(`{"subject_prefix":"logs.internal.sync"}`, sync)
	grouped(`{"always":true}`, texts("a", "b", "a"), drops+"|Repeated")
	grouped(`{"always":true}`, texts("host.name"), "warning no_host_name||service_name")
	grouped(`{"resource_attribute_equals":{"host.name":["a","b"]}}`, texts("host.name"))
	grouped(`{"always":true}`, types.ListUnknown(types.StringType))
	grouped(`{"always":true}`, types.ListValueMust(types.StringType, []attr.Value{unknown, unknown}))
	finds(t, families.AlertRule, family.Record{"signal": types.StringValue("event"), "match": unknown, "group_by": sync})
	finds(t, families.AlertRule, eventAlert(`{"x":1}`, "signal", unknown))
}

func TestRulesOnChecks(t *testing.T) {
	const opens, noStatus = "error opens_on_healthy", "error unknown_status"
	to := func(status string) string { return `"attribute_equals":{"check_slug":"s","to_status":` + status + `}` }
	for _, each := range [][]string{
		{to(`["Down","degraded","unknown"]`) + `,"recovery":{` + to(`"healthy"`) + `}`},
		{to(`["down","critical"]`), noStatus},
		{to(`4`), noStatus},
		{to(`"down"`) + `,"recovery":{` + to(`"up"`) + `}`, noStatus},
		{to(`["down","HEALTHY"]`), opens},
		{`"subject_prefix":"declarative_check."`, opens},
		{`"subject_prefix":"declarative_check.","severity_number_min":4`},
		{`"attribute_equals":{"to_status":"up"}`},
		{`"subject_prefix":"declarative_check.","severity_text":"informational"`, opens},
		{`"subject_prefix":"declarative_check.","severity_text":"High"`},
		{`"attribute_equals":{"check_slug":["a","b"],"target_key":"singleton"}`, opens},
		{`"attribute_equals":{"check_slug":"s","to_verdict":"wrong content"}`},
	} {
		finds(t, families.AlertRule, eventAlert("{"+each[0]+"}", "threshold", types.Int64Value(1)), each[1:]...)
	}
	down := "{" + to(`"down"`) + "}"
	finds(t, families.AlertRule, overlaytest.Text("signal", "event", "match", down), "error counts_changes||threshold = 1")
	finds(t, families.AlertRule, eventAlert(down, "threshold", types.Int64Unknown()))
}

func TestAMetricRulesAgentsAreLookedUp(t *testing.T) {
	b := overlaytest.New(t, families.AlertRule)
	config := overlaytest.Text("signal", "metric", "match", `{"agent_id":["edge-2","egde-1"]}`)
	config[codec.AcceptedFindingsArgument] = types.SetNull(types.StringType)
	overlaytest.Warns(t, rules.Alert{}, b.Creating(config), `"egde-1"|"edge-1"`)
	config[codec.AcceptedFindingsArgument] = codec.Accepting([]findings.Finding{{Code: findings.UnknownAgent}})
	overlaytest.Warns(t, rules.Alert{}, b.Creating(config))
}

func TestEventRules(t *testing.T) {
	for _, each := range [][]string{
		{"event", `{"class_uid":"1008","severity":"warn","alert":{"enabled":false}}`},
		{"match", `{"event_type":"a","severity_text":"error","severity_number_max":24}`},
		{"match", `{}`, never + "Empty match|no log"},
		{"match", `{"recovery":{}}`, everything + "Unknown key|every log"},
		{"event", `{"alert":{"severity_id":4},"severity":"medium"}`, ignored + "event.alert.severity_id", ignored + `"medium"|severity 0`},
		{"source", `{"a":1}`, ignored + "Unused source"},
		{"source_type", "metric", "error never_fires|never evaluated"},
	} {
		finds(t, families.EventRule, overlaytest.Text("match", `{"always":true}`, each[0], each[1]), each[2:]...)
	}
}
