package audit

import (
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

func byRule(alerts []catalog.OpenAlert) map[string][]catalog.OpenAlert {
	indexed := map[string][]catalog.OpenAlert{}
	for _, alert := range alerts {
		name := alert.Alert.Origin().RuleName
		indexed[name] = append(indexed[name], alert)
	}
	return indexed
}

func (w *watcher) rulesOnDown(slug string) []*paging.Rule {
	var rules []*paging.Rule
	for _, outcome := range w.outcomes[w.checks[slug].subject] {
		if outcome.Status == monitoring.Down {
			rules = append(rules, outcome.Rule)
		}
	}
	return rules
}

// alertsOfTarget picks the alerts that stand for a target being down.
func (w *watcher) alertsOfTarget(alerts map[string][]catalog.OpenAlert, result catalog.CheckResult) []catalog.OpenAlert {
	var picked []catalog.OpenAlert
	for _, rule := range w.rulesOnDown(result.Slug) {
		for _, alert := range alerts[rule.Name] {
			if alert.Alert.MayBeAbout(w.estate.Checks[result.Slug], result.Target) {
				picked = append(picked, alert)
			}
		}
	}
	return picked
}

// ownerOf is the check that an alert is about, or else its rule. An alert that has neither becomes an object itself.
func (w *watcher) ownerOf(alert catalog.OpenAlert) *object {
	origin := alert.Alert.Origin()
	if check := w.checks[origin.Slug]; check != nil {
		return check
	}
	if rule := w.owners[paging.Subject{Kind: paging.RuleKind, Key: origin.RuleName}]; rule != nil {
		return rule
	}
	for i := range w.estate.EventRules {
		if rule := &w.estate.EventRules[i]; rule.MayHaveRaised(alert.Alert) {
			return w.owners[rule.Subject()]
		}
	}
	ownerless := &object{family: families.Alert, id: alert.ID, name: alert.Title, isEnabled: true}
	w.objects = append(w.objects, ownerless)
	return ownerless
}
