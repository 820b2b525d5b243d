package route

import (
	"cmp"
	"context"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/accepted"
)

// review holds a route's steps, or the policy that it names, against the server's channels and rules.
type review struct{ lifecycle.Base }

// Review only warns once an apply has begun, when a refusal could follow a replacement's destroy.
func (review) Review(ctx context.Context, c *lifecycle.Change) {
	if c.Destroys() || c.Diags.HasError() {
		return
	}
	if c.Store.HasWritten() {
		reviewNamedPolicy(ctx, c)
		return
	}
	if isDisabled(c.Prior) {
		c.Diags.AddWarning("This plan enables "+c.Subject(c.Prior),
			"Someone disabled it in ServiceRadar. To keep it off, delete its block, which parks it.")
	}
	changesPolicy := c.Touches(routeOf(c.Planned).EscalationPolicyID())
	routing, routingErr := routingToReview(ctx, c)
	rules, rulesErr := catalog.RulesOnce(ctx, c.Store)
	if err := cmp.Or(routingErr, rulesErr); err != nil {
		if changesPolicy {
			c.Report(ctx, "plan", c.Planned, err)
		}
		return
	}

	route := codec.Route(c.Planned)
	found := findings.OfRouteAudience(route, routing)
	if MakesPolicy(c, routing) {
		found = append(found, findings.OfNewPolicy(route, rules.Set().RepeatFloor())...)
	}
	for _, f := range found {
		if !changesPolicy {
			f.Code = f.AsWarning()
		}
		accepted.Report(c, f)
	}
}

// routingToReview has links only where a policy on the server matters, since they take a request for each channel.
func routingToReview(ctx context.Context, c *lifecycle.Change) (paging.Routing, error) {
	routing, err := catalog.RoutingOnce(ctx, c.Store)
	if err != nil {
		return routing, err
	}
	own, _ := codec.OwnPolicy(c.Planned)
	wanted, unknown := routing.ResolveChannels(own) // the link of a channel that was renamed gives its new name
	if routeOf(c.Planned).Steps().IsKnown() && len(unknown) == 0 && len(policiesMadeFor(routing, wanted)) == 0 {
		return routing, nil
	}
	return catalog.LinkedOnce(ctx, c.Store)
}

// reviewNamedPolicy looks at a policy whose ID the plan may not have known.
func reviewNamedPolicy(ctx context.Context, c *lifecycle.Change) {
	route := codec.Route(c.Planned)
	if !route.Places.Steps.IsNull() || !c.Touches(routeOf(c.Planned).EscalationPolicyID()) {
		return
	}
	routing, err := catalog.RoughlyLinkedOnce(ctx, c.Store)
	if err != nil {
		return // the write that follows says what is wrong
	}
	for _, f := range findings.OfNamedPolicy(route, routing) {
		accepted.Warn(c, f)
	}
}

// MakesPolicy reports a plan of a route whose steps need a policy that the server lacks.
func MakesPolicy(c *lifecycle.Change, routing paging.Routing) bool {
	if c.Destroys() || !changesSteps(c) {
		return false
	}
	own, _ := codec.OwnPolicy(c.Planned)
	wanted, _ := routing.ResolveChannels(own)
	return choosePolicy(routing, wanted).ID == ""
}
