// Package audit follows every enabled check and alert rule of a server to a person. It only reads.
package audit

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/tfstate"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/declared"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// Options hold the states whose objects decide, and the provider's own judgement of an object.
type Options struct {
	State []tfstate.Instance // none lets every object decide that the server does not own
	// Findings lists the faults of a row by itself, and Review those of a route that hang on the rest of the server.
	Findings func(*family.Family, family.Record) []findings.Finding
	Review   func(family.Record, monitoring.Routing, []monitoring.Rule) []findings.Finding
}

// gapCodes are the warnings that count as gaps, as every error does.
var gapCodes = []findings.Code{findings.NoAlertRule, findings.AlertsTwice, findings.NobodyIsTold, findings.StaleVerdict, findings.OrphanedRule}

type auditor struct {
	Options
	server
	coverage monitoring.Coverage
	accepted map[string][]string         // by stateKey, for each object of the states
	ownRules map[string][]family.Record  // by slug, the enabled rules that are named after an enabled check
	raised   map[string]monitoring.Alert // by rule ID, its alert for a check: one that reaches nobody, if any does
}

func stateKey(f *family.Family, id string) string { return f.Name + " " + strings.ToLower(id) }

// Run audits a server.
func Run(ctx context.Context, store *remote.Store, options Options) (_ Report, err error) {
	a := auditor{Options: options, accepted: map[string][]string{}, ownRules: map[string][]family.Record{}, raised: map[string]monitoring.Alert{}}
	if a.server, err = read(ctx, store); err != nil {
		return Report{}, err
	}
	if err = a.readState(); err != nil {
		return Report{}, err
	}
	for _, row := range a.enabled(families.DeclarativeCheck) {
		a.ownRules[views.DeclarativeCheckOf(row).Slug().Value()] = nil
	}
	var rules []monitoring.Rule
	var otherRules []family.Record
	for _, row := range a.enabled(families.AlertRule) {
		rule := declared.Rule(row)
		rules = append(rules, rule)
		slug, isNamed := monitoring.CheckOfRule(rule.Name)
		if own, found := a.ownRules[slug]; found && isNamed {
			a.ownRules[slug] = append(own, row)
		} else {
			otherRules = append(otherRules, row)
		}
	}
	a.coverage = monitoring.NewCoverage(rules)

	report := Report{Notes: a.notes, Objects: []Object{}}
	add := func(f *family.Family, row family.Record, alerts []Alert, found []findings.Finding) {
		object := a.judge(f, row, alerts, append(found, a.Findings(f, row)...))
		report.Objects, report.Gaps = append(report.Objects, object), report.Gaps+object.gaps()
	}
	for _, row := range a.enabled(families.DeclarativeCheck) {
		alerts, found := a.followCheck(views.DeclarativeCheckOf(row))
		add(families.DeclarativeCheck, row, alerts, found)
	}
	orphans := catalog.OrphanedRules(a.rows[families.AlertRule], a.rows[families.DeclarativeCheck])
	for _, row := range orphans {
		add(families.AlertRule, row, nil, []findings.Finding{{Code: findings.OrphanedRule, Summary: "The rule has outlived its check",
			Detail: "It would alert for the next check that takes the slug. Delete it in ServiceRadar."}})
	}
	for _, row := range slices.DeleteFunc(otherRules, func(row family.Record) bool { return slices.ContainsFunc(orphans, row.SameObject) }) {
		rule := declared.Rule(row)
		raised := []monitoring.Alert{a.raised[rule.ID]}
		if raised[0] == nil { // it covers no check
			raised = rule.Forecasts()
		}
		alerts, found := a.follow(rule.Name, "", raised...)
		add(families.AlertRule, row, alerts, found)
	}
	for _, row := range a.enabled(families.EventRule) {
		alerts, found := a.follow(families.EventRule.Title(row), "", declared.EventRuleAlerts(row)...)
		add(families.EventRule, row, alerts, found)
	}
	for _, row := range a.enabled(families.NotificationRoute) {
		add(families.NotificationRoute, row, nil, a.Review(row, a.routing, rules))
	}
	return report, nil
}

// readState refuses the states of another root or server, under which nothing would decide and every audit would pass.
func (a *auditor) readState() error {
	ours := false
	for _, instance := range a.State {
		f := inventory.FamilyOf(instance.Type)
		if ours = ours || f != nil && !instance.Data; slices.Contains(audited, f) && !instance.Data {
			key := stateKey(f, instance.ID)
			a.accepted[key] = append(a.accepted[key], instance.Accepted...)
		}
	}
	if len(a.State) > 0 && !ours {
		return errors.New("no given state holds a ServiceRadar resource, so it is another root's or workspace's")
	}
	missing := len(a.accepted)
	for f, rows := range a.rows {
		for _, row := range rows {
			if _, held := a.accepted[stateKey(f, row.Text(family.ID))]; held {
				missing--
			}
		}
	}
	if missing > 0 && missing == len(a.accepted) {
		return errors.New("the server shows none of the state's checks, rules and routes. Check that the state and SERVICERADAR_ENDPOINT are of the same environment, and that the account may view them")
	} else if missing > 0 {
		a.notes = append(a.notes, fmt.Sprintf("The server does not show %d of the state's checks, rules and routes, so they were not audited.", missing))
	}
	return nil
}

func (a *auditor) followCheck(check views.DeclarativeCheck) (alerts []Alert, found []findings.Finding) {
	policy := check.AlertPolicy()
	emits, covering := policy.EmitOCSFTransition().Value(), map[monitoring.Status]int{}
	for _, status := range monitoring.Outages {
		if !emits {
			break
		}
		change := declared.Change(check, status)
		var names []string
		for _, rule := range a.coverage.Of(change) {
			raised := rule.ForecastOf(change)
			followed, untold := a.follow(rule.Name, status, raised)
			if _, seen := a.raised[rule.ID]; !seen || untold != nil {
				a.raised[rule.ID] = raised
			}
			alerts, found, names = append(alerts, followed...), append(found, untold...), append(names, rule.Name)
		}
		if covering[status] = len(names); len(names) > 1 {
			found = append(found, findings.Finding{Code: findings.AlertsTwice, Summary: fmt.Sprintf("The rules %q all open on %s", names, status), Detail: "Each raises its own alert. Keep one."})
		}
	}
	degradedAlone := covering[monitoring.Degraded] > 0 && slices.Equal(family.Values(policy.OpenOnStatuses()), []string{string(monitoring.Degraded)})
	if covering[monitoring.Down] == 0 && !degradedAlone {
		remedy := map[bool]string{true: "Have the check keep its own rules, or add an enabled one with a threshold of 1.", false: "With emit_ocsf_transition = false, the check writes no event for a rule to see."}
		found = append(found, findings.Finding{Code: findings.NoAlertRule, Summary: "No alert rule opens when the check is down", Detail: remedy[emits]})
	}
	for _, row := range a.ownRules[check.Slug().Value()] {
		for _, f := range a.Findings(families.AlertRule, row) {
			f.Summary += fmt.Sprintf(" (rule %q)", families.AlertRule.Title(row))
			found = append(found, f)
		}
	}
	return alerts, append(found, a.staleness(check)...)
}

// follow returns who is told of each alert that a rule raises, and a finding for each that nobody is told of.
func (a *auditor) follow(rule string, status monitoring.Status, raised ...monitoring.Alert) (alerts []Alert, found []findings.Finding) {
	for _, one := range raised {
		severity, _ := one["severity"].(string)
		alert, delivery := Alert{Status: status, Rule: inventory.Printable(rule), Severity: severity, Told: []Message{}}, a.routing.Follow(one)
		for _, m := range delivery.Messages {
			alert.Told = append(alert.Told, Message{
				Channel: inventory.Printable(m.Channel.Name), Route: inventory.Printable(m.Route.Name), AfterSeconds: m.AfterSeconds,
				Condition: inventory.Printable(m.Condition), Scheduled: m.Route.HasSchedule, Sure: m.Sure,
			})
		}
		if alerts = append(alerts, alert); delivery.WhyNone == "" {
			continue
		}
		detail := "It has no labels for a route to match."
		if labels := monitoring.Labels(one); len(labels) > 0 {
			detail = fmt.Sprintf("Its labels are %q.", slices.Sorted(maps.Keys(labels))) // a value can be a URL
		}
		found = append(found, findings.Finding{
			Code: findings.NobodyIsTold, Summary: fmt.Sprintf("Nobody is told of the %s alert of rule %q: %s", severity, rule, delivery.WhyNone), Detail: detail,
		})
	}
	return alerts, found
}

// judge says which of an object's findings are gaps.
func (a *auditor) judge(f *family.Family, row family.Record, alerts []Alert, found []findings.Finding) Object {
	id := row.Text(family.ID)
	accepted, held := a.accepted[stateKey(f, id)]
	object := Object{
		Type: f.TypeName(), ID: inventory.Printable(id), Name: inventory.Printable(f.Title(row)), noun: f.Noun,
		Alerts: append([]Alert{}, alerts...), Findings: []Finding{},
	}
	isOrphan := slices.ContainsFunc(found, func(one findings.Finding) bool { return one.Code == findings.OrphanedRule })
	if f.OwnedElsewhere.Owns(row) && !isOrphan {
		object.Ignored = OwnedElsewhere
	} else if len(a.State) > 0 && !held {
		object.Ignored = NotInState
	}
	for _, one := range found {
		object.Findings = append(object.Findings, Finding{
			Code: one.Name, Level: one.Level, Summary: oneLine(one.Summary), Detail: oneLine(one.Detail), Accepted: one.IsAccepted(accepted),
			Gap: object.Ignored == "" && !one.IsAccepted(accepted) && (one.Level == findings.Error || slices.Contains(gapCodes, one.Code)),
		})
	}
	return object
}

func oneLine(text string) string { return inventory.Printable(strings.Join(strings.Fields(text), " ")) }
