package hooks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/agent"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

var alertRuleFields = families.AlertRuleFields

// reviewAlertRule warns of what ServiceRadar accepts and then never fires on, or fires on always.
func reviewAlertRule(ctx context.Context, c *lifecycle.Change) {
	rule := alertRuleFields
	signal := rule.Signal.Canonical(c.Planned).ValueString()
	switch signal {
	case "": // not known yet
	case "event":
		reviewMatch(c, rule.Match, families.EventMatchKeys, "event")
	case "metric":
		match := reviewMatch(c, rule.Match, families.MetricMatchKeys, "sample")
		if c.Sets(rule.Match.Name(), rule.Signal.Name()) {
			attributes, _ := match["attribute_equals"].(jsonObject)
			origin, _ := match["resource_attribute_equals"].(jsonObject)
			for _, uid := range slices.Concat(textsIn(match["agent_id"]), textsIn(attributes["agent_id"]), textsIn(origin["serviceradar.agent_id"])) {
				agent.WarnUnlessEnrolled(ctx, c, rule.Match.Path(), uid)
			}
		}
	case "log":
		warnOfRule(c, rule.Signal.Path(), ruleFinding{problem: `Signal "log" is never evaluated`,
			effect: `No known ServiceRadar release hands logs to alert rules, so with "log", which is the default, the rule never fires.`,
			remedy: `Promote the logs with a serviceradar_event_rule that sets event.log_name, and count those events here with signal = "event" and that name as match.subject_prefix.`})
		reviewMatch(c, rule.Match, families.LogMatchKeys, "log")
	default:
		warnOfRule(c, rule.Signal.Path(), ruleFinding{problem: fmt.Sprintf("Unknown signal %q", signal),
			effect: "ServiceRadar either refuses it, or stores a rule that never fires.", remedy: `Write "event" or "metric".`})
	}
	reviewGroups(c, signal)
	reviewKeys(c, rule.Event, families.FiredEventKeys)
	if alert := reviewKeys(c, rule.Alert, families.FiredAlertKeys); alert["enabled"] == false {
		warnOfRule(c, rule.Alert.Path(), ruleFinding{problem: "alert.enabled is false",
			effect: "No alert is raised, and ServiceRadar counts each firing as a failure.", remedy: "Set the rule's own enabled = false instead."})
	}
}

func reviewGroups(c *lifecycle.Change, signal string) {
	groupBy := alertRuleFields.GroupBy
	planned := groupBy.Canonical(c.Planned)
	keys := slices.DeleteFunc(slices.Sorted(slices.Values(family.Texts(planned))), func(key string) bool { return key == "" })
	if len(slices.Compact(slices.Clone(keys))) < len(keys) {
		warnOfRule(c, groupBy.Path(), ruleFinding{problem: "Repeated key of group_by",
			effect: "ServiceRadar then drops every record, so the rule never fires.", remedy: "List each key once."})
	}
	// The default suits a rule on sync logs. Writing it out, or naming sync in the match, is taken to mean one.
	onSync := family.Known(c.Config[groupBy.Name()]) || namesSync(c)
	if !planned.Equal(groupBy.Attribute().Default) || onSync && signal != "metric" {
		return
	}
	example := `["host.name"]`
	if signal == "metric" {
		example = `["device_id"]`
	}
	warnOfRule(c, groupBy.Path(), ruleFinding{problem: "Default group_by",
		effect: fmt.Sprintf("A record that lacks %s is dropped, and only sync logs have it, so on anything else the rule never fires.", keys[0]),
		remedy: "Write group_by = [] to count all records together, or keys that every record has, such as " + example + "."})
}

func namesSync(c *lifecycle.Change) bool {
	match, _ := plannedObject(c, alertRuleFields.Match)
	origins := slices.Concat(textsIn(match["subject_prefix"]), textsIn(match["service_name"]))
	return strings.Contains(alertRuleFields.Match.In(c.Planned).ValueString(), "serviceradar.sync.") || slices.ContainsFunc(origins, func(origin string) bool {
		return slices.Contains(strings.FieldsFunc(origin, func(r rune) bool { return strings.ContainsRune("._-", r) }), "sync")
	})
}
