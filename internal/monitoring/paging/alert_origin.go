package paging

import "github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"

// Origin is where an alert of the server comes from. All of it is empty for an alert that no stateful rule raised.
type Origin struct {
	// RuleName is the name that the rule had when it fired.
	RuleID, RuleName string
	// Slug is that of the check; "" where neither the rule's groups nor its name tell.
	Slug string
}

// Origin reads what the server has added to the alert's metadata.
func (a Alert) Origin() Origin {
	metadata := a.metadata()
	origin := Origin{
		RuleID:   monitoring.TextAt(metadata, ruleIDKey),
		RuleName: monitoring.TextAt(metadata, ruleNameKey),
		Slug:     monitoring.TextAt(monitoring.ObjectAt(metadata, groupValuesKey), slugAttribute),
	}
	if slug, isNamed := CheckOfRule(origin.RuleName); isNamed && origin.Slug == "" {
		origin.Slug = slug
	}
	return origin
}

// Label is a member of the alert's metadata, as text.
func (a Alert) Label(key string) string { return monitoring.AsText(a.metadata()[key]) }
