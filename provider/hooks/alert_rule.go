package hooks

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// An alert rule's bucket must divide its window. The server checks that on a create, and perhaps not on an update.
var (
	AlertBucket = families.AlertRuleFields.BucketSeconds
	AlertWindow = families.AlertRuleFields.WindowSeconds
)

type alertRuleHook struct{ lifecycle.Base }

// Validate implements lifecycle.Validator.
func (alertRuleHook) Validate(c *lifecycle.Change) { checkBucket(c, c.Config) }

// Review checks the bucket again, since ignore_changes can make a plan out of values that were never validated together.
func (alertRuleHook) Review(ctx context.Context, c *lifecycle.Change) {
	if writesRule(c) {
		reviewAlertRule(ctx, c)
	}
	if c.Updates() && c.Sets(AlertBucket.Name(), AlertWindow.Name()) {
		checkBucket(c, c.Planned)
	}
}

// checkBucket lets an unknown value pass, since that reads as 0.
func checkBucket(c *lifecycle.Change, values family.Record) {
	if bucket, window := orDefault(AlertBucket, values).ValueInt64(), orDefault(AlertWindow, values).ValueInt64(); bucket > 0 && window%bucket != 0 {
		c.Diags.AddAttributeError(AlertBucket.Path(), "Invalid value for "+AlertBucket.Name(),
			fmt.Sprintf("%s (%d) must divide %s (%d).", AlertBucket.Name(), bucket, AlertWindow.Name(), window))
	}
}

// bucketPlaceholder replaces a bucket that does not divide its window, or might not once either has a placeholder.
func bucketPlaceholder(rule family.Record) family.Record {
	if bucket, window := AlertBucket.In(rule).ValueInt64(), AlertWindow.In(rule).ValueInt64(); bucket < 1 || window < 1 || window%bucket != 0 {
		return family.Record{AlertBucket.Name(): types.Int64Value(1)}
	}
	return nil
}
