package findings

import (
	"fmt"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// One outage alerts twice where paging.Overlaps says so. The functions here word that for whoever can mend it: the reader
// of an audit, the author of the check, and the author of the rule.

func overlapInAudit(overlap paging.Overlap) Finding {
	return Finding{
		Code:    AlertsTwice,
		Summary: fmt.Sprintf("The rules %q all open on %s", overlap.RuleNames, overlap.Status),
		Detail:  "Each raises its own alert. Keep one.",
	}
}

// SecondAlertByCheck finds a rule that a planned check would add where one of the server's already opens. subject names
// the check.
func SecondAlertByCheck(check paging.Check, subject string, rules paging.RuleSet) (finding Finding, found bool) {
	estate := paging.Estate{Rules: rules}
	for _, overlap := range paging.Overlaps(estate.OutcomesOf(check)) {
		kept, isKept := check.KeptRules[overlap.Status]
		if !isKept || rules.HasEnabled(kept.Name) {
			continue
		}
		return Finding{
			Code:    AlertsTwice,
			Summary: "One outage of " + subject + " would alert twice",
			Detail: fmt.Sprintf("The check keeps an alert rule for %q, and the enabled rule %q already opens on that. Either:\n\n"+
				"  - keep that rule, and set manage_alert_rules = false on the check; or\n"+
				"  - delete or disable that rule, in an apply with manage_alert_rules = false, and then take that line out again.",
				overlap.Status, overlap.RuleNames[1]),
		}, true
	}
	return Finding{}, false
}

// SecondAlertsByRule has a finding for each planned check that keeps a rule for a status on which a planned rule opens.
func SecondAlertsByRule(rule paging.Rule, checks []paging.Check) []Finding {
	rule.Threshold = 1 // with a higher one it still alerts a second time, for a check that flaps
	estate := paging.Estate{Rules: paging.NewRuleSet([]paging.Rule{rule})}
	var found []Finding
	for _, check := range checks {
		if len(paging.Overlaps(estate.OutcomesOf(check))) > 0 {
			found = append(found, Finding{
				Code: AlertsTwice, Path: rule.Places.Match.At, Summary: "One outage would alert twice",
				Detail: fmt.Sprintf("Check %q keeps a rule for the same status. "+
					"Delete this rule, or set alert_policy = { open_on_statuses = [] } on the check.", check.Slug),
			})
		}
	}
	return found
}
