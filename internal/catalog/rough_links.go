package catalog

import (
	"context"
	"maps"
	"net/http"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// channelsPerQuestion keeps a URL under 7 KB. Proxies commonly take 8.
const channelsPerQuestion = 70

// RoughlyLinkedOnce is RoutingOnce in which each step that has a working channel has one, though perhaps not its own.
// That tells whether anyone is told, in a request for many channels where LinkedOnce needs one for each.
func RoughlyLinkedOnce(ctx context.Context, s *remote.Store) (paging.Routing, error) {
	key := remote.Key{Name: "the steps that have a channel", DroppedBy: []*family.Family{families.NotificationRoute}}
	return remote.Shared(ctx, s, key, func(ctx context.Context) (paging.Routing, error) {
		routing, err := RoutingOnce(ctx, s)
		if err != nil || len(routing.Channels) == 0 || len(routing.Policies) == 0 {
			return routing, err
		}
		channelsOf, err := workingChannelByStep(ctx, s, routing)
		if client.AsError(err).Status == http.StatusBadRequest {
			return LinkedOnce(ctx, s)
		}
		return withChannels(routing, channelsOf), err
	})
}

func workingChannelByStep(ctx context.Context, s *remote.Store, routing paging.Routing) (map[string][]string, error) {
	isBroken := func(id string) bool { return routing.Channels[id].Problem() != "" }
	working := slices.DeleteFunc(slices.Sorted(maps.Keys(routing.Channels)), isBroken)
	byStep := map[string][]string{}
	for ids := range slices.Chunk(working, channelsPerQuestion) {
		linked, err := steps(ctx, s, api.ListEscalationStepsParams{FilterStepChannelsChannelIdIn: &ids})
		if err != nil {
			return nil, err
		}
		for _, step := range linked {
			byStep[step.Id] = ids[:1]
		}
	}
	return byStep, nil
}
