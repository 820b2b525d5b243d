package codec

import (
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// Route reads a notification route.
func Route(values family.Record) paging.Route {
	v := views.NotificationRouteOf(values)
	root := &monitoring.Path{}
	policy, policyIsKnown := OwnPolicy(values)
	route := paging.Route{
		ID:                   v.ID().Value(),
		Name:                 v.Name().Value(),
		PolicyID:             v.EscalationPolicyID().Value(),
		Enabled:              v.Enabled().Value(),
		Continue:             v.Continue().Value(),
		Priority:             v.Priority().Value(),
		GroupWaitSeconds:     v.GroupWaitSeconds().Value(),
		GroupIntervalSeconds: v.GroupIntervalSeconds().Value(),
		ThrottleSeconds:      v.ThrottleSeconds().Value(),
		DedupeKey:            v.DedupeKeyTemplate().Value(),
		Match:                RouteMatch(values),
		KeepsMatch:           WrittenShortForm(v).Marker() != "",
		HasSchedule:          v.ScheduleID().IsKnown(),
		OwnPolicy:            policy,
		OwnPolicyIsKnown:     policyIsKnown,
		Places: paging.RoutePlaces{
			Name:           readPlace(root, v.Name()),
			Match:          readPlace(root, v.MatchExpression()),
			Priority:       readPlace(root, v.Priority()),
			Continue:       readPlace(root, v.Continue()),
			PolicyID:       readPlace(root, v.EscalationPolicyID()),
			Steps:          readPlace(root, v.Steps()),
			RepeatInterval: readPlace(root, v.RepeatIntervalSeconds()),
			DedupeKey:      readPlace(root, v.DedupeKeyTemplate()),
			Throttle:       readPlace(root, v.ThrottleSeconds()),
			GroupWait:      readPlace(root, v.GroupWaitSeconds()),
		},
	}
	if !v.MatchLabels().IsNull() {
		route.Places.Match = readPlace(root, v.MatchLabels())
	}
	return route
}

// OwnPolicy is the policy that a route's steps stand for, with the names of its channels in place of their IDs.
func OwnPolicy(values family.Record) (policy paging.Policy, isKnown bool) {
	v := views.NotificationRouteOf(values)
	policy = paging.Policy{
		RepeatCount:           v.RepeatCount().Value(),
		RepeatIntervalSeconds: v.RepeatIntervalSeconds().Value(),
		ResolveNotifies:       v.ResolveNotifies().IsNull() || v.ResolveNotifies().Value(),
	}
	for i, step := range v.Steps().All() {
		channels := family.Values(step.Channels())
		slices.Sort(channels)
		policy.Steps = append(policy.Steps, paging.Step{
			Number:       int64(i + 1),
			DelaySeconds: step.DelaySeconds().Value(),
			Condition:    step.Condition().OrDefault().ValueString(),
			Channels:     slices.Compact(channels),
		})
	}
	repeatsAreKnown := !v.RepeatCount().IsUnknown() && !v.RepeatIntervalSeconds().IsUnknown()
	return policy, v.Steps().IsFullyKnown() && repeatsAreKnown && !v.ResolveNotifies().IsUnknown()
}

// Policy reads an escalation policy of the server, which lists its steps apart from it.
func Policy(values family.Record) paging.Policy {
	v := views.EscalationPolicyOf(values)
	return paging.Policy{
		ID:                    v.ID().Value(),
		Name:                  v.Name().Raw().ValueString(),
		RepeatCount:           v.RepeatCount().Value(),
		RepeatIntervalSeconds: v.RepeatIntervalSeconds().Value(), // 0 for none
		ResolveNotifies:       v.ResolveNotifies().IsNull() || v.ResolveNotifies().Value(),
	}
}

// Channel reads a notification channel.
func Channel(values family.Record) paging.Channel {
	v := views.NotificationChannelOf(values)
	return paging.Channel{
		ID:      v.ID().Value(),
		Name:    v.Name().Raw().ValueString(),
		Enabled: v.Enabled().Value(),
		Failing: v.Health().Value() == string(api.NotificationChannelAttributesHealthFailing),
	}
}
