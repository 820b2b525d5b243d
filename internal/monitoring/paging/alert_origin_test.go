package paging

import (
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

func TestAnAlertIsAboutTheTargetsOfItsGroup(t *testing.T) {
	shop := Check{Slug: "shop"}
	event := StatusChange{Slug: "shop", TargetKey: "service:a", To: monitoring.Down}.Event()
	for key, coversOthers := range map[string]bool{"target_key": false, "service_target_id": false, "check_slug": true} {
		rule := Rule{GroupBy: []string{key}}
		alert := rule.Raises(event)
		if !alert.MayBeAbout(shop, "service:a") || alert.MayBeAbout(shop, "service:b") != coversOthers {
			t.Errorf("an alert that is grouped by %s is about the wrong targets", key)
		}
	}
}

func TestAnAlertIsTracedToItsEventRule(t *testing.T) {
	alert := Alert{Fields: monitoring.Object{"title": "Out of memory", "metadata": monitoring.Object{"log_name": "oom"}}}
	for _, row := range []struct {
		event monitoring.Object
		want  bool
	}{
		{monitoring.Object{"alert": monitoring.Object{"title": "Out of memory"}}, true},
		{monitoring.Object{"alert": monitoring.Object{"title": "Disk full"}, "log_name": "oom"}, false},
		{monitoring.Object{"alert": true, "log_name": "oom"}, true},
		{monitoring.Object{"alert": false, "log_name": "oom"}, false},
		{monitoring.Object{"alert": true}, false},
	} {
		if rule := (EventRule{Event: row.event}); rule.MayHaveRaised(alert) != row.want {
			t.Errorf("the answer for %v should be %v", row.event, row.want)
		}
	}
}
