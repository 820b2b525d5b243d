package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// OfRule lists what ServiceRadar accepts in an alert rule and then never fires on, or fires on always.
func OfRule(rule paging.Rule) []Finding {
	found := slices.Concat(
		ruleSignalFindings(rule),
		ruleGroupFindings(rule),
		pagesOnce(rule),
		unreadKeys(rule.Places.Event, rule.Event, families.FiredEventKeys),
		unreadKeys(rule.Places.Alert, rule.Alert, families.FiredAlertKeys),
	)
	if rule.DisablesAlert() {
		found = append(found, Finding{
			Code: NeverFires, Path: rule.Places.Alert.At, Summary: "alert.enabled is false",
			Detail: "No alert is raised, and ServiceRadar counts each firing as a failure. Set the rule's own enabled = false instead.",
		})
	}
	return found
}

// ruleSignalFindings judges a rule's match by the records that its signal brings.
func ruleSignalFindings(rule paging.Rule) []Finding {
	switch rule.Signal {
	case "": // not known yet
		return nil
	case paging.EventSignal:
		return append(matchOnEvents.review(rule.Places.Match, rule.Match), ruleOnChecksFindings(rule)...)
	case paging.MetricSignal:
		return matchOnMetrics.review(rule.Places.Match, rule.Match)
	case paging.LogSignal:
		return append(matchOnLogs.review(rule.Places.Match, rule.Match), Finding{
			Code: NeverFires, Path: rule.Places.Signal.At, Summary: `Signal "log" is never evaluated`,
			Detail: `No known ServiceRadar release hands logs to alert rules, so with "log", which is the default, the rule never fires. ` +
				`Write signal = "event" or "metric". To alert on logs, promote them with a serviceradar_event_rule that sets event.log_name, ` +
				`and count those events here with that name as match.subject_prefix.`,
		})
	}
	return []Finding{{
		Code: NeverFires, Path: rule.Places.Signal.At, Summary: fmt.Sprintf("Unknown signal %q", rule.Signal),
		Detail: `ServiceRadar either refuses it, or stores a rule that never fires. Write "event" or "metric".`,
	}}
}

// Keys of group_by that few records have.
const (
	syncSourceKey = "serviceradar.sync.integration_source_id"
	hostNameKey   = "host.name"
)

func ruleGroupFindings(rule paging.Rule) []Finding {
	var found []Finding
	add := func(code Code, summary, detail string) {
		found = append(found, Finding{Code: code, Path: rule.Places.GroupBy.At, Summary: summary, Detail: detail})
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(rule.GroupBy)))
	if len(distinct) < len(rule.GroupBy) {
		add(DropsRecords, "Repeated key of group_by", "ServiceRadar then drops every record, so the rule never fires. List each key once.")
	}
	if slices.Contains(rule.GroupBy, syncSourceKey) && !mayBeOnSyncLogs(rule) {
		add(DropsRecords, "group_by has the key of sync logs",
			"A record that lacks "+syncSourceKey+" is dropped, and only sync logs have it, so on anything else the rule never fires. "+
				"Leave that key out.")
	}
	if slices.Contains(rule.GroupBy, hostNameKey) && rule.Signal == paging.EventSignal && !matchMayMention(rule, hostNameKey) {
		add(NoHostName, "group_by has host.name",
			"A record that lacks a key is dropped, and an event promoted from syslog has no host.name. "+
				"For those, group by service_name, which holds the sender.")
	}
	return found
}

func matchMayMention(rule paging.Rule, text string) bool {
	return rule.Places.Match.IsUnknown() || strings.Contains(monitoring.AsText(rule.Match), text)
}

func mayBeOnSyncLogs(rule paging.Rule) bool {
	if rule.Signal == paging.MetricSignal {
		return false
	}
	isSeparator := func(r rune) bool { return strings.ContainsRune("._-", r) }
	for _, key := range []string{paging.SubjectPrefixKey, paging.ServiceNameKey} {
		for _, origin := range monitoring.TextsIn(rule.Match[key]) {
			if slices.Contains(strings.FieldsFunc(origin, isSeparator), "sync") {
				return true
			}
		}
	}
	return matchMayMention(rule, "serviceradar.sync.")
}
