package contractdiff_test

import (
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/contractdiff"
	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

func TestChangedContract(t *testing.T) {
	const interval = "sync_interval_seconds: &repository-interval {type: integer, minimum: 60"
	for _, c := range []struct {
		name, from, to string
		breaks         bool
		says           string
	}{
		{"moved route", "/api/admin/agents:", "/api/admin/fleet:", true, "**Break:** `listAgents`: API path removed"},
		{"changed type", "diagnostic_count: {type: integer", "diagnostic_count: {type: string", true, "diagnostic_count"},
		{"newly required", "required: [name, git_url]", "required: [name, git_url, description]", true, "`description` became required"},
		{"raised minimum", interval, interval + "0", true, "**Break:** `createAnsibleRepository, updateAnsibleRepository`"},
		{"dropped enum value", "enum: [log, metric]", "enum: [log]", true, "`metric`"},
		{"lowered minimum", interval, strings.TrimSuffix(interval, "0"), false, "sync_interval_seconds"},
		{"new enum value", "enum: [log, metric]", "enum: [log, metric, trace]", false, "`trace`"},
		{"new field", interval, "shallow: {type: boolean}\n        " + interval, false, "`shallow`"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			changes, err := contractdiff.CompareContracts(t.Context(), openapi.Contract, []byte(strings.Replace(string(openapi.Contract), c.from, c.to, 1)))
			if err != nil {
				t.Fatal(err)
			}
			report := contractdiff.Report{Base: "main", Contract: changes}
			if breaks := len(report.Breaks()) > 0; breaks != c.breaks || !strings.Contains(report.Markdown(), c.says) {
				t.Errorf("want breaks to be %t, and %q:\n%s", c.breaks, c.says, report.Markdown())
			}
		})
	}
}
