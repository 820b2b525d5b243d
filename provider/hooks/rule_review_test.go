package hooks_test

import (
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// creating plans a configuration, with the defaults of what it leaves out.
func creating(b *overlaytest.Bench, config family.Record) *lifecycle.Change {
	config["name"] = types.StringValue("mine")
	c := b.Change(nil, config)
	for _, a := range b.Parts.Family.Attributes {
		if config[a.Name] == nil && a.Default != nil {
			c.Planned[a.Name] = a.Default
		}
	}
	return c
}

// warns expects a warning for each "summary|detail" pair of phrases, in order, and nothing else.
func warns(t *testing.T, c *lifecycle.Change, want ...string) {
	t.Helper()
	for _, overlay := range hooks.Of(c.Family).Overlays() {
		overlay.Review(t.Context(), c)
	}
	if len(*c.Diags) != len(want) || c.Diags.HasError() {
		t.Errorf("%v: got %v, want %q", c.Config, *c.Diags, want)
		return
	}
	for i, got := range *c.Diags {
		summary, detail, _ := strings.Cut(want[i], "|")
		if !strings.Contains(got.Summary(), summary) || !strings.Contains(got.Summary(), `"mine"`) || !strings.Contains(got.Detail(), detail) {
			t.Errorf("%v: got %v, want %q", c.Config, got, want[i])
		}
	}
}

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
		{"event", "event", `{"mesage":"a"}`, `event.mesage|"message"`},
		{"event", "alert", `{"enabled":false,"severity":"error","severity_id":9,"summary":"a"}`, `"error"|"warning"`, "out of range", "alert.summary", "is false"},
	} {
		config := overlaytest.Text("match", `{"always":true}`, "signal", each[0], each[1], each[2])
		config["group_by"] = texts()
		warns(t, creating(b, config), each[3:]...)
	}

	rule := func(match string, more family.Record) *lifecycle.Change {
		config := overlaytest.Text("signal", "event", "match", match)
		maps.Copy(config, more)
		return creating(b, config)
	}
	warns(t, rule(`{"service_name":"async"}`, nil), "Default group_by|group_by = []")
	warns(t, rule(`{"subject_prefix":"logs.internal.sync"}`, nil))
	warns(t, rule(`{"always":true}`, family.Record{"group_by": texts("a", "b", "a")}), "Repeated")
	warns(t, rule("", family.Record{"match": types.StringUnknown(), "group_by": types.ListUnknown(types.StringType)}))
	warns(t, rule(`{"x":1}`, family.Record{"signal": types.StringUnknown(), "group_by": texts()}))

	unchanged := rule(`{"x":1}`, nil)
	unchanged.Prior = unchanged.Planned
	warns(t, unchanged)
	unchanged.Changed = []string{"threshold"}
	warns(t, unchanged, "Unknown key", "Default group_by")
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
		warns(t, creating(b, overlaytest.Text("match", `{"always":true}`, each[0], each[1])), each[2:]...)
	}
}

func insertSNMPSecret(b *overlaytest.Bench) string {
	return b.Server.Insert(emulator.Secrets, emulator.Object{"name": "lab", "provider": "snmp", "metadata": emulator.Object{"auth_method": "community"}})
}

func TestCredentialRuleReferences(t *testing.T) {
	b := overlaytest.New(t, families.NetworkCredentialRule)
	secret := insertSNMPSecret(b)
	rule := func(name, value string) *lifecycle.Change {
		return creating(b, overlaytest.Text("credential_provider", "snmp", "auth_method", "community", "purpose", "snmp_monitoring",
			"scope_type", "agent", "scope_value", "edge-1", "secret_id", secret, name, value))
	}
	unchanged := rule("scope_value", "egde-1")
	unchanged.Prior = unchanged.Planned
	if warns(t, unchanged); len(b.Server.Requests()) != 0 {
		t.Errorf("a plan without changes sent %v", b.Server.Requests())
	}
	warns(t, rule("scope_value", "edge-offline"))
	warns(t, rule("scope_value", "egde-1"), `not enrolled|"edge-1"`)
	warns(t, rule("auth_method", "v3"), `auth_method|"community"`)
	warns(t, rule("credential_provider", "acme"), `credential_provider|"snmp"`)
	warns(t, rule("purpose", "snmp"), `Unknown purpose|"snmp_monitoring"`)
	if requests := b.Server.Requests(); len(requests) != 2 {
		t.Errorf("got %v, want one listing of agents and one of secrets", requests)
	}
}

func TestControllerReferences(t *testing.T) {
	for _, mayList := range []bool{true, false} {
		b := overlaytest.New(t, families.AnsibleController)
		config := overlaytest.Text("agent_id", "egde-1", "execution_credential_secret_id", insertSNMPSecret(b))
		want := []string{`not enrolled|"edge-1"`, "not an AWX secret|snmp"}
		if !mayList {
			want = nil
			b.Server.Inject(emulator.Fault{Method: http.MethodGet, Times: 10, Effect: emulator.Respond(http.StatusForbidden, "application/json", `{"error":"forbidden"}`)})
		}
		warns(t, creating(b, config), want...)
		warns(t, creating(b, config), want...)
		if requests := b.Server.Requests(); len(requests) != 2 {
			t.Errorf("got %v, want one listing of agents and one of secrets", requests)
		}
	}
}
