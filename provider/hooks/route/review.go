package route

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/accepted"
)

// review reports the findings that hang on the server, and on the other routes of the plan.
type review struct {
	lifecycle.Base
	mutex   sync.Mutex
	planned []paging.Route
}

// Review is silent once an apply has begun, when a refusal could follow a replacement's destroy.
func (r *review) Review(ctx context.Context, c *lifecycle.Change) {
	if c.Destroys() || c.Diags.HasError() || c.Store.HasWritten() {
		return
	}
	if isDisabled(c.Prior) {
		c.Diags.AddWarning("This plan enables "+c.Subject(c.Prior),
			"Someone disabled it in ServiceRadar. To keep it off, delete its block, which parks it.")
	}
	changesPolicy := c.Touches(routeOf(c.Planned).EscalationPolicyID())
	routing, routingErr := catalog.LinkedOnce(ctx, c.Store)
	rules, rulesErr := catalog.RulesOnce(ctx, c.Store)
	if err := cmp.Or(routingErr, rulesErr); err != nil {
		if changesPolicy {
			c.Report(ctx, "plan", c.Planned, err)
		}
		return
	}

	route := codec.Route(withExpression(c.Planned))
	estate := paging.Estate{Rules: rules.Set(), Routing: r.withPlannedRoutes(routing, route)}
	found := findings.OfRouteInEstate(route, estate)
	if changesSteps(c) && needsNewPolicy(route, routing) {
		found = append(found, findings.OfNewPolicy(route, estate.Rules)...)
	}
	for _, f := range found {
		if !changesPolicy {
			f.Code = f.AsWarning()
		}
		accepted.Report(c, f)
	}
}

func needsNewPolicy(route paging.Route, routing paging.Routing) bool {
	wanted, _ := routing.ResolveChannels(route.OwnPolicy)
	return choosePolicy(routing, wanted).ID == ""
}

// withPlannedRoutes adds a route to those that this run has planned, and lays them all over the server's.
func (r *review) withPlannedRoutes(routing paging.Routing, route paging.Route) paging.Routing {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !route.Places.Match.IsUnknown() && !route.Places.Priority.IsUnknown() {
		if held, exists := routing.Route(route.ID); exists && route.PolicyID == "" {
			route.PolicyID = held.PolicyID
		}
		r.planned = slices.DeleteFunc(r.planned, func(other paging.Route) bool { return other.Name == route.Name })
		r.planned = append(r.planned, route)
	}

	isPlanned := map[string]bool{}
	for _, planned := range r.planned {
		isPlanned[planned.ID] = true
	}
	unplanned := slices.DeleteFunc(slices.Clone(routing.Routes()), func(held paging.Route) bool { return isPlanned[held.ID] })
	return routing.WithRoutes(append(unplanned, r.planned...))
}
