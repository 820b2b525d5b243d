package route

import (
	"context"
	"maps"
	"reflect"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/keyed"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/precondition"
)

// policies creates the escalation policy for a route's steps, and shows an edit of that policy as a change of the steps.
type policies struct {
	lifecycle.Base
	building keyed.Mutex // by steps, since routes with the same steps share a policy
}

const (
	eitherPolicy = "Give either steps or escalation_policy_id"
	deleteEither = "Delete escalation_policy_id, or delete steps to use that policy as it is."
)

// Validate demands one of the two ways to name a policy. A value that is not known yet may turn out to be null.
// A CLI generates both for an import, so only a create refuses that.
func (*policies) Validate(c *lifecycle.Change) {
	config := routeOf(c.Config)
	steps := config.Steps()
	id := config.EscalationPolicyID()
	if steps.IsNull() && id.IsNull() {
		c.Diags.AddAttributeError(steps.At(), eitherPolicy, "One of the two says who is told.")
	}
	if steps.IsKnown() && id.IsKnown() {
		c.Diags.AddAttributeWarning(id.At(), eitherPolicy,
			"The steps decide, and the ID has no effect. An import generates both. "+deleteEither)
	}
	for _, other := range []family.Viewer{config.RepeatCount(), config.RepeatIntervalSeconds(), config.ResolveNotifies()} {
		if other.IsKnown() && id.IsKnown() && steps.IsNull() {
			c.Diags.AddAttributeError(other.At(), "Conflicting arguments",
				other.Attribute().Name+" goes with steps. A policy that was made in the UI is changed there.")
		}
	}
	if config.RepeatCount().Value() > 0 && config.RepeatIntervalSeconds().IsNull() {
		c.Diags.AddAttributeError(config.RepeatCount().At(), "Missing repeat_interval_seconds",
			"Say how long after the last step each repeat begins.")
	}
}

// changesSteps reports a plan that has steps, and needs another policy for them.
func changesSteps(c *lifecycle.Change) bool {
	if routeOf(c.Planned).Steps().IsNull() {
		return false
	}
	return routeOf(c.Prior).Steps().IsNull() || !haveSamePolicy(c.Prior, c.Planned)
}

// haveSamePolicy reports two routes whose steps and repeats are sure to mean the same.
func haveSamePolicy(x, y family.Record) bool {
	first, firstIsKnown := codec.OwnPolicy(x)
	second, secondIsKnown := codec.OwnPolicy(y)
	return firstIsKnown && secondIsKnown && reflect.DeepEqual(first, second)
}

// Plan lets the steps decide. An ID beside them may have been put there by ignore_changes, and Terraform then insists on
// it, so state gets the new policy's ID at the next refresh.
func (*policies) Plan(_ context.Context, c *lifecycle.Change) {
	config := routeOf(c.Config)
	id := config.EscalationPolicyID()
	if c.Destroys() || id.IsUnknown() {
		return
	}
	isLeftOut := family.Null(id.Raw())
	switch {
	case isLeftOut && changesSteps(c):
		routeOf(c.Planned).SetEscalationPolicyID(types.StringUnknown())
	case isLeftOut, config.Steps().IsKnown() && c.Updates():
		routeOf(c.Planned).SetEscalationPolicyID(routeOf(c.Prior).EscalationPolicyID().Raw())
	case config.Steps().IsKnown():
		c.Diags.AddAttributeError(id.At(), eitherPolicy, "These steps need a policy that the provider chooses. "+deleteEither)
	}
	if changesSteps(c) {
		c.Changed = append(c.Changed, id.Name())
	}
}

// withPolicy lays the server's policy over a route's steps and repeats, whose spelling stays where it means the same.
func withPolicy(values family.Record, routing paging.Routing, id string) family.Record {
	route := routeOf(maps.Clone(values))
	written := route.Steps()
	route.SetSteps(stepsOfPolicy(route, routing, id)...)
	if !family.Null(written.Raw()) {
		route.Record()[written.Attribute().Name] = written.Attribute().Refreshed(written.Raw(), route.Steps().Raw())
	}

	held := routing.Policies[id]
	own, _ := codec.OwnPolicy(values)
	if own.RepeatCount != held.RepeatCount {
		route.SetRepeatCount(types.Int64Value(held.RepeatCount))
	}
	if own.RepeatIntervalSeconds != held.RepeatIntervalSeconds {
		interval := types.Int64Null()
		if held.RepeatIntervalSeconds > 0 {
			interval = types.Int64Value(held.RepeatIntervalSeconds)
		}
		route.SetRepeatIntervalSeconds(interval)
	}
	if own.ResolveNotifies != held.ResolveNotifies {
		route.SetResolveNotifies(types.BoolValue(held.ResolveNotifies))
	}
	return route.Record()
}

// stepsOfPolicy writes the steps of a server's policy. Where links are hidden, the channels stay as the route has them,
// unless it has another policy now.
func stepsOfPolicy(route views.NotificationRoute, routing paging.Routing, id string) []views.RouteStep {
	keepsChannels := !routing.LinksKnown && id == route.EscalationPolicyID().Value()
	written := route.Steps().All()
	var steps []views.RouteStep
	for i, held := range routing.Policies[id].Steps {
		var names []attr.Value
		for _, channel := range held.Channels {
			names = append(names, literal(routing.Channels[channel].Name))
		}
		step := views.NewRouteStep().SetDelaySeconds(types.Int64Value(held.DelaySeconds)).SetCondition(literal(held.Condition))
		channels := step.Channels().Attribute().Sequence(names)
		if keepsChannels && i < len(written) {
			channels = written[i].Channels().Raw()
		}
		steps = append(steps, step.SetChannels(channels))
	}
	return steps
}

// Observed shows an edit of the policy as a change of the steps. After a write, it records the steps that the new policy has.
func (*policies) Observed(ctx context.Context, c *lifecycle.Change, seen lifecycle.Observation) {
	state := routeOf(c.State)
	id := routeOf(seen.Object).EscalationPolicyID()
	switch {
	case seen.Write != nil && seen.Write.Target.Has(id.Name()):
		for _, name := range family.Names(state.Steps(), state.RepeatCount(), state.RepeatIntervalSeconds(), state.ResolveNotifies()) {
			c.State[name] = c.Planned[name]
		}
	case seen.Write == nil && seen.Before != nil && state.Steps().IsKnown():
		routing, err := routingWithPolicy(ctx, c.Store, id.Value())
		if err != nil {
			c.Report(ctx, "read", c.State, err)
			return
		}
		// withPolicy compares the server's policy ID with the one that the steps were written for.
		state.SetEscalationPolicyID(routeOf(c.Prior).EscalationPolicyID().Raw())
		c.State = withPolicy(c.State, routing, id.Value())
		routeOf(c.State).SetEscalationPolicyID(id.Raw())
	}
}

// routingWithPolicy is the run's routing, or a newer one if that lacks the policy.
func routingWithPolicy(ctx context.Context, store *remote.Store, id string) (paging.Routing, error) {
	routing, err := catalog.LinkedOnce(ctx, store)
	if _, found := routing.Policies[id]; err != nil || found {
		return routing, err
	}
	routing, err = catalog.Routing(ctx, store)
	if err != nil {
		return routing, err
	}
	return catalog.WithLinks(ctx, store, routing)
}

// OnImport gives a route its steps, if its policy is one that the provider would make for them.
func (Hook) OnImport(ctx context.Context, store *remote.Store, state family.Record) (family.Record, error) {
	id := routeOf(state).EscalationPolicyID().Value()
	routing, err := routingWithPolicy(ctx, store, id)
	if err != nil {
		return state, err
	}
	policy := routing.Policies[id]
	isWhollySeen := routing.LinksKnown || len(policy.Steps) == 0
	if isWhollySeen && strings.HasPrefix(policy.Name, policyNamePrefix(policy)) {
		return withPolicy(state, routing, id), nil
	}
	return state, nil
}

// BeforeWrite completes the policy, so that the write which follows can point the route at it.
func (p *policies) BeforeWrite(ctx context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	planned := routeOf(c.Planned)
	id := planned.EscalationPolicyID()
	changesPolicy := c.Touches(id) || changesSteps(c)
	if c.Diags.HasError() || !changesPolicy {
		return
	}
	verb := "create"
	if c.Updates() {
		verb = "update"
	}
	policyID, err := p.preparePolicy(ctx, c, *writes)
	if err != nil {
		c.Report(ctx, verb, c.Planned, err)
		return
	}
	if !planned.Steps().IsNull() {
		c.Send(writes, id.Name(), literal(policyID))
	}
}

// preparePolicy returns the ID of a complete policy for the planned steps, if there are any. It fails if someone has
// changed the route, or the steps that it is about to leave, since the plan.
func (p *policies) preparePolicy(ctx context.Context, c *lifecycle.Change, writes []lifecycle.Write) (string, error) {
	own, _ := codec.OwnPolicy(c.Planned)
	unlock := p.building.Lock(policyNamePrefix(own))
	defer unlock()
	if err := refuseEditedRoute(ctx, c, writes); err != nil {
		return "", err
	}
	hadSteps := c.Updates() && !routeOf(c.Prior).Steps().IsNull()
	hasSteps := !routeOf(c.Planned).Steps().IsNull()
	if !hadSteps && !hasSteps {
		return "", nil
	}
	held, err := catalog.PoliciesAndChannels(ctx, c.Store)
	if err != nil {
		return "", incomplete(err)
	}
	if hadSteps {
		err = refuseEditedSteps(ctx, c, held)
	}
	if err != nil || !hasSteps {
		return "", err
	}
	return ensurePolicy(ctx, c.Store, held, own)
}

func refuseEditedRoute(ctx context.Context, c *lifecycle.Change, writes []lifecycle.Write) error {
	if !c.Updates() {
		return nil
	}
	var first lifecycle.Write
	if len(writes) > 0 {
		first = writes[0]
	}
	_, err := precondition.Unedited(ctx, c, first)
	return err
}

func refuseEditedSteps(ctx context.Context, c *lifecycle.Change, held paging.Routing) error {
	prior := routeOf(c.Prior)
	id := prior.EscalationPolicyID().Value()
	own, _ := codec.OwnPolicy(c.Prior)
	expected, _ := held.ResolveChannels(own)
	linked, err := catalog.WithLinksOf(ctx, c.Store, held, []paging.Policy{held.Policies[id]}, expected)
	if err != nil {
		return err
	}
	if !haveSamePolicy(c.Prior, withPolicy(c.Prior, linked, id)) {
		return &precondition.EditedError{Attributes: family.Names(prior.Steps())}
	}
	return nil
}
