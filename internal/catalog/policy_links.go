package catalog

import (
	"context"
	"maps"
	"net/http"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// WithLinksOf is WithLinks for a few policies, and leaves the others out. It asks singly only about the channels that they are
// expected to have, and about those of a group in which they turn out to have another.
func WithLinksOf(
	ctx context.Context, s *remote.Store, routing paging.Routing, policies []paging.Policy, expected paging.Policy,
) (paging.Routing, error) {
	routing.Policies = map[string]paging.Policy{}
	stepIDs := map[string]bool{}
	for _, policy := range policies {
		routing.Policies[policy.ID] = policy
		for _, step := range policy.Steps {
			stepIDs[step.ID] = true
		}
	}
	others := maps.Clone(routing.Channels)
	var asked []string
	for _, step := range expected.Steps {
		for _, id := range step.Channels {
			asked = append(asked, id)
			delete(others, id)
		}
	}
	suspects, err := suspectedChannels(ctx, s, slices.Sorted(maps.Keys(others)), stepIDs)
	if err != nil {
		return routing, err
	}
	asked = append(asked, suspects...)
	slices.Sort(asked)
	return withLinksTo(ctx, s, routing, slices.Compact(asked))
}

// suspectedChannels rules out each group of channels that none of the steps notifies. A server that refuses the question
// rules out none.
func suspectedChannels(ctx context.Context, s *remote.Store, channelIDs []string, stepIDs map[string]bool) (suspects []string, err error) {
	err = s.Client.Verified(ctx, func() (anyIsEmpty bool, _ error) {
		suspects = nil
		for group := range slices.Chunk(channelIDs, channelsPerQuestion) {
			linked, err := steps(ctx, s, api.ListEscalationStepsParams{FilterStepChannelsChannelIdIn: &group})
			if err != nil {
				return false, err
			}
			if slices.ContainsFunc(linked, func(step api.EscalationStep) bool { return stepIDs[step.Id] }) {
				suspects = append(suspects, group...)
			}
			anyIsEmpty = anyIsEmpty || len(linked) == 0
		}
		return anyIsEmpty, nil
	})
	if client.AsError(err).Status == http.StatusBadRequest {
		return channelIDs, nil
	}
	return suspects, err
}
