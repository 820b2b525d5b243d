// Package alerting keeps the alert rules that a check's alert_policy asks for. ServiceRadar means to generate one
// itself, and the known releases do not.
package alerting

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
)

const (
	bucketSeconds = 60
	daySeconds    = 86400
)

const (
	healthy  = string(monitoring.Healthy)
	degraded = string(monitoring.Degraded)
	down     = string(monitoring.Down)
)

var (
	literal  = types.StringValue
	statuses = []string{down, degraded, string(monitoring.Unknown), healthy}
	groupBy  = family.TextList("check_slug", "target_key")
)

// rules holds alert rules by name.
type rules = map[string]family.Record

// keptDescription is the description of every rule that a check keeps.
const keptDescription = "Terraform keeps this rule with its check, and undoes an edit here."

func isKept(rule family.Record) bool {
	return views.AlertRuleOf(rule).Description().Value() == keptDescription
}

// ruleName is the server's own name for the rule on down. No slug holds a colon.
func ruleName(slug, status string) string {
	return strings.TrimSuffix(monitoring.CheckRulePrefix+slug+":"+status, ":"+down)
}

// DerivedStatuses are those that open an alert when the policy names none. Whoever writes a limit wants to hear of it.
func DerivedStatuses(check views.DeclarativeCheck) attr.Value {
	limits := []family.Viewer{check.HTTP().WarnLatencyMs(), check.TLS().WarnDays(), check.TCP().WarnLatencyMs()}
	for _, node := range check.Nodes().All() {
		limits = append(limits, node.ThresholdAssert().Warn())
		for _, rule := range node.DecisionTable().Rules().All() {
			if rule.Status().Value() == degraded {
				limits = append(limits, rule.Status())
			}
		}
	}
	switch {
	case slices.ContainsFunc(limits, family.Viewer.IsKnown):
		return family.TextList(down, degraded)
	case slices.ContainsFunc(limits, family.Viewer.IsUnknown) || !check.Nodes().IsFullyKnown():
		return types.ListUnknown(types.StringType)
	}
	return family.TextList(down)
}

// WithStatuses fills in the statuses that a check's policy leaves out.
func WithStatuses(values family.Record) family.Record {
	check := views.DeclarativeCheckOf(values)
	if policy := check.AlertPolicy(); policy.IsKnown() && policy.OpenOnStatuses().IsNull() {
		return views.DeclarativeCheckOf(maps.Clone(values)).SetAlertPolicy(policy.SetOpenOnStatuses(DerivedStatuses(check))).Record()
	}
	return values
}

func manages(values family.Record) bool {
	manage := views.DeclarativeCheckOf(values).ManageAlertRules()
	return manage.IsNull() || manage.Value()
}

// opening returns the statuses for which a check keeps a rule.
func opening(values family.Record) []string {
	policy := views.DeclarativeCheckOf(WithStatuses(values)).AlertPolicy()
	if !manages(values) || !policy.EmitOCSFTransition().Value() {
		return nil
	}
	asked := family.Values(policy.OpenOnStatuses())
	return slices.DeleteFunc(slices.Clone(statuses), func(status string) bool { return !slices.Contains(asked, status) })
}

// verdictMatch is an alert rule's match for the events that a check writes when a verdict changes.
type verdictMatch struct {
	AttributeEquals struct {
		CheckSlug string   `json:"check_slug"`
		ToStatus  []string `json:"to_status"`
	} `json:"attribute_equals"`
	Recovery      *verdictMatch `json:"recovery,omitempty"`
	SubjectPrefix string        `json:"subject_prefix"`
}

func matchOf(slug string, opens []string, resolves ...string) types.String {
	match, recovery := verdictMatch{SubjectPrefix: monitoring.StateChange}, verdictMatch{SubjectPrefix: monitoring.StateChange}
	match.AttributeEquals.CheckSlug, match.AttributeEquals.ToStatus, match.Recovery = slug, opens, &recovery
	recovery.AttributeEquals.CheckSlug, recovery.AttributeEquals.ToStatus = slug, resolves
	return literal(family.Document(match))
}

type raisedAlert struct {
	Metadata map[string]string `json:"metadata"`
	Severity string            `json:"severity"`
	Title    string            `json:"title"`
}

// rulesOf returns the rules that a check asks for. Its numbers are clamped as the server would clamp them.
func rulesOf(values family.Record) rules {
	check, wanted, labels := views.DeclarativeCheckOf(values), rules{}, map[string]string{}
	for key, label := range check.AlertLabels().All() {
		if label.IsKnown() {
			labels[key] = label.Value()
		}
	}
	policy, slug := check.AlertPolicy(), check.Slug().Value()
	within := func(given family.Int, least, most int64) types.Int64 {
		return types.Int64Value(min(max(given.Value(), least), most))
	}
	window := within(policy.WindowSeconds(), bucketSeconds, daySeconds).ValueInt64() / bucketSeconds * bucketSeconds
	for _, status := range opening(values) {
		alert, resolves := raisedAlert{labels, "warning", check.Name().Value() + " is " + status}, []string{healthy}
		if status == down {
			alert.Severity, resolves = cmp.Or(check.AlertSeverity().Value(), "critical"), []string{healthy, degraded}
		}
		wanted[ruleName(slug, status)] = views.AlertRuleOf(family.Record{}).SetName(literal(ruleName(slug, status))).
			SetDescription(literal(keptDescription)).
			SetEnabled(types.BoolValue(check.State().Value() == "enabled")).SetSignal(literal("event")).
			SetMatch(matchOf(slug, []string{status}, resolves...)).SetGroupBy(groupBy).
			SetPriority(within(policy.Priority(), 1, 100)).SetThreshold(within(policy.Threshold(), 1, 1000)).
			SetWindowSeconds(types.Int64Value(window)).SetBucketSeconds(types.Int64Value(bucketSeconds)).
			SetCooldownSeconds(within(policy.CooldownSeconds(), 0, daySeconds)).SetRenotifySeconds(within(policy.RenotifySeconds(), 0, 7*daySeconds)).
			SetEvent(literal(`{"message":"{summary} ({target_key})"}`)).SetAlert(literal(family.Document(alert))).Record()
	}
	return wanted
}
