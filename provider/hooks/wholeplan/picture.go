package wholeplan

import (
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// picture is what a run has planned so far. Its Watch guards it.
type picture struct {
	// today is the server's estate, and soFar the same with the edits.
	today, soFar paging.Estate
	lacksRoutes  bool
	edits        []paging.Edit
	// accepted holds the accepted codes, with an entry for each object that the plan keeps.
	accepted map[paging.Subject][]string
	// newPolicies are the routes for which the apply will create a policy that repeats.
	newPolicies []paging.Route
	heartbeats  heartbeats
	// outages has no estates: outagePlan adds them.
	outages  findings.OutagePlan
	reported map[reportKey]bool
}

type reportKey struct {
	subject paging.Subject
	code    string
}

func (p *picture) add(server server, edit paging.Edit, acceptedCodes []string) {
	if p.accepted == nil {
		p.today = paging.Estate{Checks: server.Rules().KeptChecks(), Rules: server.Rules(), Routing: server.Routing}
		p.soFar = p.today.With()
		p.heartbeats = newHeartbeats()
		p.outages.CheckChanges = map[string]findings.CheckChange{}
		p.lacksRoutes = server.LacksRoutes
		p.accepted = map[paging.Subject][]string{}
	}
	if p.today.EventRules == nil && server.EventRules != nil {
		p.today.EventRules = server.EventRules
		p.soFar.EventRules = slices.Clone(server.EventRules)
	}
	p.soFar.Apply(edit)
	p.heartbeats.add(server.Checks, edit)
	p.edits = append(p.edits, edit)
	if _, after := edit.Subjects(); after != (paging.Subject{}) {
		p.accepted[after] = acceptedCodes
	}
}

// markReported reports whether a finding is new to the run.
func (p *picture) markReported(key reportKey) bool {
	if p.reported == nil {
		p.reported = map[reportKey]bool{}
	}
	isNew := !p.reported[key]
	p.reported[key] = true
	return isNew
}

func (p *picture) isPlanned(subjects []paging.Subject) bool {
	return slices.ContainsFunc(subjects, func(s paging.Subject) bool {
		_, isPlanned := p.accepted[s]
		return isPlanned
	})
}

func (p *picture) accepts(code findings.Code, subjects []paging.Subject) bool {
	return slices.ContainsFunc(subjects, func(s paging.Subject) bool { return code.IsAccepted(p.accepted[s]) })
}

// hasFaultAround looks only at what one edit bears on, so that a plan costs no more than its size.
func (p *picture) hasFaultAround(edit paging.Edit) bool {
	outcomes := p.soFar.OutcomesAround(edit)
	var routes []*paging.Route
	if change, isRoute := edit.(paging.RouteEdit); isRoute && change.After != nil {
		all := p.soFar.Routing.Routes()
		own := slices.IndexFunc(all, func(route *paging.Route) bool { return route.Name == change.After.Name })
		routes = append(routes, all[own])
		for _, later := range all[own+1:] {
			if !change.After.Continue && change.After.Match.Covers(later.Match) {
				routes = append(routes, later)
			}
		}
	}
	return len(p.untold(outcomes, nil)) > 0 || len(p.faults(p.soFar, outcomes, routes)) > 0
}

// untold returns the outcomes to warn of: those of the plan's own objects, and others that are told today.
func (p *picture) untold(outcomes, today []paging.Outcome) []paging.Outcome {
	if p.lacksRoutes || p.reported[reportKey{code: findings.NobodyIsTold.Name}] {
		return nil
	}
	type alert struct {
		source paging.Subject
		which  string
	}
	wasUntold := map[alert]bool{}
	for _, o := range today {
		if o.IsUntold() {
			wasUntold[alert{o.Source, o.Case()}] = true
		}
	}
	var untold []paging.Outcome
	for _, o := range outcomes {
		if !o.IsUntold() || p.accepts(findings.NobodyIsTold, findings.Behind(o)) {
			continue
		}
		if p.isPlanned(findings.Behind(o)) || !o.IsServersOwn && !wasUntold[alert{o.Source, o.Case()}] {
			untold = append(untold, o)
		}
	}
	return untold
}

// faults returns the other findings that an object of the plan can mend, and that the run has not reported.
func (p *picture) faults(estate paging.Estate, outcomes []paging.Outcome, routes []*paging.Route) []findings.Placed {
	var found []findings.Placed
	for _, route := range routes {
		if route.Enabled {
			found = append(found, findings.OfRoutePlace(route, estate)...)
		}
	}
	var repeated []paging.Outcome
	for _, o := range outcomes {
		found = append(found, findings.OfDelivery(o, estate.Routing)...)
		if o.Repeats != "" && p.isPlanned(findings.Behind(o)) && !p.accepts(findings.AlertsTwice, findings.Behind(o)) {
			repeated = append(repeated, o)
		}
	}
	found = slices.Concat(found, findings.TwiceInPlan(estate, repeated), p.floorsBroken(estate), p.heartbeats.faults())
	return findings.FirstOfEachCode(slices.DeleteFunc(found, func(f findings.Placed) bool {
		return !p.isPlanned(f.Involves) || p.accepts(f.Code, f.Involves) || p.reported[reportKey{f.Subject, f.Name}]
	}))
}

// floorsBroken finds a new policy that a rule of the same plan makes the server refuse. The route's own review reports
// one that is under today's floor.
func (p *picture) floorsBroken(estate paging.Estate) []findings.Placed {
	if len(p.newPolicies) == 0 {
		return nil
	}
	floorToday, floor := p.today.Rules.RepeatFloor(), estate.Rules.RepeatFloor()
	var found []findings.Placed
	for _, route := range p.newPolicies {
		if len(findings.OfNewPolicy(route, floorToday)) > 0 {
			continue
		}
		for _, f := range findings.OfNewPolicy(route, floor) {
			found = append(found, findings.Placed{Finding: f, Subject: route.Subject(), Involves: []paging.Subject{route.Subject()}})
		}
	}
	return found
}
