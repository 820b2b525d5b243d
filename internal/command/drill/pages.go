package drill

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// page is a channel that has accepted the drill's alert.
type page struct {
	channel paging.Channel
	// routeIDs are the routes that sent it, or are predicted to have.
	routeIDs []string
}

// awaitPages has a link for each channel that is sent the alert, or should be. It ends when none is left waiting.
func (r *run) awaitPages(ctx context.Context, w *witness) ([]page, error) {
	var paged []page
	last := map[string]catalog.Delivered{}
	isSettled := func(d catalog.Delivered) bool {
		return d.State != "" && d.State != catalog.Pending && d.State != catalog.NoDelivery
	}
	_, err := poll(ctx, r.patience(linkPatience+r.heldFor()), func(ctx context.Context) (bool, error) {
		ids, err := r.watchedChannels(ctx, w)
		for _, id := range ids {
			if err != nil || isSettled(last[id]) {
				continue
			}
			last[id], err = w.follow(ctx, catalog.Deliveries{AlertID: r.alert.ID, ChannelID: id})
			if isSettled(last[id]) {
				paged = r.recordPage(paged, r.routing.Channels[id], last[id])
			}
		}
		return r.arePagesOver(w, last), err
	})
	if err != nil {
		return paged, err
	}
	paged, err = r.addFallbacks(ctx, w, paged, last)
	r.recordMissingPages(w, last)
	r.compareWithAudit(paged)
	return paged, err
}

// watchedChannels are those of the routes that have taken the alert or, where that is not seen, of those that should.
func (r *run) watchedChannels(ctx context.Context, w *witness) ([]string, error) {
	if err := w.look(ctx); err != nil {
		return nil, err
	}
	var err error
	ids := firstChannels(r.outcomes[0])
	if w.seesDeliveries {
		var routeIDs []string
		routeIDs, err = catalog.Deliveries{AlertID: r.alert.ID}.RouteIDs(ctx, r.store)
		ids = r.routing.ChannelsOf(routeIDs)
	}
	if !r.routing.LinksKnown {
		ids = slices.Sorted(maps.Keys(r.routing.Channels))
	}
	return ids, err
}

// firstChannels lists the IDs of the channels that are predicted to get the first page, as far as links are known.
func firstChannels(outcome paging.Outcome) []string {
	var ids []string
	for _, m := range outcome.Messages {
		if isFirstPage(m) && m.Channel.ID != "" && !slices.Contains(ids, m.Channel.ID) {
			ids = append(ids, m.Channel.ID)
		}
	}
	return ids
}

// arePagesOver relies on the server queuing all first pages at once. Without deliveries, each predicted one is awaited.
func (r *run) arePagesOver(w *witness, last map[string]catalog.Delivered) bool {
	states := map[catalog.DeliveryState]int{}
	for _, delivered := range last {
		states[delivered.State]++
	}
	settled := states[catalog.Sent] + states[catalog.Failed] + states[catalog.Suppressed]
	if !w.seesDeliveries && r.routing.LinksKnown {
		return settled > 0 && settled == len(last)
	}
	return settled > 0 && states[catalog.Pending] == 0
}

func (r *run) recordPage(paged []page, channel paging.Channel, delivered catalog.Delivered) []page {
	link := Link{Kind: PageLink, Channel: channel.Name}
	if delivered.State != catalog.Sent {
		r.record(link, Broken, delivered.Cause)
		return paged
	}
	r.record(link, Held, findings.Cause{})
	routeIDs := delivered.RouteIDs
	if routeIDs == nil {
		r.report.WeakerProof = true
		r.note("The server does not show deliveries to this account, so the drill went by each channel's last success. " +
			"That is weaker proof: any other message moves it too.")
		for _, match := range r.outcomes[0].Matches {
			routeIDs = append(routeIDs, match.ID)
		}
	}
	return append(paged, page{channel: channel, routeIDs: routeIDs})
}

// addFallbacks finds the channels that were paged in place of one that failed.
func (r *run) addFallbacks(ctx context.Context, w *witness, paged []page, last map[string]catalog.Delivered) ([]page, error) {
	hasFailed := slices.ContainsFunc(slices.Collect(maps.Values(last)), func(d catalog.Delivered) bool { return d.State == catalog.Failed })
	if !hasFailed || !w.seesDeliveries {
		return paged, nil
	}
	for _, id := range slices.Sorted(maps.Keys(r.routing.Channels)) {
		if last[id].State == catalog.Sent || last[id].State == catalog.Failed {
			continue
		}
		delivered, err := w.follow(ctx, catalog.Deliveries{AlertID: r.alert.ID, ChannelID: id})
		if err != nil {
			return paged, err
		}
		if delivered.State == catalog.Sent {
			last[id] = delivered
			paged = r.recordPage(paged, r.routing.Channels[id], delivered)
		}
	}
	return paged, nil
}

// recordMissingPages breaks the link of each page that never came, or one link if none was even queued.
func (r *run) recordMissingPages(w *witness, last map[string]catalog.Delivered) {
	expected := firstChannels(r.outcomes[0])
	for _, id := range slices.Sorted(maps.Keys(last)) {
		isUnseen := !w.seesDeliveries && last[id].State == catalog.NoDelivery && slices.Contains(expected, id)
		if isUnseen || last[id].State == catalog.Pending {
			r.record(Link{Kind: PageLink, Channel: r.routing.Channels[id].Name}, Broken, last[id].Cause)
		}
	}
	if slices.ContainsFunc(r.report.Links, func(l Link) bool { return l.Kind == PageLink }) {
		return
	}
	cause := findings.WhyNoDelivery()
	if own := r.outcomes[0]; own.IsUntold() {
		cause.Why = inventory.Printable("Nobody was sent the alert: " + own.WhyNone + ".")
	} else if !w.seesDeliveries {
		cause = findings.WhyUnseen()
	}
	r.record(Link{Kind: PageLink}, Broken, cause)
}

func (r *run) compareWithAudit(paged []page) {
	var got, predicted []string
	for _, p := range paged {
		got = append(got, p.channel.Name)
	}
	for _, id := range firstChannels(r.real) {
		predicted = append(predicted, r.routing.Channels[id].Name)
	}
	slices.Sort(got)
	slices.Sort(predicted)
	if r.routing.LinksKnown && !slices.Equal(got, predicted) {
		r.report.DiffersFromAudit = true
		r.note(fmt.Sprintf("The drill paged %s, and audit predicts %s for the check itself.", listOrNobody(got), listOrNobody(predicted)))
	}
}

func listOrNobody(names []string) string { return cmp.Or(strings.Join(names, ", "), "nobody") }
