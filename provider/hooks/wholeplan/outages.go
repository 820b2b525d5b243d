package wholeplan

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/check/alerting"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// lookTimeout keeps a server that fails on alerts or queries from holding a plan up.
const lookTimeout = 10 * time.Second

// happening is what the server shows of outages. Each part is asked for at most once in a run, even if that fails.
type happening struct {
	alertsOnce, downOnce sync.Once
	alerts               map[paging.Subject][]paging.Alert
	down                 map[string]bool
	// refreshed holds, by slug, whether each check that the run has read keeps rules.
	refreshed sync.Map
}

// outageEdit is what one changed object adds to the picture's outages.
type outageEdit struct {
	alerts map[paging.Subject][]paging.Alert
	down   map[string]bool
	// slug is that of a check that exists; "" for any other object.
	slug   string
	change findings.CheckChange
}

// Observed remembers the checks in state, since Terraform plans one that is tainted as a plain create.
func (w *Watch) Observed(_ context.Context, c *lifecycle.Change, observed lifecycle.Observation) {
	if c.Family == families.DeclarativeCheck && observed.Write == nil {
		w.happening.refreshed.Store(views.DeclarativeCheckOf(c.State).Slug().Value(), alerting.HasSeenRules(c))
	}
}

// look reads what a change can bear on. It returns nil, with no request, for one that can bear on no outage.
func (h *happening) look(ctx context.Context, c *lifecycle.Change) *outageEdit {
	if c.Family == families.EventRule || c.Updates() && c.Prior.Equal(c.Planned) {
		return nil
	}
	edit := &outageEdit{}
	if c.Family == families.DeclarativeCheck {
		edit.slug, edit.change = h.checkChangeOf(ctx, c)
		if edit.slug == "" {
			return nil
		}
	}
	ctx, cancel := client.WithTimeout(ctx, lookTimeout)
	defer cancel()
	h.alertsOnce.Do(func() { h.readAlerts(ctx, c) })
	edit.alerts = h.alerts
	if !c.Destroys() && !edit.change.IsDeleted && mayCoverACheck(c) {
		h.downOnce.Do(func() { h.readDown(ctx, c) })
		edit.down = h.down
	}
	return edit
}

// mayCoverACheck is false for an alert rule that is sure to open on no check's outage, before the plan or after it.
func mayCoverACheck(c *lifecycle.Change) bool {
	if c.Family != families.AlertRule {
		return true
	}
	before, after := codec.Rule(c.Prior), codec.Rule(c.Planned)
	return after.Places.Match.IsUnknown() || before.OpensOn(monitoring.Down) || after.OpensOn(monitoring.Down)
}

// checkChangeOf has no slug for a check that is new.
func (h *happening) checkChangeOf(ctx context.Context, c *lifecycle.Change) (slug string, change findings.CheckChange) {
	prior, planned := views.DeclarativeCheckOf(c.Prior), views.DeclarativeCheckOf(c.Planned)
	if !c.Creates() {
		change = findings.CheckChange{Name: prior.Name().Value(), IsDeleted: c.Destroys() || len(c.Forcing) > 0}
		change.IsDisabled = c.Updates() && c.Touches(planned.State()) && planned.State().IsKnown() &&
			codec.ParseCheck(c.Prior).IsEnabled() && !codec.ParseCheck(c.Planned).IsEnabled()
		change.RulesThatGo = alerting.RulesThatGo(ctx, c)
		return prior.Slug().Value(), change
	}
	slug = planned.Slug().Value()
	if c.IsRemnant() {
		return slug, findings.CheckChange{RulesThatGo: alerting.RulesThatGo(ctx, c)}
	}
	stored, _ := h.refreshed.Load(slug)
	keepsRules, isTainted := stored.(bool)
	if !isTainted {
		return "", change
	}
	change.IsDeleted = true
	if keepsRules {
		change.RulesThatGo = paging.KeptRuleNames(slug)
	}
	return slug, change
}

func (h *happening) readAlerts(ctx context.Context, c *lifecycle.Change) {
	open, err := catalog.OpenAlertsOnce(ctx, c.Store)
	warnUnseen(c, "The open alerts", err)
	h.alerts = map[paging.Subject][]paging.Alert{}
	for _, each := range open {
		subject := findings.AlertSubject(each.Alert)
		h.alerts[subject] = append(h.alerts[subject], each.Alert)
	}
}

func (h *happening) readDown(ctx context.Context, c *lifecycle.Change) {
	var err error
	h.down, err = catalog.DownSlugs(ctx, c.Store)
	warnUnseen(c, "Which checks are down", err)
}

// warnUnseen is silent where the server or the account never shows it, since every plan would then warn.
func warnUnseen(c *lifecycle.Change, what string, err error) {
	if err != nil && !isHidden(err) && client.AsError(err).Status != http.StatusBadRequest {
		c.Diags.AddWarning(what+" could not be read", "So this plan may not say what it does to an outage that is under way.\n\n"+err.Error())
	}
}

// addOutages reports whether an edit that is in the picture bears on an outage in a way that the run has not reported.
func (p *picture) addOutages(edit *outageEdit) bool {
	if edit == nil {
		return false
	}
	p.outages.Alerts = edit.alerts
	if edit.down != nil {
		p.outages.Down = edit.down
	}
	if edit.slug == "" {
		return len(p.newImpacts(p.outagePlan().Subjects()...)) > 0
	}
	p.outages.CheckChanges[edit.slug] = edit.change
	return len(p.newImpacts(paging.Subject{Kind: paging.CheckKind, Key: edit.slug})) > 0
}

func (p *picture) outagePlan() findings.OutagePlan {
	plan := p.outages
	plan.Today = p.today
	plan.Planned = p.soFar
	return plan
}

func (p *picture) newImpacts(subjects ...paging.Subject) []findings.Impact {
	return slices.DeleteFunc(p.outagePlan().Impacts(subjects...), func(impact findings.Impact) bool {
		return p.reported[reportKey{impact.Subject, impact.Summary}]
	})
}

// reportOutages warns of what the plan does to outages that are under way, on the call that has waited.
func (p *picture) reportOutages(c *lifecycle.Change) {
	plan := p.outagePlan()
	impacts := p.newImpacts(plan.Subjects()...)
	for _, impact := range impacts {
		p.markReported(reportKey{impact.Subject, impact.Summary})
	}
	for _, f := range plan.Warnings(impacts) {
		c.Diags.AddWarning(f.Summary, f.Detail)
	}
}
