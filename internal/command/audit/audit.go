// Package audit follows every enabled check and alert rule of a server to a person. It only reads.
package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/tfstate"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// auditor reads a report off the answer of a server's estate.
type auditor struct {
	server *server
	states *states
	estate paging.Estate
	answer paging.Answer

	checks []auditedCheck
	// rulesOfCheck holds, by slug, the enabled rules that are named after an enabled check. They are reported with it.
	rulesOfCheck map[string][]paging.Rule
	otherRules   []auditedRule

	report Report
}

// auditedCheck is what is kept of a check's graph, which is too large to hold for thousands.
type auditedCheck struct {
	paging.Check
	row family.Record
	own []findings.Finding
}

type auditedRule struct {
	paging.Rule
	row family.Record
}

// Run audits a server. With instances, only those objects decide the exit code. With none, every object does that the
// server does not own.
func Run(ctx context.Context, store *remote.Store, instances []tfstate.Instance) (Report, error) {
	server, err := readServer(ctx, store)
	if err != nil {
		return Report{}, err
	}
	states, err := readStates(instances, server)
	if err != nil {
		return Report{}, err
	}
	a := auditor{server: server, states: states, report: Report{Notes: append(server.notes, states.notes...), Objects: []Object{}}}
	a.buildEstate()
	a.answer = a.estate.Answer()

	a.reportChecks()
	a.reportRules()
	a.reportEventRules()
	a.reportRoutes()
	return a.report, nil
}

// buildEstate parses each enabled check and rule, once.
func (a *auditor) buildEstate() {
	a.estate.Routing = a.server.routing
	a.rulesOfCheck = map[string][]paging.Rule{}
	for _, row := range a.server.enabled(families.DeclarativeCheck) {
		parsed := codec.ParseCheck(row)
		parsed.AssumeAgentTimeouts()
		check := auditedCheck{Check: paging.NewCheck(parsed), row: row, own: findings.OfCheck(parsed)}
		a.checks = append(a.checks, check)
		a.estate.Checks = append(a.estate.Checks, check.Check)
		a.rulesOfCheck[check.Slug] = nil
	}

	var rules []paging.Rule
	for _, row := range a.server.enabled(families.AlertRule) {
		rule := codec.Rule(row)
		rules = append(rules, rule)
		slug, isNamed := paging.CheckOfRule(rule.Name)
		if siblings, hasCheck := a.rulesOfCheck[slug]; isNamed && hasCheck {
			a.rulesOfCheck[slug] = append(siblings, rule)
		} else {
			a.otherRules = append(a.otherRules, auditedRule{Rule: rule, row: row})
		}
	}
	a.estate.Rules = paging.NewRuleSet(rules)

	for _, row := range a.server.enabled(families.EventRule) {
		a.estate.EventRules = append(a.estate.EventRules, codec.EventRule(row))
	}
}

func (a *auditor) reportChecks() {
	for _, check := range a.checks {
		outcomes := a.answer.OfCheck[check.Slug]
		found := findings.OfCheckOutcomes(check.Check, outcomes)
		for _, rule := range a.rulesOfCheck[check.Slug] {
			for _, f := range findings.OfRule(rule) {
				f.Summary += fmt.Sprintf(" (rule %q)", rule.Name)
				found = append(found, f)
			}
		}
		silence := a.server.silenceOf(views.DeclarativeCheckOf(check.row))
		a.add(families.DeclarativeCheck, check.row, outcomes, slices.Concat(found, findings.OfSilence(silence), check.own))
	}
}

// reportRules begins with the rules whose check is gone, enabled or not.
func (a *auditor) reportRules() {
	isOrphan := map[string]bool{}
	for _, row := range catalog.OrphanedRules(a.server.rows[families.AlertRule], a.server.rows[families.DeclarativeCheck]) {
		rule := codec.Rule(row)
		isOrphan[rule.ID] = true
		a.add(families.AlertRule, row, nil, append([]findings.Finding{findings.OfOrphanedRule()}, findings.OfRule(rule)...))
	}
	for _, rule := range a.otherRules {
		if !isOrphan[rule.ID] {
			outcomes := a.answer.OfRule[rule.ID]
			a.add(families.AlertRule, rule.row, outcomes, append(findings.OfOutcomes(outcomes), findings.OfRule(rule.Rule)...))
		}
	}
}

func (a *auditor) reportEventRules() {
	for i, row := range a.server.enabled(families.EventRule) {
		rule := a.estate.EventRules[i]
		outcomes := a.answer.OfEventRule[rule.ID]
		a.add(families.EventRule, row, outcomes, append(findings.OfOutcomes(outcomes), findings.OfEventRule(rule)...))
	}
}

func (a *auditor) reportRoutes() {
	for _, row := range a.server.enabled(families.NotificationRoute) {
		route := codec.Route(row)
		a.add(families.NotificationRoute, row, nil, append(findings.OfRouteInEstate(route, a.estate), findings.OfRoute(route)...))
	}
}

// add puts an object into the report, and says which of its findings are gaps.
func (a *auditor) add(f *family.Family, row family.Record, outcomes []paging.Outcome, found []findings.Finding) {
	object := Object{
		Type:     f.TypeName(),
		ID:       inventory.Printable(row.Text(family.ID)),
		Name:     inventory.Printable(f.Title(row)),
		Ignored:  a.reasonToIgnore(f, row, found),
		Alerts:   alertsOf(outcomes),
		Findings: []Finding{},
		noun:     f.Noun,
	}
	acceptedCodes := a.states.acceptedBy(f, row)
	for _, finding := range found {
		isAccepted := finding.IsAccepted(acceptedCodes)
		isGap := finding.CountsAsGap() && !isAccepted && object.Ignored == ""
		if isGap {
			a.report.Gaps++
		}
		object.Findings = append(object.Findings, Finding{
			Code:     finding.Name,
			Level:    finding.Level,
			Summary:  oneLine(finding.Summary),
			Detail:   oneLine(finding.Detail),
			Accepted: isAccepted,
			Gap:      isGap,
		})
	}
	a.report.Objects = append(a.report.Objects, object)
}

// reasonToIgnore does not count a rule whose check is gone as owned elsewhere, since nothing else will delete it.
func (a *auditor) reasonToIgnore(f *family.Family, row family.Record, found []findings.Finding) Reason {
	isOrphan := slices.ContainsFunc(found, func(finding findings.Finding) bool { return finding.Code == findings.OrphanedRule })
	switch {
	case f.OwnedElsewhere.Owns(row) && !isOrphan:
		return OwnedElsewhere
	case a.states.leaveOut(f, row):
		return NotInState
	}
	return ""
}

func alertsOf(outcomes []paging.Outcome) []Alert {
	alerts := []Alert{}
	for _, outcome := range outcomes {
		told := []Message{}
		for _, m := range outcome.Messages {
			told = append(told, Message{
				Channel:      inventory.Printable(m.Channel.Name),
				Route:        inventory.Printable(m.Route.Name),
				AfterSeconds: m.AfterSeconds,
				Condition:    inventory.Printable(m.Condition),
				Scheduled:    m.Route.HasSchedule,
				Sure:         m.Sure,
			})
		}
		alerts = append(alerts, Alert{
			Status: outcome.Status, Rule: inventory.Printable(outcome.RuleName), Severity: outcome.Alert.Severity(), Told: told,
		})
	}
	return alerts
}

func oneLine(text string) string { return inventory.Printable(strings.Join(strings.Fields(text), " ")) }
