package paging

import "github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"

// Origin is where an alert of the server comes from. All of it is empty for an alert that no stateful rule raised.
type Origin struct {
	// RuleName is the name that the rule had when it fired.
	RuleID, RuleName string
	// Slug is that of the check; "" where neither the rule's groups nor its name tell.
	Slug string
	// TargetKey is "" unless the rule groups by it.
	TargetKey string
}

// Origin reads what the server has added to the alert's metadata.
func (a Alert) Origin() Origin {
	metadata := a.metadata()
	origin := Origin{
		RuleID:    monitoring.TextAt(metadata, ruleIDKey),
		RuleName:  monitoring.TextAt(metadata, ruleNameKey),
		Slug:      monitoring.TextAt(a.groupValues(), slugAttribute),
		TargetKey: monitoring.TextAt(a.groupValues(), targetAttribute),
	}
	if slug, isNamed := CheckOfRule(origin.RuleName); isNamed && origin.Slug == "" {
		origin.Slug = slug
	}
	return origin
}

// Label is a member of the alert's metadata, as text.
func (a Alert) Label(key string) string { return monitoring.AsText(a.metadata()[key]) }

func (a Alert) groupValues() monitoring.Object {
	return monitoring.ObjectAt(a.metadata(), groupValuesKey)
}

// MayBeAbout is false where the alert's group names another check or another target.
func (a Alert) MayBeAbout(check Check, targetKey string) bool {
	event := StatusChange{CheckID: check.ID, Slug: check.Slug, TargetKey: targetKey}.Event()
	for _, key := range []string{checkIDAttribute, slugAttribute, targetAttribute, deviceAttribute, serviceAttribute} {
		if value := monitoring.TextAt(a.groupValues(), key); value != "" && value != monitoring.TextAt(event.Attributes, key) {
			return false
		}
	}
	return true
}

// MayHaveRaised goes by the title and the log_name that the rule sets, since an alert does not name its event rule.
func (r *EventRule) MayHaveRaised(alert Alert) bool {
	settings, asksForAlert := r.alertSettings()
	title := monitoring.TextAt(settings, "title")
	logName := monitoring.TextAt(r.Event, "log_name")
	switch {
	case !asksForAlert || alert.Origin().RuleName != "":
		return false
	case title != "":
		return title == monitoring.TextAt(alert.Fields, "title")
	}
	return logName != "" && logName == monitoring.TextAt(alert.metadata(), "log_name")
}
