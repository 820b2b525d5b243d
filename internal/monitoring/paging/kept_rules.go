package paging

import (
	"cmp"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

const (
	// keptRulePrefix starts the name of each rule that is kept for a check. The slug follows.
	keptRulePrefix = "declarative_check:"
	// KeptRuleDescription is the description of every rule that the provider keeps for a check.
	KeptRuleDescription = "Terraform keeps this rule with its check, and undoes an edit here."
	// DefaultDownSeverity is the severity of a check's alert on down, unless it names another.
	DefaultDownSeverity = "critical"
)

// CheckGroupBy is the group_by that gives each target of a check its own alert.
var CheckGroupBy = []string{slugAttribute, targetAttribute}

// KeptRuleName names a check's rule for a status. That for down has the server's own name. No slug holds a colon.
func KeptRuleName(slug string, status monitoring.Status) string {
	if status == monitoring.Down {
		return keptRulePrefix + slug
	}
	return keptRulePrefix + slug + ":" + string(status)
}

// KeptRuleNames lists every name that a rule of a check can have. That for down is the first.
func KeptRuleNames(slug string) []string {
	names := make([]string, len(graph.RuleStatuses))
	for i, status := range graph.RuleStatuses {
		names[i] = KeptRuleName(slug, status)
	}
	return names
}

// CheckOfRule returns the slug of the check that a rule is named after.
func CheckOfRule(name string) (slug string, isNamed bool) {
	rest, isNamed := strings.CutPrefix(name, keptRulePrefix)
	slug, _, _ = strings.Cut(rest, ":")
	return slug, isNamed
}

// CheckMatch is the match of a rule that opens on some statuses of a check, and resolves on others.
func CheckMatch(slug string, opens, resolves []monitoring.Status) monitoring.Object {
	match := statusMatch(slug, opens)
	match[RecoveryKey] = statusMatch(slug, resolves)
	return match
}

func statusMatch(slug string, statuses []monitoring.Status) monitoring.Object {
	words := make([]monitoring.JSON, len(statuses))
	for i, status := range statuses {
		words[i] = string(status)
	}
	return monitoring.Object{
		SubjectPrefixKey: StateChange,
		AttributesKey:    monitoring.Object{slugAttribute: slug, ToStatusAttribute: words},
	}
}

// keptRule is a check's rule for one status. Its numbers are clamped as the server would clamp them.
func keptRule(check *graph.Check, status monitoring.Status) Rule {
	policy := &check.Alerting
	severity := "warning"
	resolves := []monitoring.Status{monitoring.Healthy}
	if status == monitoring.Down {
		severity = cmp.Or(policy.Severity.Value, DefaultDownSeverity)
		resolves = append(resolves, monitoring.Degraded)
	}
	labels := monitoring.Object{}
	unknown := UnknownAlert{Severity: status == monitoring.Down && policy.Severity.IsUnknown(), AllLabels: policy.Labels.IsUnknown()}
	for _, label := range policy.Labels.Entries {
		if label.Value.IsKnown() {
			labels[label.Key] = label.Value.Value
		} else if label.Value.IsUnknown() {
			unknown.Labels = append(unknown.Labels, label.Key)
		}
	}
	return Rule{
		Name:            KeptRuleName(check.Slug.Value, status),
		Description:     KeptRuleDescription,
		Enabled:         check.IsEnabled(),
		Signal:          EventSignal,
		Match:           CheckMatch(check.Slug.Value, []monitoring.Status{status}, resolves),
		GroupBy:         CheckGroupBy,
		Event:           monitoring.Object{"message": pageText(policy.Runbook.Value)},
		Alert:           monitoring.Object{"metadata": labels, "severity": severity, "title": check.Name.Value + " is " + string(status)},
		Priority:        policy.Priority.Clamped(),
		Threshold:       policy.Threshold.Clamped(),
		WindowSeconds:   policy.WindowSeconds.Clamped() / graph.BucketSeconds * graph.BucketSeconds,
		BucketSeconds:   graph.BucketSeconds,
		CooldownSeconds: policy.CooldownSeconds.Clamped(),
		RenotifySeconds: policy.RenotifySeconds.Clamped(),
		Unknown:         unknown,
	}
}
