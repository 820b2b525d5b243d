package catalog

import (
	"context"
	"maps"
	"net/http"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// The API lists no deliveries. It only says which routes have one that passes a filter, and that is inferred.

// DeliveryState is what has become of an alert's messages.
type DeliveryState string

// The states. The server's own words are those but NoDelivery.
const (
	Sent       DeliveryState = "sent"
	Pending    DeliveryState = "pending"
	Failed     DeliveryState = "failed"
	Suppressed DeliveryState = "suppressed"
	NoDelivery DeliveryState = "none"
)

// Deliveries names some of the messages of one alert.
type Deliveries struct {
	AlertID string
	// ChannelID narrows them to one channel; "" for all.
	ChannelID string
	// AllClear narrows them to the all-clear. Without it they are all that the alert has, which for an open one are pages.
	AllClear bool
}

// Delivered is the furthest that any of some messages has got.
type Delivered struct {
	State DeliveryState
	// RouteIDs are the routes that have a message in that state.
	RouteIDs []string
	// Cause says why none was sent, and Suppression is the server's word for it, if that has withheld one.
	Cause       findings.Cause
	Suppression string
}

// CanSeeDeliveries is false for a server that refuses the question, and for an account that may not ask. It is false too
// on a server that has never sent anything, which answers just as it does to such an account.
func CanSeeDeliveries(ctx context.Context, s *remote.Store) (bool, error) {
	routes, err := routesWith(ctx, s, api.ListNotificationRoutesParams{FilterDeliveriesIsTest: new(false)})
	if refusal := client.AsError(err); refusal.Status == http.StatusBadRequest || refusal.NotFound() {
		return false, nil
	}
	return len(routes) > 0, err
}

// Follow says what has become of the messages, where CanSeeDeliveries holds. It takes one request if one was sent.
func (d Deliveries) Follow(ctx context.Context, s *remote.Store) (Delivered, error) {
	sent, err := d.routes(ctx, s, Sent, "")
	if err != nil || len(sent) > 0 {
		return Delivered{State: Sent, RouteIDs: sent}, err
	}
	taking, err := d.routes(ctx, s, "", "")
	if err != nil || len(taking) == 0 {
		return Delivered{State: NoDelivery, Cause: findings.WhyNoDelivery()}, err
	}
	// A message can be sent between two questions, so each state is asked before those that can follow it.
	for _, state := range []DeliveryState{Pending, "dispatching", Sent, Failed, Suppressed} {
		routes, err := d.routes(ctx, s, state, "")
		switch {
		case err != nil:
			return Delivered{}, err
		case len(routes) == 0:
			continue
		case state == Sent:
			return Delivered{State: Sent, RouteIDs: routes}, nil
		case state == Failed:
			return Delivered{State: Failed, RouteIDs: routes, Cause: findings.WhyFailed()}, nil
		case state == Suppressed:
			return d.suppressed(ctx, s, routes)
		}
		return Delivered{State: Pending, RouteIDs: routes, Cause: findings.WhyPending()}, nil
	}
	cause := findings.Cause{Why: "The message expired, or was cancelled.", Remedy: "Look at the deliveries in the UI."}
	return Delivered{State: Failed, RouteIDs: taking, Cause: cause}, nil
}

func (d Deliveries) suppressed(ctx context.Context, s *remote.Store, routeIDs []string) (Delivered, error) {
	delivered := Delivered{State: Suppressed, RouteIDs: routeIDs}
	for _, suppression := range findings.Suppressions {
		routes, err := d.routes(ctx, s, Suppressed, suppression.Reason)
		if err != nil || len(routes) > 0 {
			delivered.Cause = suppression.Cause
			delivered.Suppression = suppression.Reason
			return delivered, err
		}
	}
	delivered.Cause = findings.Cause{Why: "The server withheld the message.", Remedy: "The deliveries in the UI say why."}
	return delivered, nil
}

// RouteIDs lists the routes that have any of the messages, in whatever state.
func (d Deliveries) RouteIDs(ctx context.Context, s *remote.Store) ([]string, error) {
	return d.routes(ctx, s, "", "")
}

// ChannelsSent lists the channels that accepted one of the messages, with a request for each that the routes have.
// It goes on to the others only if none of those did, since a fallback is in no step.
func (d Deliveries) ChannelsSent(ctx context.Context, s *remote.Store, routing paging.Routing, routeIDs []string) ([]paging.Channel, error) {
	linked := routing.ChannelsOf(routeIDs)
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(routing.Channels)), func(id string) bool { return slices.Contains(linked, id) })
	var channels []paging.Channel
	for i, id := range slices.Concat(linked, others) {
		if i == len(linked) && len(channels) > 0 {
			break
		}
		d.ChannelID = id
		routes, err := d.routes(ctx, s, Sent, "")
		if err != nil {
			return nil, err
		}
		if len(routes) > 0 {
			channels = append(channels, routing.Channels[id])
		}
	}
	return channels, nil
}

func (d Deliveries) routes(ctx context.Context, s *remote.Store, state DeliveryState, suppression string) ([]string, error) {
	params := api.ListNotificationRoutesParams{
		FilterDeliveriesAlertId:           &d.AlertID,
		FilterDeliveriesChannelId:         unlessEmpty(d.ChannelID),
		FilterDeliveriesState:             unlessEmpty(string(state)),
		FilterDeliveriesSuppressionReason: unlessEmpty(suppression),
	}
	if d.AllClear {
		params.FilterDeliveriesLifecycleReason = new("resolve")
	}
	return routesWith(ctx, s, params)
}

func unlessEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func routesWith(ctx context.Context, s *remote.Store, params api.ListNotificationRoutesParams) ([]string, error) {
	request := client.Request{
		Permission: families.ListNotificationRoutesPermission,
		List:       true,
		Send: func(ctx context.Context, c *api.Client) (*http.Response, error) {
			return c.ListNotificationRoutes(ctx, &params)
		},
	}
	type collection struct {
		Data []struct{ ID string } `json:"data"`
	}
	list, err := client.Fetch(ctx, s.Client, request, func(list collection) bool { return list.Data != nil })
	ids := make([]string, len(list.Data))
	for i, route := range list.Data {
		ids[i] = route.ID
	}
	return ids, err
}
