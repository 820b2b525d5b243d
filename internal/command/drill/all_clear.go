package drill

import (
	"context"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
)

// awaitAllClears has a link for each channel that was paged.
func (r *run) awaitAllClears(ctx context.Context, w *witness, paged []page) error {
	waiting := slices.Clone(paged)
	last := map[string]catalog.Delivered{}
	_, err := poll(ctx, r.patience(linkPatience), func(ctx context.Context) (bool, error) {
		err := w.look(ctx)
		waiting = slices.DeleteFunc(waiting, func(p page) bool {
			if err == nil {
				last[p.channel.ID], err = w.follow(ctx, catalog.Deliveries{AlertID: r.alert.ID, ChannelID: p.channel.ID, AllClear: true})
			}
			return err == nil && r.settleAllClear(w, p, last[p.channel.ID])
		})
		return len(waiting) == 0, err
	})
	if err != nil {
		return err
	}
	for _, p := range waiting {
		cause := last[p.channel.ID].Cause
		if last[p.channel.ID].State == catalog.NoDelivery {
			cause = findings.Cause{Why: "The alert resolved, and the channel was sent no all-clear.", Remedy: "Look at the deliveries in the UI."}
		}
		r.record(Link{Kind: AllClearLink, Channel: p.channel.Name}, Broken, cause)
	}
	return nil
}

// settleAllClear records the link, unless its message may yet come.
func (r *run) settleAllClear(w *witness, p page, delivered catalog.Delivered) (isSettled bool) {
	link := Link{Kind: AllClearLink, Channel: p.channel.Name}
	purpose := r.whyWithheld(w, p, delivered)
	switch {
	case delivered.State == catalog.Sent:
		r.record(link, Held, findings.Cause{})
	case purpose != "":
		r.record(link, Withheld, findings.Cause{Why: purpose})
	case delivered.State == catalog.Failed || delivered.State == catalog.Suppressed:
		r.record(link, Broken, delivered.Cause)
	default:
		return false
	}
	return true
}

// whyWithheld says why the routes that paged a channel send it no all-clear on purpose; "" if one of them should.
func (r *run) whyWithheld(w *witness, p page, delivered catalog.Delivered) string {
	why := ""
	for _, id := range p.routeIDs {
		route, found := r.routing.Route(id)
		if !found {
			return ""
		}
		policy, _ := r.routing.PolicyOf(route)
		isUnseen := !w.seesDeliveries && delivered.State == catalog.NoDelivery
		switch {
		case !policy.ResolveNotifies:
			why = "The route has resolve_notifies = false."
		case route.ThrottleSeconds > 0 && (isUnseen || delivered.Suppression == findings.Throttled):
			why = "The route's throttle_seconds drops an all-clear that follows its page this soon."
		case route.GroupIntervalSeconds > 0 && (isUnseen || delivered.State == catalog.Pending):
			why = "The route's group_interval_seconds holds it back, and it is sent later."
		default:
			return ""
		}
	}
	return why
}
