package catalog

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/declared"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// A destroy parks a route, since the API deletes none. It then has this name, and a match that takes no alert.
const (
	ParkedPrefix = "parked by Terraform: "
	ParkedMatch  = `{"not":{}}`
)

// linkReadsAtOnce bounds the requests, one for each channel, that read links.
const linkReadsAtOnce = 8

// Configure tells a store what the contract cannot.
func Configure(s *remote.Store) *remote.Store {
	s.Splits = Splits()
	s.Gone = map[*family.Family]func(family.Record) bool{families.NotificationRoute: func(row family.Record) bool {
		route := views.NotificationRouteOf(row)
		return strings.HasPrefix(route.Name().Value(), ParkedPrefix) && family.SameJSON(route.MatchExpression().Value(), ParkedMatch)
	}}
	return s
}

// steps lists escalation steps. A bad token gets none, so the caller verifies the token.
func steps(ctx context.Context, s *remote.Store, params api.ListEscalationStepsParams) ([]api.EscalationStep, error) {
	if err := s.Reaches(families.NotificationRoute); err != nil {
		return nil, err
	}
	request := client.Request{
		Permission: families.ListEscalationStepsPermission,
		List:       true,
		Send: func(ctx context.Context, c *api.Client) (*http.Response, error) {
			return c.ListEscalationSteps(ctx, &params)
		},
	}
	type collection struct {
		Data []api.EscalationStep `json:"data"`
	}
	list, err := client.Fetch(ctx, s.Client, request, func(list collection) bool { return list.Data != nil })
	if refusal := client.AsError(err); refusal.NotFound() {
		refusal.Remedy = remote.MissingRoute
	}
	return list.Data, err
}

// Routing reads routes, policies, steps and channels, without the links between the last two.
func Routing(ctx context.Context, s *remote.Store) (monitoring.Routing, error) {
	routing := monitoring.Routing{Policies: map[string]monitoring.Policy{}, Channels: map[string]monitoring.Channel{}}
	routes, err := s.List(ctx, families.NotificationRoute, nil)
	if err != nil {
		return routing, err
	}
	var allChannels, allPolicies []family.Record
	var allSteps []api.EscalationStep
	err = s.Client.Verified(ctx, func() (bool, error) {
		var reads errgroup.Group
		reads.Go(func() (err error) { allPolicies, err = s.ListUnverified(ctx, families.EscalationPolicy); return err })
		reads.Go(func() (err error) { allSteps, err = steps(ctx, s, api.ListEscalationStepsParams{}); return err })
		reads.Go(func() (err error) { allChannels, err = s.ListUnverified(ctx, families.NotificationChannel); return err })
		err := reads.Wait()
		return min(len(allPolicies), len(allSteps), len(allChannels)) == 0, err
	})
	if err != nil {
		return routing, err
	}
	for _, c := range viewsOf(allChannels, views.NotificationChannelOf) {
		routing.Channels[c.ID().Value()] = monitoring.Channel{
			ID:      c.ID().Value(),
			Name:    c.Name().Raw().ValueString(),
			Enabled: c.Enabled().Value(),
			Failing: c.Health().Value() == string(api.NotificationChannelAttributesHealthFailing),
		}
	}
	slices.SortFunc(allSteps, func(x, y api.EscalationStep) int {
		return cmp.Compare(x.Attributes.StepNumber, y.Attributes.StepNumber)
	})
	stepsOf := map[string][]monitoring.Step{}
	for _, step := range allSteps {
		a := step.Attributes
		stepsOf[a.PolicyId] = append(stepsOf[a.PolicyId], monitoring.Step{
			ID: step.Id, Number: a.StepNumber, DelaySeconds: *cmp.Or(a.DelaySeconds, new(int64)), Condition: string(*cmp.Or(a.Condition, new(api.StepConditionIfUnacknowledged))),
		})
	}
	for _, p := range viewsOf(allPolicies, views.EscalationPolicyOf) {
		id := p.ID().Value()
		routing.Policies[id] = monitoring.Policy{
			ID:                    id,
			Name:                  p.Name().Raw().ValueString(),
			RepeatCount:           p.RepeatCount().Value(),
			RepeatIntervalSeconds: p.RepeatIntervalSeconds().Value(), // 0 for none
			ResolveNotifies:       p.ResolveNotifies().IsNull() || p.ResolveNotifies().Value(),
			Steps:                 stepsOf[id],
		}
	}
	for _, row := range routes {
		route := declared.Route(row)
		if routing.Routes = append(routing.Routes, route); routing.Policies[route.PolicyID].ID == "" {
			return routing, fmt.Errorf("the server lists the route %q and not its policy, so a route was being changed. Run again", route.Name)
		}
	}
	return routing, nil
}

// WithLinks asks, for each channel, which steps notify it. A server that refuses the question leaves LinksKnown false,
// and so does one that shows no channel.
func WithLinks(ctx context.Context, s *remote.Store, routing monitoring.Routing) (monitoring.Routing, error) {
	ids := slices.Sorted(maps.Keys(routing.Channels))
	if len(ids) == 0 || len(routing.Policies) == 0 {
		return routing, nil
	}
	linked := make([][]api.EscalationStep, len(ids))
	err := s.Client.Verified(ctx, func() (bool, error) {
		reads, ctx := errgroup.WithContext(ctx)
		reads.SetLimit(linkReadsAtOnce)
		for i, id := range ids {
			reads.Go(func() (err error) {
				linked[i], err = steps(ctx, s, api.ListEscalationStepsParams{FilterStepChannelsChannelId: &id})
				return err
			})
		}
		err := reads.Wait()
		return slices.ContainsFunc(linked, func(steps []api.EscalationStep) bool { return len(steps) == 0 }), err
	})
	if client.AsError(err).Status == http.StatusBadRequest {
		return routing, nil
	} else if err != nil {
		return routing, err
	}
	channelsOf := map[string][]string{}
	for i, id := range ids {
		for _, step := range linked[i] {
			channelsOf[step.Id] = append(channelsOf[step.Id], id)
		}
	}
	routing.Policies, routing.LinksKnown = maps.Clone(routing.Policies), true
	for id, policy := range routing.Policies {
		policy.Steps = slices.Clone(policy.Steps)
		for i, step := range policy.Steps {
			policy.Steps[i].Channels = channelsOf[step.ID]
		}
		routing.Policies[id] = policy
	}
	return routing, nil
}

// RoutingOnce is Routing, from the run's cache.
func RoutingOnce(ctx context.Context, s *remote.Store) (monitoring.Routing, error) {
	key := remote.Key{Name: "the routes and their policies", DroppedBy: []*family.Family{families.NotificationRoute}}
	return remote.Shared(ctx, s, key, func(ctx context.Context) (monitoring.Routing, error) { return Routing(ctx, s) })
}

// LinkedOnce is RoutingOnce with the links.
func LinkedOnce(ctx context.Context, s *remote.Store) (monitoring.Routing, error) {
	key := remote.Key{Name: "the channels of the steps", DroppedBy: []*family.Family{families.NotificationRoute}}
	return remote.Shared(ctx, s, key, func(ctx context.Context) (monitoring.Routing, error) {
		routing, err := RoutingOnce(ctx, s)
		if err != nil {
			return routing, err
		}
		return WithLinks(ctx, s, routing)
	})
}
