// Package rules holds the hooks of alert rules and event rules.
package rules

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/agent"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/check/alerting"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// AlertHook is the hook of an alert rule.
type AlertHook struct{ Keeper *alerting.Keeper }

// Overlays implements hooks.Hook.
func (h AlertHook) Overlays() []lifecycle.Overlay {
	return []lifecycle.Overlay{Alert{}, cooldown{}, alerting.RuleConflicts{Keeper: h.Keeper}}
}

// OnReview implements hooks.OnReview.
func (AlertHook) OnReview(values family.Record) ([]findings.Finding, bool) {
	rule := codec.Rule(values)
	return findings.OfRule(rule), rule.Enabled
}

// ExportPlaceholders replaces a bucket that does not divide its window, or might not once either has a placeholder.
func (AlertHook) ExportPlaceholders(object family.Record) family.Record {
	rule := views.AlertRuleOf(object)
	bucket := rule.BucketSeconds().Value()
	window := rule.WindowSeconds().Value()
	if bucket >= 1 && window >= 1 && window%bucket == 0 {
		return nil
	}
	return family.Record{rule.BucketSeconds().Name(): types.Int64Value(1)}
}

// Alert is the overlay of an alert rule.
type Alert struct{ lifecycle.Base }

// Validate implements lifecycle.Validator.
func (Alert) Validate(c *lifecycle.Change) { validateBucket(c, views.AlertRuleOf(c.Config)) }

// Review looks up a metric rule's agents. It checks the bucket again, since ignore_changes can make a plan out of
// values that were never validated together.
func (Alert) Review(ctx context.Context, c *lifecycle.Change) {
	planned := views.AlertRuleOf(c.Planned)
	if planned.Signal().Value() == paging.MetricSignal && c.Touches(planned.Match(), planned.Signal()) {
		rule := codec.Rule(c.Planned)
		for _, uid := range rule.MetricAgents() {
			agent.WarnUnlessEnrolled(ctx, c, planned.Match().At(), uid)
		}
	}
	if c.Updates() && c.Touches(planned.BucketSeconds(), planned.WindowSeconds()) {
		validateBucket(c, planned)
	}
}

// validateBucket demands a bucket that divides its window, which the server checks on a create, and perhaps not on an
// update. An unknown value passes, since it reads as 0.
func validateBucket(c *lifecycle.Change, rule views.AlertRule) {
	bucket := rule.BucketSeconds()
	window := rule.WindowSeconds()
	bucketSeconds := bucket.OrDefault().ValueInt64()
	windowSeconds := window.OrDefault().ValueInt64()
	if bucketSeconds > 0 && windowSeconds%bucketSeconds != 0 {
		c.Diags.AddAttributeError(bucket.At(), "Invalid value for "+bucket.Name(),
			fmt.Sprintf("%s (%d) must divide %s (%d).", bucket.Name(), bucketSeconds, window.Name(), windowSeconds))
	}
}

// ExportSkipReason implements hooks.ExportSkipReason.
func (AlertHook) ExportSkipReason(values family.Record) string {
	return alerting.LeftByDrill(views.AlertRuleOf(values).Name().Value())
}
