// Package audit follows every enabled check and alert rule of a server to a person, today or after a plan. It only reads.
package audit

import (
	"context"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/tfstate"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// auditor reads a report off the outcomes of a server's estate.
type auditor struct {
	*server
	states *states

	// outcomes and found are by the object that they are reported with.
	outcomes map[paging.Subject][]paging.Outcome
	found    map[paging.Subject][]findings.Finding

	report Report
}

// Run audits a server. With instances, only those objects decide the exit code. With none, every object does that the
// server does not own.
func Run(ctx context.Context, store *remote.Store, instances []tfstate.Instance) (Report, error) {
	server, err := readServer(ctx, store, reviewCheck)
	if err != nil {
		return Report{}, err
	}
	if err := server.observe(ctx, store); err != nil {
		return Report{}, err
	}
	server.notes = append(server.notes, unwatchedAgents(server.estate.Checks)...)
	if err := server.reviewParked(ctx, store); err != nil {
		return Report{}, err
	}
	states, err := readStates(instances, server)
	if err != nil {
		return Report{}, err
	}

	a := auditor{
		server: server, states: states,
		outcomes: map[paging.Subject][]paging.Outcome{},
		found:    map[paging.Subject][]findings.Finding{},
	}
	a.follow()
	if err := server.watch(ctx, store, a.outcomes); err != nil {
		return Report{}, err
	}
	a.report = Report{Notes: append(server.notes, states.notes...), Objects: []Object{}, DisabledChecks: pausedChecks(server.estate.Checks)}
	for _, o := range server.objects {
		a.reportObject(o)
	}
	for _, instance := range states.missing {
		gone := &object{family: inventory.FamilyOf(instance.Type), id: instance.ID, name: instance.Address}
		gone.subject.Key = instance.Key
		a.add(gone, []findings.Finding{findings.OfStopped("deleted")})
	}
	return a.report, nil
}

// follow gives each object its outcomes and their findings.
func (a *auditor) follow() {
	all := a.estate.Outcomes()
	for _, f := range findings.OfEstate(a.estate, all) {
		a.found[f.Subject] = append(a.found[f.Subject], f.Finding)
	}
	for _, outcome := range all {
		a.outcomes[outcome.Source] = append(a.outcomes[outcome.Source], outcome)
		if outcome.RaisedBy != outcome.Source {
			a.followForRule(outcome)
		}
	}
}

// followForRule gives a rule that covers checks the outcome for one of them: the first that is untold, if any is.
func (a *auditor) followForRule(outcome paging.Outcome) {
	rule := outcome.RaisedBy
	if chosen := a.outcomes[rule]; chosen != nil && (chosen[0].IsUntold() || !outcome.IsUntold()) {
		return
	}
	outcome.Status = ""
	a.outcomes[rule] = []paging.Outcome{outcome}
	if outcome.IsUntold() {
		a.found[rule] = append(a.found[rule], findings.Untold(outcome))
	}
}

func (a *auditor) reportObject(o *object) {
	switch {
	case paging.IsDrill(o.subject.Key):
		a.add(o, []findings.Finding{findings.OfDrill()})
	case o.isOrphan:
		a.add(o, append([]findings.Finding{findings.OfOrphanedRule()}, o.own...))
	case !o.isEnabled && a.states.wantEnabled(o):
		a.add(o, []findings.Finding{findings.OfStopped("disabled")})
	case o.isEnabled && !o.isPartOfCheck:
		a.add(o, slices.Concat(a.found[o.subject], o.own))
	}
}

// add puts an object into the report, and says which of its findings are gaps.
func (a *auditor) add(o *object, found []findings.Finding) {
	reported := Object{
		Type:     o.family.TypeName(),
		ID:       inventory.Printable(o.id),
		Name:     inventory.Printable(o.name),
		Slug:     inventory.Printable(o.slug()),
		Address:  inventory.Printable(a.states.addressOf(o)),
		Ignored:  a.reasonToIgnore(o),
		Alerts:   alertsOf(a.outcomes[o.subject]),
		Outages:  append([]Outage{}, o.outages...),
		Findings: []Finding{},
		family:   o.family,
	}
	for _, finding := range found {
		isAccepted := finding.IsAccepted(a.states.acceptedBy(o))
		isGap := finding.IsAlwaysGap || finding.CountsAsGap() && !isAccepted && reported.Ignored == ""
		if isGap {
			a.report.Gaps++
		}
		reported.Findings = append(reported.Findings, findingOf(finding, isAccepted, isGap))
	}
	a.report.Objects = append(a.report.Objects, reported)
}

// reasonToIgnore does not count a rule whose check is gone as owned elsewhere, since nothing else will delete it.
// A destroyed route is in no state, and yet can take the alerts of all.
func (a *auditor) reasonToIgnore(o *object) Reason {
	switch {
	case o.isOwnedElsewhere && !o.isOrphan:
		return OwnedElsewhere
	case a.states.leaveOut(o) && !o.isDestroyedRoute():
		return NotInState
	}
	return ""
}

func findingOf(f findings.Finding, isAccepted, isGap bool) Finding {
	return Finding{Code: f.Name, Level: f.Level, Summary: oneLine(f.Summary), Detail: oneLine(f.Detail), Accepted: isAccepted, Gap: isGap}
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
			Status: outcome.Status, Rule: inventory.Printable(outcome.RaisedBy.Key), Severity: outcome.Alert.Severity(), Told: told,
			Unsure: outcome.IsUnsure,
		})
	}
	return alerts
}

func oneLine(text string) string { return inventory.Printable(strings.Join(strings.Fields(text), " ")) }
