package hooks

import (
	"context"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

type eventRuleHook struct{ lifecycle.Base }

// Review warns of what ServiceRadar accepts and then promotes no log by, or every log.
func (eventRuleHook) Review(_ context.Context, c *lifecycle.Change) {
	if !writesRule(c) {
		return
	}
	rule := families.EventRuleFields
	switch rule.SourceType.Canonical(c.Planned).ValueString() {
	case "metric":
		warnOfRule(c, rule.SourceType.Path(), ruleFinding{problem: `Source type "metric" is never evaluated`,
			effect: "ServiceRadar applies event rules to logs only, so the rule writes no event.", remedy: `Use a serviceradar_alert_rule with signal = "metric".`})
	case "log":
		if source, _ := plannedObject(c, rule.Source); len(source) > 0 {
			warnOfRule(c, rule.Source.Path(), ruleFinding{problem: "Unused source",
				effect: "ServiceRadar does not read source for logs, so it narrows nothing.", remedy: "Say which logs in match."})
		}
		reviewMatch(c, rule.Match, families.PromotionMatchKeys, "log")
		reviewKeys(c, rule.Event, families.PromotedEventKeys)
	}
}
