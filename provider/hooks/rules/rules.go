// Package rules warns of alert rules and event rules that ServiceRadar accepts, and that do not do what they seem to.
package rules

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/agent"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Alert is the overlay of an alert rule.
type Alert struct{ lifecycle.Base }

// Validate implements lifecycle.Validator.
func (Alert) Validate(c *lifecycle.Change) { validateBucket(c, views.AlertRuleOf(c.Config)) }

// Review checks the bucket again, since ignore_changes can make a plan out of values that were never validated together.
func (Alert) Review(ctx context.Context, c *lifecycle.Change) {
	rule := views.AlertRuleOf(c.Planned)
	if writesRule(c) {
		reviewAlertRule(ctx, c, rule)
	}
	if c.Updates() && c.Touches(rule.BucketSeconds(), rule.WindowSeconds()) {
		validateBucket(c, rule)
	}
}

// validateBucket demands a bucket that divides its window, which the server checks on a create, and perhaps not on an
// update. An unknown value passes, since it reads as 0.
func validateBucket(c *lifecycle.Change, rule views.AlertRule) {
	bucket, window := rule.BucketSeconds(), rule.WindowSeconds()
	if size, span := bucket.OrDefault().ValueInt64(), window.OrDefault().ValueInt64(); size > 0 && span%size != 0 {
		c.Diags.AddAttributeError(bucket.At(), "Invalid value for "+bucket.Name(), fmt.Sprintf("%s (%d) must divide %s (%d).", bucket.Name(), size, window.Name(), span))
	}
}

// BucketPlaceholder replaces a bucket that does not divide its window, or might not once either has a placeholder.
func BucketPlaceholder(object family.Record) family.Record {
	rule := views.AlertRuleOf(object)
	if bucket, window := rule.BucketSeconds().Value(), rule.WindowSeconds().Value(); bucket < 1 || window < 1 || window%bucket != 0 {
		return family.Record{rule.BucketSeconds().Name(): types.Int64Value(1)}
	}
	return nil
}

// reviewAlertRule warns of what ServiceRadar accepts and then never fires on, or fires on always.
func reviewAlertRule(ctx context.Context, c *lifecycle.Change, rule views.AlertRule) {
	switch signal := rule.Signal().Value(); signal {
	case "": // not known yet
	case "event":
		reviewMatch(c, rule.Match(), families.EventMatchKeys, "event")
	case "metric":
		match := reviewMatch(c, rule.Match(), families.MetricMatchKeys, "sample")
		if c.Touches(rule.Match(), rule.Signal()) {
			attributes, _ := match["attribute_equals"].(jsonObject)
			origin, _ := match["resource_attribute_equals"].(jsonObject)
			for _, uid := range slices.Concat(textsIn(match["agent_id"]), textsIn(attributes["agent_id"]), textsIn(origin["serviceradar.agent_id"])) {
				agent.WarnUnlessEnrolled(ctx, c, rule.Match().At(), uid)
			}
		}
	case "log":
		warn(c, rule.Signal().At(), finding{problem: `Signal "log" is never evaluated`,
			effect: `No known ServiceRadar release hands logs to alert rules, so with "log", which is the default, the rule never fires.`,
			remedy: `Promote the logs with a serviceradar_event_rule that sets event.log_name, and count those events here with signal = "event" and that name as match.subject_prefix.`})
		reviewMatch(c, rule.Match(), families.LogMatchKeys, "log")
	default:
		warn(c, rule.Signal().At(), finding{problem: fmt.Sprintf("Unknown signal %q", signal),
			effect: "ServiceRadar either refuses it, or stores a rule that never fires.", remedy: `Write "event" or "metric".`})
	}
	reviewGroups(c, rule)
	reviewKeys(c, rule.Event(), families.FiredEventKeys)
	if alert := reviewKeys(c, rule.Alert(), families.FiredAlertKeys); alert["enabled"] == false {
		warn(c, rule.Alert().At(), finding{problem: "alert.enabled is false",
			effect: "No alert is raised, and ServiceRadar counts each firing as a failure.", remedy: "Set the rule's own enabled = false instead."})
	}
}

func reviewGroups(c *lifecycle.Change, rule views.AlertRule) {
	groupBy, signal := rule.GroupBy(), rule.Signal().Value()
	keys := slices.Sorted(slices.Values(family.Values(groupBy)))
	if len(slices.Compact(slices.Clone(keys))) < len(keys) {
		warn(c, groupBy.At(), finding{problem: "Repeated key of group_by",
			effect: "ServiceRadar then drops every record, so the rule never fires.", remedy: "List each key once."})
	}
	// The default suits a rule on sync logs. Writing it out, or naming sync in the match, is taken to mean one.
	onSync := views.AlertRuleOf(c.Config).GroupBy().IsKnown() || namesSync(rule.Match())
	if a := groupBy.Attribute(); !a.Canonical(groupBy.Raw()).Equal(a.Default) || onSync && signal != "metric" {
		return
	}
	example := `["host.name"]`
	if signal == "metric" {
		example = `["device_id"]`
	}
	warn(c, groupBy.At(), finding{problem: "Default group_by",
		effect: fmt.Sprintf("A record that lacks %s is dropped, and only sync logs have it, so on anything else the rule never fires.", keys[0]),
		remedy: "Write group_by = [] to count all records together, or keys that every record has, such as " + example + "."})
}

func namesSync(argument family.Text) bool {
	match, _ := objectIn(argument)
	origins := slices.Concat(textsIn(match["subject_prefix"]), textsIn(match["service_name"]))
	return strings.Contains(argument.Value(), "serviceradar.sync.") || slices.ContainsFunc(origins, func(origin string) bool {
		return slices.Contains(strings.FieldsFunc(origin, func(r rune) bool { return strings.ContainsRune("._-", r) }), "sync")
	})
}

// Event is the overlay of an event rule.
type Event struct{ lifecycle.Base }

// Review warns of what ServiceRadar accepts and then promotes no log by, or every log.
func (Event) Review(_ context.Context, c *lifecycle.Change) {
	if !writesRule(c) {
		return
	}
	rule := views.EventRuleOf(c.Planned)
	switch rule.SourceType().Value() {
	case "metric":
		warn(c, rule.SourceType().At(), finding{problem: `Source type "metric" is never evaluated`,
			effect: "ServiceRadar applies event rules to logs only, so the rule writes no event.", remedy: `Use a serviceradar_alert_rule with signal = "metric".`})
	case "log":
		if source, _ := objectIn(rule.Source()); len(source) > 0 {
			warn(c, rule.Source().At(), finding{problem: "Unused source",
				effect: "ServiceRadar does not read source for logs, so it narrows nothing.", remedy: "Say which logs in match."})
		}
		reviewMatch(c, rule.Match(), families.PromotionMatchKeys, "log")
		reviewKeys(c, rule.Event(), families.PromotedEventKeys)
	}
}
