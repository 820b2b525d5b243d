package audit

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/tfstate"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// RunPlan lays a plan over the server's estate, and reports what that changes.
func RunPlan(ctx context.Context, store *remote.Store, changes []tfstate.Change) (PlanReport, error) {
	plan, err := readPlan(changes)
	if err != nil {
		return PlanReport{}, err
	}
	// A root without monitoring needs no credential that can read it.
	if len(plan.edits) == 0 {
		return PlanReport{Notes: []string{}, Changes: []Change{}, Findings: []PlanFinding{}}, nil
	}
	server, err := readServer(ctx, store, placeCheck)
	if err != nil {
		return PlanReport{}, err
	}
	if !plan.isOf(server) {
		return PlanReport{}, errors.New("the server shows none of the plan's checks, rules and routes. Check that the plan " + sameEnvironment)
	}
	c := comparison{
		plan:     plan,
		before:   judge(server.estate, plan.renamed),
		after:    judge(server.estate.With(plan.edits...), nil),
		foreign:  map[paging.Subject]bool{},
		redactor: plan.redactor(),
	}
	for _, o := range server.objects {
		_, isPlanned := plan.blocks[o.subject]
		c.foreign[o.subject] = o.isOwnedElsewhere && !isPlanned
	}
	return c.report(server.notes), nil
}

// alertKey names the alerts of one object that have one status or, for a rule, one severity.
type alertKey struct {
	source paging.Subject
	which  string
}

// judged is an estate with its outcomes and findings.
type judged struct {
	paging.Estate
	outcomes map[alertKey][]paging.Outcome
	found    []findings.Placed
	// inForce holds the checks, and the rules that raise an alert of their own.
	inForce map[paging.Subject]bool
}

// judge files everything under the names that the objects have after the plan.
func judge(estate paging.Estate, renamed map[paging.Subject]paging.Subject) judged {
	j := judged{Estate: estate, outcomes: map[alertKey][]paging.Outcome{}, inForce: map[paging.Subject]bool{}}
	for _, check := range estate.Checks {
		if subject := cmp.Or(renamed[check.Subject()], check.Subject()); check.Enabled {
			j.inForce[subject] = true
			j.outcomes[alertKey{subject, string(monitoring.Down)}] = nil
		}
	}
	all := estate.Outcomes()
	for _, outcome := range all {
		key := alertKey{cmp.Or(renamed[outcome.Source], outcome.Source), outcome.Case()}
		j.inForce[key.source] = true
		j.outcomes[key] = append(j.outcomes[key], outcome)
	}
	j.found = findings.OfEstate(estate, all)
	for i, f := range j.found {
		j.found[i].Subject = cmp.Or(renamed[f.Subject], f.Subject)
	}
	return j
}

type comparison struct {
	*plan
	before, after judged
	// foreign marks the server's own objects, whose findings are never gaps.
	foreign  map[paging.Subject]bool
	redactor *strings.Replacer
}

func (c comparison) report(notes []string) PlanReport {
	report := PlanReport{Notes: notes, Changes: []Change{}, Findings: []PlanFinding{}}
	opensGap := map[alertKey]bool{}
	for _, f := range c.newFindings() {
		isAccepted := slices.ContainsFunc(f.Involves, func(s paging.Subject) bool { return f.IsAccepted(c.blocks[s].accepted) })
		isGap := f.CountsAsGap() && !isAccepted && !c.foreign[f.Subject]
		if isGap {
			report.Gaps++
			opensGap[alertKey{f.Subject, f.Case}] = true
		}
		finding := findingOf(f.Finding, isAccepted, isGap)
		finding.Summary = c.redactor.Replace(finding.Summary)
		finding.Detail = c.redactor.Replace(finding.Detail)
		report.Findings = append(report.Findings, PlanFinding{Named: c.name(f.Subject), Finding: finding})
	}
	for _, key := range c.alertKeys() {
		before, after := c.describeBefore(key), c.describeAfter(key)
		if before != after {
			report.Changes = append(report.Changes, Change{
				Named: c.name(key.source), When: whenOf(key), Before: before, After: after, Gap: opensGap[key],
			})
		}
	}
	return report
}

// newFindings takes an outage that had no rule, and now has no route, for the gap that was there.
func (c comparison) newFindings() []findings.Placed {
	type key struct {
		alertKey
		code  string
		isGap bool
	}
	keyOf := func(f findings.Placed) key {
		if f.Code == findings.NoAlertRule {
			f.Code = findings.NobodyIsTold
		}
		return key{alertKey{f.Subject, f.Case}, f.Name, f.CountsAsGap()}
	}
	wasThere := map[key]bool{}
	for _, f := range c.before.found {
		wasThere[keyOf(f)] = true
	}
	return slices.DeleteFunc(c.after.found, func(f findings.Placed) bool { return wasThere[keyOf(f)] })
}

// alertKeys puts checks first, and a check's gravest status first.
func (c comparison) alertKeys() []alertKey {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(c.before.outcomes)), maps.Keys(c.after.outcomes))
	kinds := []paging.Kind{paging.CheckKind, paging.RuleKind, paging.EventRuleKind}
	slices.SortFunc(keys, func(x, y alertKey) int {
		return cmp.Or(
			cmp.Compare(slices.Index(kinds, x.source.Kind), slices.Index(kinds, y.source.Kind)),
			cmp.Compare(x.source.Key, y.source.Key),
			cmp.Compare(monitoring.Status(y.which).Rank(), monitoring.Status(x.which).Rank()),
			cmp.Compare(x.which, y.which),
		)
	})
	return slices.Compact(keys)
}

func (c comparison) name(s paging.Subject) Named {
	estate := c.after.Estate
	if _, isKept := estate.Checks[s.Key]; !isKept {
		estate = c.before.Estate
	}
	return Named{
		Kind:    s.Kind,
		Name:    c.redactor.Replace(inventory.Printable(estate.Name(s))),
		Address: inventory.Printable(c.blocks[s].address),
	}
}

func whenOf(key alertKey) string {
	if key.source.Kind == paging.CheckKind {
		return key.which
	}
	return "it fires as " + cmp.Or(key.which, "(unknown)")
}

func (c comparison) describeBefore(key alertKey) string {
	if !c.before.inForce[key.source] {
		return "(new)"
	}
	return c.describe(c.before, key)
}

func (c comparison) describeAfter(key alertKey) string {
	_, isKept := c.after.Checks[key.source.Key]
	switch {
	case !c.after.inForce[key.source] && key.source.Kind != paging.CheckKind:
		return noAlert
	case !c.after.inForce[key.source] && isKept:
		return "(disabled)"
	case !c.after.inForce[key.source]:
		return "(deleted)"
	case c.hasUnknownRule && len(c.after.outcomes[key]) == 0:
		return unsure
	}
	return c.describe(c.after, key)
}

const noAlert = "(no alert)"

func (c comparison) describe(j judged, key alertKey) string {
	outcomes, isFollowed := j.outcomes[key]
	if !isFollowed {
		return noAlert
	}
	return c.redactor.Replace(audience(alertsOf(outcomes)))
}
