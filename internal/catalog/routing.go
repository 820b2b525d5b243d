package catalog

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// linkReadsAtOnce bounds the requests, one for each channel, that read links.
const linkReadsAtOnce = 8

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
func Routing(ctx context.Context, s *remote.Store) (paging.Routing, error) {
	rows, err := s.List(ctx, families.NotificationRoute, nil)
	if err != nil {
		return paging.Routing{}, err
	}
	routing, err := PoliciesAndChannels(ctx, s)
	if err != nil {
		return paging.Routing{}, err
	}
	routes := make([]paging.Route, len(rows))
	for i, row := range rows {
		routes[i] = codec.Route(row)
		if _, found := routing.Policies[routes[i].PolicyID]; !found {
			return routing, fmt.Errorf("the server lists the route %q and not its policy, so a route was being changed. Run again", routes[i].Name)
		}
	}
	return routing.WithRoutes(routes), nil
}

// PoliciesAndChannels is Routing without the routes.
func PoliciesAndChannels(ctx context.Context, s *remote.Store) (paging.Routing, error) {
	var channels, policies []family.Record
	var allSteps []api.EscalationStep
	err := s.Client.Verified(ctx, func() (anyIsEmpty bool, err error) {
		var reads errgroup.Group
		reads.Go(func() (err error) {
			policies, err = s.ListUnverified(ctx, families.EscalationPolicy)
			return err
		})
		reads.Go(func() (err error) {
			allSteps, err = steps(ctx, s, api.ListEscalationStepsParams{})
			return err
		})
		reads.Go(func() (err error) {
			channels, err = s.ListUnverified(ctx, families.NotificationChannel)
			return err
		})
		err = reads.Wait()
		return min(len(policies), len(allSteps), len(channels)) == 0, err
	})
	if err != nil {
		return paging.Routing{}, err
	}

	routing := paging.Routing{Policies: map[string]paging.Policy{}, Channels: map[string]paging.Channel{}}
	for _, row := range channels {
		channel := codec.Channel(row)
		routing.Channels[channel.ID] = channel
	}
	stepsOf := stepsByPolicy(allSteps)
	for _, row := range policies {
		policy := codec.Policy(row)
		policy.Steps = stepsOf[policy.ID]
		routing.Policies[policy.ID] = policy
	}
	return routing, nil
}

// stepsByPolicy returns each policy's steps, by number.
func stepsByPolicy(all []api.EscalationStep) map[string][]paging.Step {
	slices.SortFunc(all, func(x, y api.EscalationStep) int {
		return cmp.Compare(x.Attributes.StepNumber, y.Attributes.StepNumber)
	})
	byPolicy := map[string][]paging.Step{}
	for _, row := range all {
		held := row.Attributes
		step := paging.Step{ID: row.Id, Number: held.StepNumber, Condition: string(api.StepConditionIfUnacknowledged)}
		if held.DelaySeconds != nil {
			step.DelaySeconds = *held.DelaySeconds
		}
		if held.Condition != nil {
			step.Condition = string(*held.Condition)
		}
		byPolicy[held.PolicyId] = append(byPolicy[held.PolicyId], step)
	}
	return byPolicy
}

// WithLinks gives the steps their channels. A server that refuses the question leaves LinksKnown false, and so does one
// that shows no channel.
func WithLinks(ctx context.Context, s *remote.Store, routing paging.Routing) (paging.Routing, error) {
	return withLinksTo(ctx, s, routing, slices.Sorted(maps.Keys(routing.Channels)))
}

func withLinksTo(ctx context.Context, s *remote.Store, routing paging.Routing, channelIDs []string) (paging.Routing, error) {
	if len(routing.Channels) == 0 || len(routing.Policies) == 0 {
		return routing, nil
	}
	channelsOf, err := channelsByStep(ctx, s, channelIDs)
	if client.AsError(err).Status == http.StatusBadRequest {
		return routing, nil
	}
	if err != nil {
		return routing, err
	}
	return withChannels(routing, channelsOf), nil
}

func withChannels(routing paging.Routing, channelsOf map[string][]string) paging.Routing {
	linked := map[string]paging.Policy{}
	for id, policy := range routing.Policies {
		policy.Steps = slices.Clone(policy.Steps)
		for i, step := range policy.Steps {
			policy.Steps[i].Channels = channelsOf[step.ID]
		}
		linked[id] = policy
	}
	routing.Policies = linked
	routing.LinksKnown = true
	return routing
}

// channelsByStep asks, for each channel, which steps notify it. The API lists links in no other way.
func channelsByStep(ctx context.Context, s *remote.Store, channelIDs []string) (map[string][]string, error) {
	stepsOf := make([][]api.EscalationStep, len(channelIDs))
	err := s.Client.Verified(ctx, func() (anyIsEmpty bool, err error) {
		reads, ctx := errgroup.WithContext(ctx)
		reads.SetLimit(linkReadsAtOnce)
		for i, id := range channelIDs {
			reads.Go(func() (err error) {
				stepsOf[i], err = steps(ctx, s, api.ListEscalationStepsParams{FilterStepChannelsChannelId: &id})
				return err
			})
		}
		err = reads.Wait()
		return slices.ContainsFunc(stepsOf, func(steps []api.EscalationStep) bool { return len(steps) == 0 }), err
	})
	if err != nil {
		return nil, err
	}
	byStep := map[string][]string{}
	for i, id := range channelIDs {
		for _, step := range stepsOf[i] {
			byStep[step.Id] = append(byStep[step.Id], id)
		}
	}
	return byStep, nil
}

// RoutingOnce is Routing, from the run's cache.
func RoutingOnce(ctx context.Context, s *remote.Store) (paging.Routing, error) {
	key := remote.Key{Name: "the routes and their policies", DroppedBy: []*family.Family{families.NotificationRoute}}
	return remote.Shared(ctx, s, key, func(ctx context.Context) (paging.Routing, error) { return Routing(ctx, s) })
}

// LinkedOnce is RoutingOnce with the links.
func LinkedOnce(ctx context.Context, s *remote.Store) (paging.Routing, error) {
	key := remote.Key{Name: "the channels of the steps", DroppedBy: []*family.Family{families.NotificationRoute}}
	return remote.Shared(ctx, s, key, func(ctx context.Context) (paging.Routing, error) {
		routing, err := RoutingOnce(ctx, s)
		if err != nil {
			return routing, err
		}
		return WithLinks(ctx, s, routing)
	})
}
