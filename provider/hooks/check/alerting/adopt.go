package alerting

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// AdoptRules gives an imported check the labels, the severity and the runbook of its rules, if those are just what it would keep.
// Otherwise it leaves rules alone, so that adopting a check changes nothing.
func AdoptRules(ctx context.Context, store *remote.Store, state family.Record) (family.Record, error) {
	if len(codec.ParseCheck(state).AlertStatuses()) == 0 {
		return state, nil
	}
	found, _, err := listedRules(ctx, store, state)
	adopted := withAlertSettings(state, found)
	if len(refusedLabels(adopted)) == 0 && allAreAsWanted(ruleNames(state), found, wantedRules(adopted)) {
		return adopted, err
	}
	return views.DeclarativeCheckOf(state).SetManageAlertRules(types.BoolValue(false)).Record(), err
}

// withAlertSettings copies a check, with the labels, the severity and the runbook of its rules. What does not fit then shows as drift.
func withAlertSettings(state family.Record, found rules) family.Record {
	check := views.DeclarativeCheckOf(maps.Clone(state))
	downRule := paging.KeptRuleName(check.Slug().Value(), monitoring.Down)
	for name, record := range found {
		rule := codec.Rule(record)
		if url := rule.Runbook(); url != "" && check.RunbookURL().Attribute().Limits.TextProblem(url) == "" {
			check.SetRunbookURL(types.StringValue(url))
		}
		alert := rule.Alert
		if labels := textLabels(alert); len(labels) > 0 {
			check.SetAlertLabels(types.MapValueMust(types.StringType, labels))
		}
		severity := monitoring.TextAt(alert, "severity")
		isChoice := slices.Contains(check.AlertSeverity().Attribute().Limits.Enum, severity)
		if name == downRule && isChoice && severity != paging.DefaultDownSeverity {
			check.SetAlertSeverity(types.StringValue(severity))
		}
	}
	return check.Record()
}

func textLabels(alert monitoring.Object) map[string]attr.Value {
	labels := map[string]attr.Value{}
	for key, value := range monitoring.ObjectAt(alert, "metadata") {
		if text, isText := value.(string); isText {
			labels[key] = types.StringValue(text)
		}
	}
	return labels
}

// ExportComment says of an exported check that it would raise no alert; "" if it would raise one.
func ExportComment(ctx context.Context, store *remote.Store, values family.Record) string {
	check := managedCheck(values)
	if !check.Enabled || len(check.KeptRules) > 0 {
		return ""
	}
	all, err := catalog.RulesOnce(ctx, store)
	if err != nil {
		return "Whether an alert rule covers this check could not be read."
	}
	estate := paging.Estate{Rules: all.Set()}
	for _, outcome := range estate.OutcomesOf(check) {
		if outcome.Status == monitoring.Down || outcome.Status == monitoring.Degraded {
			return ""
		}
	}
	if managesRules(values) {
		return "No alert rule covers this check, so it raises no alert. Its alert_policy asks for none."
	}
	return "No alert rule covers this check, so it raises no alert. Once it is imported, delete manage_alert_rules to give it one."
}

// LeftByDrill says why export leaves out a drill's check or rule; "" for any other.
func LeftByDrill(name string) string {
	if paging.IsDrill(name) {
		return "a fire drill has left it, and the next drill of that check clears it"
	}
	return ""
}
