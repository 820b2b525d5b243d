package rules

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// cooldownWithoutRecovery is the quiet time after which a rule that nothing resolves can raise a new alert.
const cooldownWithoutRecovery = 300

// cooldown plans the cooldown_seconds of a rule that leaves it out.
type cooldown struct{ lifecycle.Base }

// Plan implements lifecycle.Overlay.
func (cooldown) Plan(_ context.Context, c *lifecycle.Change) {
	if !c.Destroys() && views.AlertRuleOf(c.Config).CooldownSeconds().IsNull() {
		views.AlertRuleOf(c.Planned).SetCooldownSeconds(defaultCooldown(c.Planned))
	}
}

// defaultCooldown is none for a rule that recovers, where a cooldown could only swallow the all-clear or the next page.
func defaultCooldown(values family.Record) types.Int64 {
	rule := codec.Rule(values)
	mayBeOnEvents := rule.Signal == paging.EventSignal || rule.Places.Signal.IsUnknown()
	switch {
	case mayBeOnEvents && (rule.Places.Signal.IsUnknown() || rule.Places.Match.IsUnknown()):
		return types.Int64Unknown()
	case findings.Recovers(rule):
		return types.Int64Value(0)
	}
	return types.Int64Value(cooldownWithoutRecovery)
}

// OmitForExport drops a cooldown that leaving it out would give.
func (AlertHook) OmitForExport(object family.Record) family.Record {
	if written := views.AlertRuleOf(object).CooldownSeconds(); written.Raw().Equal(defaultCooldown(object)) {
		delete(object, written.Name())
	}
	return object
}
