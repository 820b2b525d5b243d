package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// toldWithin is how long the server is given to raise an alert, and then to route it.
const toldWithin = 2 * time.Minute

// watcher matches the targets that are down with the open alerts.
type watcher struct {
	*server
	store    *remote.Store
	outcomes map[paging.Subject][]paging.Outcome
	owners   map[paging.Subject]*object
	// open and resolved are by the name of their rule. resolved is read when it is first needed.
	open, resolved map[string][]catalog.OpenAlert
	hidesResolved  bool
	// heard is what became of each open alert, by ID.
	heard map[string]hearing
}

// watch gives each object what is down or open under it now, and a finding where nobody has been told.
func (s *server) watch(ctx context.Context, store *remote.Store, outcomes map[paging.Subject][]paging.Outcome) error {
	w := watcher{
		server: s, store: store, outcomes: outcomes,
		owners: map[paging.Subject]*object{}, open: byRule(s.alerts), heard: map[string]hearing{},
	}
	for _, o := range s.objects {
		w.owners[o.subject] = o
	}
	if err := w.askAboutAlerts(ctx); err != nil {
		return fmt.Errorf("nothing was audited, because the deliveries could not be read: %w", err)
	}

	isOfATarget := map[string]bool{}
	for _, result := range s.down {
		outage, err := w.outageOfTarget(ctx, result)
		if err != nil {
			return fmt.Errorf("nothing was audited, because the resolved alerts could not be read: %w", err)
		}
		s.checks[result.Slug].addOutage(outage)
		for _, alert := range w.alertsOfTarget(w.open, result) {
			isOfATarget[alert.ID] = true
		}
	}
	for _, alert := range s.alerts {
		if !isOfATarget[alert.ID] {
			w.ownerOf(alert).addOutage(w.outageOfAlert(alert))
		}
	}
	return nil
}

// outage is an Outage with the cause, if nobody was told.
type outage struct {
	Outage
	cause findings.Cause
}

func (o *object) addOutage(found outage) {
	o.outages = append(o.outages, found.Outage)
	if found.State == Untold {
		o.own = append(o.own, findings.OfUntoldOutage(found.headline(), found.cause))
	}
}

func (w *watcher) outageOfAlert(alert catalog.OpenAlert) outage {
	heard := w.heard[alert.ID]
	return outage{cause: heard.cause, Outage: Outage{
		Target: inventory.Printable(alert.Alert.Origin().TargetKey), Since: alert.TriggeredAt.UTC(), Why: oneLine(alert.Title),
		AlertID: inventory.Printable(alert.ID), State: heard.state, Told: heard.channels, age: w.now.Sub(alert.TriggeredAt),
	}}
}

func (w *watcher) outageOfTarget(ctx context.Context, result catalog.CheckResult) (outage, error) {
	found := outage{Outage: Outage{
		Down: true, Target: inventory.Printable(result.Target), Since: result.ChangedAt.UTC(), Why: oneLine(result.Why),
		Told: []string{}, age: w.now.Sub(result.ChangedAt),
	}}
	alerts := w.alertsOfTarget(w.open, result)
	if len(alerts) == 0 {
		var err error
		found.State, err = w.stateWithoutAlert(ctx, result)
		found.cause = findings.WhyNoAlert()
		return found, err
	}
	// Where two rules have opened, one message is enough.
	best := slices.MinFunc(alerts, func(x, y catalog.OpenAlert) int {
		return cmp.Compare(w.heard[x.ID].state.rank(), w.heard[y.ID].state.rank())
	})
	heard := w.heard[best.ID]
	found.AlertID = inventory.Printable(best.ID)
	found.State = heard.state
	found.Told = heard.channels
	found.cause = heard.cause
	return found, nil
}

func (w *watcher) stateWithoutAlert(ctx context.Context, result catalog.CheckResult) (State, error) {
	age := w.now.Sub(result.ChangedAt)
	switch {
	case len(w.rulesOnDown(result.Slug)) == 0:
		return NoRule, nil
	case w.hidesAlerts:
		return Unseen, nil
	case age < toldWithin:
		return Waiting, nil
	case age > catalog.ResolvedAlertsKept:
		w.note("The server forgets a resolved alert after 3 days. Of an older outage with no alert, it does not show whether anyone was told.")
		return Unseen, nil
	}
	if w.resolved == nil {
		resolved, err := catalog.ResolvedAlerts(ctx, w.store)
		if isRefused(err) {
			w.note("The server does not show resolved alerts, so an outage with no alert may have had one that was resolved by hand.")
		} else if err != nil {
			return "", err
		}
		w.resolved = byRule(resolved)
		w.hidesResolved = err != nil
	}
	isByHandSince := func(alert catalog.OpenAlert) bool {
		return alert.IsResolvedByHand() && !alert.ResolvedAt.Before(result.ChangedAt.Truncate(time.Second))
	}
	switch {
	case w.hidesResolved:
		return Unseen, nil
	case slices.ContainsFunc(w.alertsOfTarget(w.resolved, result), isByHandSince):
		return ResolvedByHand, nil
	}
	return Untold, nil
}
