package codec_test

import (
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// A rule that is written in another way would show as drift in every check's state.
func TestAKeptRuleIsWrittenAsEarlierReleasesWroteIt(t *testing.T) {
	check, err := families.DeclarativeCheck.Decode([]byte(`{"data":{"id":"1","slug":"shop","name":"Shop","state":"enabled",
		"alert_policy":{"emit_ocsf_transition":true,"open_on_statuses":["down"],
		"priority":500,"threshold":1,"window_seconds":150,"cooldown_seconds":-1}}}`))
	if err != nil {
		t.Fatal(err)
	}
	kept := paging.NewManagedCheck(codec.ParseCheck(check)).KeptRules
	rule := views.AlertRuleOf(codec.RuleRecord(kept[monitoring.Down]))

	const prefix = `"subject_prefix":"declarative_check.health.state_change"`
	for got, want := range map[string]string{
		rule.Name().Value():              "declarative_check:shop",
		rule.Alert().Raw().ValueString(): `{"metadata":{},"severity":"critical","title":"Shop is down"}`,
		rule.Event().Raw().ValueString(): `{"message":"{summary} ({target_key})"}`,
		rule.Match().Raw().ValueString(): `{"attribute_equals":{"check_slug":"shop","to_status":["down"]},` +
			`"recovery":{"attribute_equals":{"check_slug":"shop","to_status":["healthy","degraded"]},` + prefix + `},` + prefix + `}`,
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	numbers := [3]int64{rule.Priority().Value(), rule.WindowSeconds().Value(), rule.CooldownSeconds().Value()}
	if want := [3]int64{100, 120, 0}; len(kept) != 1 || numbers != want {
		t.Errorf("%d rules, with priority, window and cooldown %v; want one with %v", len(kept), numbers, want)
	}
}
