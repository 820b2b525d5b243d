// Package rules finds the alert rules and event rules that ServiceRadar accepts, and that do not do what they seem to.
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
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/agent"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/check/alerting"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Alert is the overlay of an alert rule.
type Alert struct{ lifecycle.Base }

// Validate implements lifecycle.Validator.
func (Alert) Validate(c *lifecycle.Change) { validateBucket(c, views.AlertRuleOf(c.Config)) }

// Review looks up a metric rule's agents. It checks the bucket again, since ignore_changes can make a plan out of
// values that were never validated together.
func (Alert) Review(ctx context.Context, c *lifecycle.Change) {
	rule := views.AlertRuleOf(c.Planned)
	if rule.Signal().Value() == "metric" && c.Touches(rule.Match(), rule.Signal()) {
		match, _ := objectIn(rule.Match())
		attributes, _ := match[attributesKey].(jsonObject)
		origin, _ := match["resource_attribute_equals"].(jsonObject)
		for _, uid := range slices.Concat(textsIn(match["agent_id"]), textsIn(attributes["agent_id"]), textsIn(origin["serviceradar.agent_id"])) {
			agent.WarnUnlessEnrolled(ctx, c, rule.Match().At(), uid)
		}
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

// ExportPlaceholders replaces a bucket that does not divide its window, or might not once either has a placeholder.
func (AlertHook) ExportPlaceholders(object family.Record) family.Record {
	rule := views.AlertRuleOf(object)
	if bucket, window := rule.BucketSeconds().Value(), rule.WindowSeconds().Value(); bucket < 1 || window < 1 || window%bucket != 0 {
		return family.Record{rule.BucketSeconds().Name(): types.Int64Value(1)}
	}
	return nil
}

// Enabled reports whether a rule of either kind is in force.
func Enabled(values family.Record) bool { return family.Get[types.Bool](values, "enabled").ValueBool() }

// AlertFindings lists what ServiceRadar accepts in an alert rule and then never fires on, or fires on always.
func AlertFindings(values family.Record) (found []findings.Finding) {
	rule := views.AlertRuleOf(values)
	switch signal := rule.Signal(); signal.Value() {
	case "": // not known yet
	case "event":
		found = append(matchFindings(rule.Match(), families.EventMatchKeys, "event"), verdictFindings(rule)...)
	case "metric":
		found = matchFindings(rule.Match(), families.MetricMatchKeys, "sample")
	case "log":
		found = append(matchFindings(rule.Match(), families.LogMatchKeys, "log"), fault(findings.NeverFires, signal.Name(), `Signal "log" is never evaluated`,
			`No known ServiceRadar release hands logs to alert rules, so with "log", which is the default, the rule never fires. Write signal = "event" or "metric". `+
				`To alert on logs, promote them with a serviceradar_event_rule that sets event.log_name, and count those events here with that name as match.subject_prefix.`))
	default:
		found = append(found, fault(findings.NeverFires, signal.Name(), fmt.Sprintf("Unknown signal %q", signal.Value()),
			`ServiceRadar either refuses it, or stores a rule that never fires. Write "event" or "metric".`))
	}
	found = slices.Concat(found, groupFindings(rule), keyFindings(rule.Event(), families.FiredEventKeys), keyFindings(rule.Alert(), families.FiredAlertKeys))
	if alert, _ := objectIn(rule.Alert()); alert["enabled"] == false {
		found = append(found, fault(findings.NeverFires, rule.Alert().Name(), "alert.enabled is false",
			"No alert is raised, and ServiceRadar counts each firing as a failure. Set the rule's own enabled = false instead."))
	}
	return found
}

func groupFindings(rule views.AlertRule) (found []findings.Finding) {
	const at, syncKey, hostKey = "group_by", "serviceradar.sync.integration_source_id", "host.name"
	keys, signal := slices.Sorted(slices.Values(family.Values(rule.GroupBy()))), rule.Signal().Value()
	if len(slices.Compact(slices.Clone(keys))) < len(keys) {
		found = append(found, fault(findings.DropsRecords, at, "Repeated key of group_by", "ServiceRadar then drops every record, so the rule never fires. List each key once."))
	}
	if slices.Contains(keys, syncKey) && (signal == "metric" || !rule.Match().IsUnknown() && !namesSync(rule.Match())) {
		found = append(found, fault(findings.DropsRecords, at, "group_by has the key of sync logs",
			"A record that lacks "+syncKey+" is dropped, and only sync logs have it, so on anything else the rule never fires. Leave that key out."))
	}
	if slices.Contains(keys, hostKey) && signal == "event" && !rule.Match().IsUnknown() && !strings.Contains(rule.Match().Value(), hostKey) {
		found = append(found, fault(findings.NoHostName, at, "group_by has host.name",
			"A record that lacks a key is dropped, and an event promoted from syslog has no host.name. For those, group by service_name, which holds the sender."))
	}
	return found
}

func namesSync(argument family.Text) bool {
	match, _ := objectIn(argument)
	origins := slices.Concat(textsIn(match["subject_prefix"]), textsIn(match["service_name"]))
	return strings.Contains(argument.Value(), "serviceradar.sync.") || slices.ContainsFunc(origins, func(origin string) bool {
		return slices.Contains(strings.FieldsFunc(origin, func(r rune) bool { return strings.ContainsRune("._-", r) }), "sync")
	})
}

// EventFindings lists what ServiceRadar accepts in an event rule and then promotes no log by, or every log.
func EventFindings(values family.Record) (found []findings.Finding) {
	switch rule := views.EventRuleOf(values); rule.SourceType().Value() {
	case "metric":
		found = append(found, fault(findings.NeverFires, rule.SourceType().Name(), `Source type "metric" is never evaluated`,
			`ServiceRadar applies event rules to logs only, so the rule writes no event. Use a serviceradar_alert_rule with signal = "metric".`))
	case "log":
		found = append(matchFindings(rule.Match(), families.PromotionMatchKeys, "log"), keyFindings(rule.Event(), families.PromotedEventKeys)...)
		if source, _ := objectIn(rule.Source()); len(source) > 0 {
			found = append(found, fault(findings.IgnoredKey, rule.Source().Name(), "Unused source", "ServiceRadar does not read source for logs, so it narrows nothing. Say which logs in match."))
		}
	}
	return found
}

// AlertHook is the hook of an alert rule.
type AlertHook struct{ Keeper *alerting.Keeper }

// Overlays implements hooks.Hook.
func (h AlertHook) Overlays() []lifecycle.Overlay {
	return []lifecycle.Overlay{Alert{}, alerting.Duplicate{Keeper: h.Keeper}}
}

// OnReview implements hooks.OnReview.
func (AlertHook) OnReview(values family.Record) ([]findings.Finding, bool) {
	return AlertFindings(values), Enabled(values)
}

// EventHook is the hook of an event rule.
type EventHook struct{}

// Overlays implements hooks.Hook.
func (EventHook) Overlays() []lifecycle.Overlay { return nil }

// OnReview implements hooks.OnReview.
func (EventHook) OnReview(values family.Record) ([]findings.Finding, bool) {
	return EventFindings(values), Enabled(values)
}
