package paging_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

var shopGoesDown = paging.StatusChange{Slug: "shop", Name: "Shop", TargetKey: "singleton", To: monitoring.Down}.Event()

func ruleWith(t *testing.T, members string) *paging.Rule {
	t.Helper()
	rule := paging.Rule{Name: "outage", Enabled: true, Signal: "event"}
	if err := json.Unmarshal([]byte("{"+members+"}"), &rule); err != nil {
		t.Fatal(err)
	}
	return &rule
}

func TestWhatAnEventDoesToARule(t *testing.T) {
	const always, other = `"Match":{"always":true},`, `"Match":{"subject_prefix":"other","recovery":`
	for want, rules := range map[[2]bool][]string{
		{true, false}: {
			`"Match":{"misspelt":1}`, `"Match":{"always":false}`, `"Match":{"service_name":null}`, `"Match":{"recovery":{"x":1}}`,
			`"Match":{"always":true,"subject_prefix":"other"}`, `"Match":{"severity_number_min":"9","severity_number_max":4}`,
			`"Match":{"subject_prefix":"declarative_check.","severity_text":"high","attribute_equals":{"to_status":["degraded","DOWN"]}}`,
			always + `"GroupBy":["check_slug","service_name"]`,
		},
		{false, true}: {other + `{"attribute_equals":{"to_status":"down"}}}`, other + `{"misspelt":1}}`},
		{false, false}: {
			`"Match":{}`, `"Match":{"subject_prefix":["declarative_check"]}`, `"Match":{"subject_prefix":"Declarative"}`,
			`"Match":{"severity_text":"error"}`, `"Match":{"severity_number_min":5}`, `"Match":{"service_name":[]}`,
			`"Match":{"attribute_equals":"down"}`, `"Match":{"resource_attribute_equals":{"check_slug":"shop"}}`, `"Match":{"body_contains":"disk"}`,
			always + `"Signal":"log"`, always + `"Enabled":false`, always + `"GroupBy":["from_status"]`, always + `"GroupBy":["check_slug","check_slug"]`,
			other + `{}}`, other + `{"always":true,"subject_prefix":"other"}}`, other + `{"x":1}},"GroupBy":["device_uid"]`,
		},
	} {
		for _, members := range rules {
			rule := ruleWith(t, members)
			if got := [2]bool{rule.Opens(shopGoesDown), rule.Resolves(shopGoesDown)}; got != want {
				t.Errorf("%s: opens and resolves are %v, want %v", members, got, want)
			}
		}
	}
}

func TestWhatARuleRaises(t *testing.T) {
	for members, want := range map[string][]string{
		`"Alert":{}`:                         {"severity:warning", "severity:Medium", "incident_group_key:global", "log_name:alert.rule.threshold"},
		`"Alert":{"severity":"fatal"}`:       {"severity:warning", "severity:Fatal"},
		`"Alert":{"severity":"high"}`:        {"severity:critical", "severity:High"},
		`"Alert":{"severity_id":2}`:          {"severity:info", "severity:Low"},
		`"Alert":{"severity_from":"source"}`: {"severity:critical", "severity:High"},
		`"Event":{"message":"{check_slug} {nothing}"},"GroupBy":["target_key","check_slug"]`: {
			"description:shop {nothing}", "incident_group_key:target_key=singleton|check_slug=shop", "incident_group_values:map[check_slug:shop",
		},
		`"Alert":{"metadata":{"log_name":"mine","incident_rule_name":"mine"}}`: {"log_name:mine", "incident_rule_name:outage"},
	} {
		got := fmt.Sprint(ruleWith(t, members).Raises(shopGoesDown).Fields)
		for _, part := range want {
			if !strings.Contains(got, part) {
				t.Errorf("%s: %s lacks %s", members, got, part)
			}
		}
	}
}
