package findings

import (
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// OfEventRule lists what ServiceRadar accepts in an event rule and then promotes no log by, or every log.
func OfEventRule(rule paging.EventRule) []Finding {
	if rule.SourceType == paging.MetricSignal {
		return []Finding{{
			Code: NeverFires, Path: rule.Places.SourceType.At, Summary: `Source type "metric" is never evaluated`,
			Detail: `ServiceRadar applies event rules to logs only, so the rule writes no event. ` +
				`Use a serviceradar_alert_rule with signal = "metric".`,
		}}
	}
	if rule.SourceType != paging.LogSignal {
		return nil
	}
	found := matchOnPromotedLogs.review(rule.Places.Match, rule.Match)
	found = append(found, unreadKeys(rule.Places.Event, rule.Event, families.PromotedEventKeys)...)
	if len(rule.Source) > 0 {
		found = append(found, Finding{
			Code: IgnoredKey, Path: rule.Places.Source.At, Summary: "Unused source",
			Detail: "ServiceRadar does not read source for logs, so it narrows nothing. Say which logs in match.",
		})
	}
	return found
}
