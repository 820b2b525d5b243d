package alerting

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/declared"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// Adopt gives a check the labels and the severity of its rules, if those are just what it would keep. Otherwise it
// leaves rules alone, so that adopting a check changes nothing.
func Adopt(ctx context.Context, store *remote.Store, state family.Record) (family.Record, error) {
	if len(opening(state)) == 0 {
		return state, nil
	}
	found, _, err := listed(ctx, store, state)
	ours := views.DeclarativeCheckOf(maps.Clone(state))
	for name, rule := range found {
		var alert raisedAlert
		_ = json.Unmarshal([]byte(views.AlertRuleOf(rule).Alert().Value()), &alert) // what does not fit shows as a difference
		if labels, _ := types.MapValueFrom(ctx, types.StringType, alert.Metadata); len(alert.Metadata) > 0 {
			ours.SetAlertLabels(labels)
		}
		if name == namesOf(state)[0] && alert.Severity != "critical" && slices.Contains(ours.AlertSeverity().Attribute().Limits.Enum, alert.Severity) {
			ours.SetAlertSeverity(literal(alert.Severity))
		}
	}
	wanted := rulesOf(ours.Record())
	if len(refusedLabels(ours)) > 0 || slices.ContainsFunc(namesOf(state), func(name string) bool { return difference(found[name], wanted[name]) != "" }) {
		return views.DeclarativeCheckOf(state).SetManageAlertRules(types.BoolValue(false)).Record(), err
	}
	return ours.Record(), err
}

// Remark says of an exported check that it would raise no alert.
func Remark(ctx context.Context, store *remote.Store, values family.Record) string {
	check := views.DeclarativeCheckOf(values)
	if check.State().Value() != "enabled" || len(opening(values)) > 0 {
		return ""
	}
	all, err := catalog.RulesOnce(ctx, store)
	switch {
	case err != nil:
		return "Whether an alert rule covers this check could not be read."
	case check.AlertPolicy().EmitOCSFTransition().Value() && slices.ContainsFunc(statuses[:2], func(status string) bool {
		return len(all.Coverage().Of(declared.Change(check, monitoring.Status(status)))) > 0
	}):
		return ""
	case manages(values):
		return "No alert rule covers this check, so it raises no alert. Its alert_policy asks for none."
	}
	return "No alert rule covers this check, so it raises no alert. Once it is imported, delete manage_alert_rules to give it one."
}
