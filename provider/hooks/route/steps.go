package route

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/precondition"
)

// policies stands a route's steps for an escalation policy.
type policies struct {
	lifecycle.Base
	building sync.Mutex // routes with the same steps share a policy
}

const eitherPolicy = "Give either steps or escalation_policy_id"

// Validate demands one of the two ways to name a policy. A value that is not known yet may turn out to be null.
// A CLI generates both for an import, so only a create refuses that.
func (*policies) Validate(c *lifecycle.Change) {
	config := routeOf(c.Config)
	steps, id := config.Steps(), config.EscalationPolicyID()
	if steps.IsNull() && id.IsNull() {
		c.Diags.AddAttributeError(steps.At(), eitherPolicy, "One of the two says who is told.")
	}
	if steps.IsKnown() && id.IsKnown() {
		c.Diags.AddAttributeWarning(id.At(), eitherPolicy,
			"The steps decide, and the ID has no effect. An import generates both. Delete escalation_policy_id, or delete steps to use that policy as it is.")
	}
	for _, other := range []family.Viewer{config.RepeatCount(), config.RepeatIntervalSeconds(), config.ResolveNotifies()} {
		if other.IsKnown() && id.IsKnown() && steps.IsNull() {
			c.Diags.AddAttributeError(other.At(), "Conflicting arguments", other.Attribute().Name+" goes with steps. A policy that was made in the UI is changed there.")
		}
	}
	if config.RepeatCount().Value() > 0 && config.RepeatIntervalSeconds().IsNull() {
		c.Diags.AddAttributeError(config.RepeatCount().At(), "Missing repeat_interval_seconds", "Say how long after the last step each repeat begins.")
	}
}

// contentOf is the policy that a route's steps stand for, with the names of its channels in place of their IDs.
func contentOf(route views.NotificationRoute) monitoring.Policy {
	policy := monitoring.Policy{
		RepeatCount: route.RepeatCount().Value(), RepeatIntervalSeconds: route.RepeatIntervalSeconds().Value(),
		ResolveNotifies: route.ResolveNotifies().IsNull() || route.ResolveNotifies().Value(),
	}
	for i, step := range route.Steps().All() {
		policy.Steps = append(policy.Steps, monitoring.Step{
			Number: int64(i + 1), DelaySeconds: step.DelaySeconds().Value(), Condition: step.Condition().OrDefault().ValueString(),
			Channels: slices.Compact(slices.Sorted(slices.Values(family.Values(step.Channels())))),
		})
	}
	return policy
}

func contentIsKnown(route views.NotificationRoute) bool {
	return route.Steps().IsFullyKnown() && !route.RepeatCount().IsUnknown() && !route.RepeatIntervalSeconds().IsUnknown() && !route.ResolveNotifies().IsUnknown()
}

// changesSteps reports a plan that has steps, and needs another policy for them.
func changesSteps(c *lifecycle.Change) bool {
	prior, planned := routeOf(c.Prior), routeOf(c.Planned)
	return !planned.Steps().IsNull() && (prior.Steps().IsNull() || !contentIsKnown(planned) || !reflect.DeepEqual(contentOf(prior), contentOf(planned)))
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
		c.Diags.AddAttributeError(id.At(), eitherPolicy, "These steps need a policy that the provider chooses. Delete escalation_policy_id, or delete steps to use that policy as it is.")
	}
	if changesSteps(c) {
		c.Changed = append(c.Changed, id.Name())
	}
}

// withPolicy lays the server's policy over a route's steps. Where links are hidden, the channels stay as they are, unless
// the route has another policy now.
func withPolicy(values family.Record, routing monitoring.Routing, id string) family.Record {
	route, policy := routeOf(maps.Clone(values)), routing.Policies[id]
	before, steps := route.Steps().All(), []views.RouteStep{}
	for i, step := range policy.Steps {
		var names []attr.Value
		for _, channel := range step.Channels {
			names = append(names, literal(routing.Channels[channel].Name))
		}
		held := views.NewRouteStep().SetDelaySeconds(types.Int64Value(step.DelaySeconds)).SetCondition(literal(step.Condition))
		if held.SetChannels(held.Channels().Attribute().Sequence(names)); !routing.LinksKnown && i < len(before) && id == route.EscalationPolicyID().Value() {
			held.SetChannels(before[i].Channels().Raw())
		}
		steps = append(steps, held)
	}
	written, a := route.Steps().Raw(), route.Steps().Attribute()
	if held := route.SetSteps(steps...).Steps().Raw(); !family.Null(written) {
		route.Record()[a.Name] = a.Refreshed(written, held)
	}
	was := contentOf(route)
	if was.RepeatCount != policy.RepeatCount {
		route.SetRepeatCount(types.Int64Value(policy.RepeatCount))
	}
	if was.RepeatIntervalSeconds != policy.RepeatIntervalSeconds {
		route.SetRepeatIntervalSeconds(map[bool]types.Int64{true: types.Int64Value(policy.RepeatIntervalSeconds)}[policy.RepeatIntervalSeconds > 0])
	}
	if was.ResolveNotifies != policy.ResolveNotifies {
		route.SetResolveNotifies(types.BoolValue(policy.ResolveNotifies))
	}
	return route.Record()
}

// Observed shows an edit of the policy as a change of the steps. After a write, it records the steps that the new policy has.
func (*policies) Observed(ctx context.Context, c *lifecycle.Change, seen lifecycle.Observation) {
	state, id := routeOf(c.State), routeOf(seen.Object).EscalationPolicyID()
	switch {
	case seen.Write != nil && seen.Write.Target.Has(id.Name()):
		for _, name := range family.Names(state.Steps(), state.RepeatCount(), state.RepeatIntervalSeconds(), state.ResolveNotifies()) {
			c.State[name] = c.Planned[name]
		}
	case seen.Write == nil && seen.Before != nil && state.Steps().IsKnown():
		routing, err := linkedWith(ctx, c.Store, id.Value())
		if err != nil {
			c.Report(ctx, "read", c.State, err)
			return
		}
		state.SetEscalationPolicyID(routeOf(c.Prior).EscalationPolicyID().Raw())
		c.State = routeOf(withPolicy(c.State, routing, id.Value())).SetEscalationPolicyID(id.Raw()).Record()
	}
}

// linkedWith is the run's routing, or a newer one if that lacks the policy.
func linkedWith(ctx context.Context, store *remote.Store, id string) (monitoring.Routing, error) {
	routing, err := catalog.LinkedOnce(ctx, store)
	if _, found := routing.Policies[id]; err != nil || found {
		return routing, err
	}
	if routing, err = catalog.Routing(ctx, store); err != nil {
		return routing, err
	}
	return catalog.WithLinks(ctx, store, routing)
}

// OnImport gives a route its steps, if its policy is one that the provider would make for them.
func (Hook) OnImport(ctx context.Context, store *remote.Store, state family.Record) (family.Record, error) {
	id := routeOf(state).EscalationPolicyID().Value()
	routing, err := linkedWith(ctx, store, id)
	if policy := routing.Policies[id]; err == nil && (routing.LinksKnown || len(policy.Steps) == 0) && strings.HasPrefix(policy.Name, nameOf(policy)) {
		return withPolicy(state, routing, id), nil
	}
	return state, err
}

// BeforeWrite completes the policy, so that the write which follows can point the route at it.
func (p *policies) BeforeWrite(ctx context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	planned := routeOf(c.Planned)
	id := planned.EscalationPolicyID()
	if c.Diags.HasError() || !c.Touches(id) && !changesSteps(c) {
		return
	}
	verb := "create"
	if c.Updates() {
		verb = "update"
		if err := refuseEdits(ctx, c, append(*writes, lifecycle.Write{})[0]); err != nil {
			c.Report(ctx, verb, c.Planned, err)
			return
		}
	}
	if planned.Steps().IsNull() {
		return
	}
	made, err := p.provide(ctx, c.Store, contentOf(planned))
	if err != nil {
		c.Report(ctx, verb, c.Planned, err)
		return
	}
	c.Send(writes, id.Name(), literal(made))
}

// refuseEdits fails if someone has changed the route, or the steps that it is about to leave, since the plan.
func refuseEdits(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) error {
	prior := routeOf(c.Prior)
	if _, err := precondition.Unedited(ctx, c, w); err != nil || prior.Steps().IsNull() {
		return err
	}
	routing, err := catalog.Routing(ctx, c.Store)
	if err == nil {
		routing, err = catalog.WithLinks(ctx, c.Store, routing)
	}
	if err == nil && !reflect.DeepEqual(contentOf(prior), contentOf(routeOf(withPolicy(c.Prior, routing, prior.EscalationPolicyID().Value())))) {
		return &precondition.EditedError{Attributes: family.Names(prior.Steps())}
	}
	return err
}
