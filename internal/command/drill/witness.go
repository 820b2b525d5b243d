package drill

import (
	"context"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// witness says what has become of a message. It asks about deliveries where it can, and otherwise goes by the channel's
// last success, which any message moves.
type witness struct {
	store *remote.Store
	// seesDeliveries can turn true during a drill, on a server that had never sent anything.
	seesDeliveries bool
	// before and now hold each channel's times, by ID.
	before, now map[string]channelTimes
}

type channelTimes struct{ success, failure string }

func newWitness(ctx context.Context, store *remote.Store) (*witness, error) {
	w := &witness{store: store}
	return w, w.startOver(ctx)
}

// startOver has only what the channels do from now on count.
func (w *witness) startOver(ctx context.Context) error {
	err := w.look(ctx)
	w.before = w.now
	return err
}

// look reads the channels before it asks about deliveries, so that a first delivery is not taken for the weaker proof.
func (w *witness) look(ctx context.Context) error {
	if w.seesDeliveries {
		return nil
	}
	rows, err := w.store.ListReadOnly(ctx, families.NotificationChannel, nil)
	if err != nil {
		return err
	}
	w.now = map[string]channelTimes{}
	for _, row := range rows {
		channel := views.NotificationChannelOf(row)
		w.now[channel.ID().Value()] = channelTimes{channel.LastSuccessAt().Value(), channel.LastFailureAt().Value()}
	}
	w.seesDeliveries, err = catalog.CanSeeDeliveries(ctx, w.store)
	return err
}

// follow is Deliveries.Follow, as of the last look. A channel alone shows neither a suppression nor a message that waits.
func (w *witness) follow(ctx context.Context, messages catalog.Deliveries) (catalog.Delivered, error) {
	if w.seesDeliveries {
		return messages.Follow(ctx, w.store)
	}
	before, now := w.before[messages.ChannelID], w.now[messages.ChannelID]
	switch {
	case now.success != before.success:
		return catalog.Delivered{State: catalog.Sent}, nil
	case now.failure != before.failure:
		return catalog.Delivered{State: catalog.Failed, Cause: findings.WhyFailed()}, nil
	}
	return catalog.Delivered{State: catalog.NoDelivery, Cause: findings.WhyUnseen()}, nil
}
