package audit

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// alertsAtOnce is how many alerts are asked about at the same time.
const alertsAtOnce = 4

// hearing is what became of an open alert's messages.
type hearing struct {
	state    State
	channels []string
	cause    findings.Cause
}

// askAboutAlerts takes a few requests for each open alert, and none where there is none.
func (w *watcher) askAboutAlerts(ctx context.Context) error {
	if len(w.alerts) == 0 {
		return nil
	}
	canSee, err := catalog.CanSeeDeliveries(ctx, w.store)
	if err != nil && !isRefused(err) {
		return err
	}
	delivered := make([]catalog.Delivered, len(w.alerts))
	channels := make([][]paging.Channel, len(w.alerts))
	if canSee {
		requests, ctx := errgroup.WithContext(ctx)
		requests.SetLimit(alertsAtOnce)
		for i, alert := range w.alerts {
			requests.Go(func() (err error) {
				delivered[i], channels[i], err = w.follow(ctx, alert)
				return err
			})
		}
		if err := requests.Wait(); err != nil {
			return err
		}
	} else {
		w.note("The server shows no delivery, so the audit cannot see who was told of an open alert. " +
			"Either no route has ever had one, or the server refuses the question, or this account lacks notifications.deliveries.view.")
	}

	for i, alert := range w.alerts {
		heard := hearing{state: w.stateOf(alert, delivered[i]), channels: []string{}, cause: delivered[i].Cause}
		for _, channel := range channels[i] {
			heard.channels = append(heard.channels, inventory.Printable(channel.Name))
		}
		slices.Sort(heard.channels)
		w.heard[alert.ID] = heard
	}
	return nil
}

func (w *watcher) follow(ctx context.Context, alert catalog.OpenAlert) (catalog.Delivered, []paging.Channel, error) {
	messages := catalog.Deliveries{AlertID: alert.ID}
	delivered, err := messages.Follow(ctx, w.store)
	if err != nil || delivered.State != catalog.Sent {
		return delivered, nil, err
	}
	channels, err := messages.ChannelsSent(ctx, w.store, w.estate.Routing, delivered.RouteIDs)
	return delivered, channels, err
}

// stateOf takes the zero Delivered for messages that cannot be seen.
func (w *watcher) stateOf(alert catalog.OpenAlert, delivered catalog.Delivered) State {
	age := w.now.Sub(alert.TriggeredAt)
	switch {
	case delivered.State == catalog.Sent:
		return Told
	case alert.Status == "acknowledged", delivered.Suppression == "snoozed":
		return Acknowledged
	case delivered.State == catalog.Pending, delivered.State == catalog.NoDelivery && age < toldWithin:
		return Waiting
	case delivered.State == "", age > catalog.DeliveriesKept:
		return Unseen
	case delivered.State == catalog.NoDelivery && w.mayBeGrouped(alert):
		return Unseen
	}
	return Untold
}

// mayBeGrouped reports an alert that a route may have sent together with another, under that one's ID.
func (w *watcher) mayBeGrouped(alert catalog.OpenAlert) bool {
	return slices.ContainsFunc(w.estate.Routing.Follow(alert.Alert).Messages, func(m paging.Message) bool {
		sharesKeys := m.Route.DedupeKey != "" && !m.Route.KeysEachAlert()
		return sharesKeys && (m.Route.GroupWaitSeconds > 0 || m.Route.GroupIntervalSeconds > 0)
	})
}
