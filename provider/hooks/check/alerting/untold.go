package alerting

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/declared"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/accepted"
)

// Untold warns, once in a run, of a check whose alert no route would deliver.
type Untold struct {
	lifecycle.Base
	warned atomic.Bool
}

// fewChannels is the most for which the warning reads links, which take a request for each channel.
const fewChannels = 8

// Observed follows the alerts of each check that is refreshed, the gravest first. It is silent where it cannot read.
func (u *Untold) Observed(ctx context.Context, c *lifecycle.Change, observed lifecycle.Observation) {
	check := views.DeclarativeCheckOf(c.State)
	if observed.Write != nil || u.warned.Load() || c.Store.HasWritten() || c.Diags.HasError() || check.State().Value() != "enabled" ||
		!check.AlertPolicy().EmitOCSFTransition().Value() || findings.NobodyIsTold.IsAccepted(codec.AcceptedFindings(c.State)) {
		return
	}
	routing, err := catalog.RoutingOnce(ctx, c.Store)
	if err == nil && len(routing.Channels) <= fewChannels {
		routing, err = catalog.LinkedOnce(ctx, c.Store)
	}
	if err != nil {
		return
	}
	for i, alert := range alertsOf(ctx, c.Store, check) {
		if delivery := routing.Follow(alert); delivery.WhyNone != "" && !u.warned.Swap(true) {
			labels := "no labels"
			if len(monitoring.Labels(alert)) > 0 {
				labels = fmt.Sprintf("the labels %q", slices.Sorted(maps.Keys(monitoring.Labels(alert))))
			}
			detail := strings.TrimSpace(fmt.Sprintf("Its %s alert has %s, and %s. %s", alert["severity"], labels, delivery.WhyNone, routing.EmptyCauses()))
			accepted.Report(&lifecycle.Change{Parts: c.Parts, Planned: c.State, Diags: c.Diags}, findings.Finding{
				Code: findings.NobodyIsTold, Summary: "Nobody would be told of an outage",
				Detail: detail + " Others may be in the same position: `terraform-provider-serviceradar audit` lists them. " + proposeRoute(check, alert, i > 0, routing, delivery.Blocker),
			})
		}
	}
}

// alertsOf forecasts the alerts of the rules that a check keeps or, if it keeps none, of the server's that cover it.
func alertsOf(ctx context.Context, store *remote.Store, check views.DeclarativeCheck) (alerts []monitoring.Alert) {
	own := rulesOf(check.Record())
	for _, status := range opening(check.Record()) {
		alerts = append(alerts, declared.Rule(own[ruleName(check.Slug().Value(), status)]).ForecastOf(declared.Change(check, monitoring.Status(status))))
	}
	if alerts != nil {
		return alerts
	}
	if all, err := catalog.RulesOnce(ctx, store); err == nil {
		for _, status := range monitoring.Outages {
			change := declared.Change(check, status)
			for _, rule := range all.Coverage().Of(change) {
				alerts = append(alerts, rule.ForecastOf(change))
			}
		}
	}
	return alerts
}
