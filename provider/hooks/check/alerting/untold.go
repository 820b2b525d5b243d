package alerting

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/accepted"
)

// UntoldWarning is the overlay that warns, once in a run, of a check whose alert no route would deliver.
type UntoldWarning struct {
	lifecycle.Base
	warned atomic.Bool
}

// fewChannels is the most for which the warning reads links, which take a request for each channel.
const fewChannels = 8

// Observed follows the alerts of each check that is refreshed, the gravest first. It is silent where it cannot read.
func (u *UntoldWarning) Observed(ctx context.Context, c *lifecycle.Change, observed lifecycle.Observation) {
	isRefresh := observed.Write == nil && !c.Store.HasWritten()
	if !isRefresh || u.warned.Load() || c.Diags.HasError() || findings.NobodyIsTold.IsAccepted(codec.AcceptedFindings(c.State)) {
		return
	}
	check := managedCheck(c.State)
	if !check.Enabled || !check.Emits {
		return
	}
	estate, err := estateAround(ctx, c.Store, check)
	if err != nil {
		return
	}
	outcomes := estate.OutcomesOf(check)
	first := slices.IndexFunc(outcomes, paging.Outcome.IsUntold)
	if first < 0 || !u.warned.CompareAndSwap(false, true) {
		return
	}

	advice := routeProposal{
		check:        views.DeclarativeCheckOf(c.State),
		untold:       outcomes[first],
		routing:      estate.Routing,
		graverIsTold: first > 0,
	}
	f := findings.UntoldInPlan(outcomes[first], estate.Routing)
	f.Detail += " " + advice.text()
	accepted.Report(&lifecycle.Change{Parts: c.Parts, Planned: c.State, Diags: c.Diags}, f)
}

// estateAround reads the routing and, for a check that keeps no rule of its own, the server's rules.
func estateAround(ctx context.Context, store *remote.Store, check paging.Check) (paging.Estate, error) {
	routing, err := catalog.RoutingOnce(ctx, store)
	if err == nil && len(routing.Channels) <= fewChannels {
		routing, err = catalog.LinkedOnce(ctx, store)
	}
	if err != nil {
		return paging.Estate{}, err
	}
	if len(check.KeptRules) > 0 {
		return paging.Estate{Routing: routing}, nil
	}
	all, err := catalog.RulesOnce(ctx, store)
	if err != nil {
		return paging.Estate{}, err
	}
	return paging.Estate{Rules: all.Set(), Routing: routing}, nil
}
