package alerting

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/declared"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/finding"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/findings"
)

// refusedLabels are those that no route could match, or that the server takes for its own.
func refusedLabels(check views.DeclarativeCheck) (refused []family.Text) {
	for key, label := range check.AlertLabels().All() {
		if !monitoring.IsLabelKey(key) || strings.HasPrefix(key, "incident_") || key == "alert_class" {
			refused = append(refused, label)
		}
	}
	return refused
}

// Validate implements lifecycle.Validator.
func (*Keeper) Validate(c *lifecycle.Change) {
	for _, label := range refusedLabels(views.DeclarativeCheckOf(c.Config)) {
		c.Diags.AddAttributeError(label.At(), "Invalid label "+label.At().String(), "A route can match only a key of 1 to 185 letters, digits, _ and -. "+
			"The server overwrites those that start with incident_, and alert_class chooses its message. Use another key.")
	}
}

// CompleteState derives what a rule of one's own needs, from the slug and the statuses that are written.
func (*Keeper) CompleteState(values family.Record) {
	check := views.DeclarativeCheckOf(values).SetAlertGroupBy(groupBy)
	slug, written := check.Slug(), check.AlertPolicy().OpenOnStatuses()
	switch opens := family.Values(written); {
	case slug.IsUnknown() || !written.IsFullyKnown():
		check.SetAlertMatch(types.StringUnknown())
	case len(opens) == 0:
		check.SetAlertMatch(matchOf(slug.Value(), []string{down}, healthy))
	default:
		check.SetAlertMatch(matchOf(slug.Value(), opens, healthy))
	}
}

// Plan implements lifecycle.Overlay.
func (k *Keeper) Plan(_ context.Context, c *lifecycle.Change) {
	if c.Destroys() {
		return
	}
	k.CompleteState(c.Planned)
	setDrift(c.Planned, nil)
	planned, prior := views.DeclarativeCheckOf(c.Planned), views.DeclarativeCheckOf(c.Prior)
	if deleted, _ := deletedKey.Load(c); deleted && c.Updates() {
		c.Forcing = append(c.Forcing, family.Names(planned.AlertRuleDrift())...)
	}
	// State's spelling of the policy would give another alert_match.
	if c.Updates() && !planned.AlertMatch().Raw().Equal(prior.AlertMatch().Raw()) && !planned.AlertPolicy().Raw().Equal(prior.AlertPolicy().Raw()) {
		c.Changed = append(c.Changed, family.Names(planned.AlertPolicy())...)
	}
}

// plannedStatuses holds, by slug, those for which each check of the run keeps a rule.
func plannedStatuses(c *lifecycle.Change) *sync.Map {
	bySlug, _ := remote.Cached(c.Store, "statuses of planned checks", func() (*sync.Map, error) { return &sync.Map{}, nil })
	return bySlug
}

// Review refuses to add a rule where another already opens an alert.
func (*Keeper) Review(ctx context.Context, c *lifecycle.Change) {
	check, opens := views.DeclarativeCheckOf(c.Planned), opening(c.Planned)
	if c.Destroys() || c.Diags.HasError() || check.State().Value() != "enabled" || check.Slug().IsUnknown() {
		return
	}
	if seen, _ := seenKey.Load(c); len(seen) > 0 && check.ManageAlertRules().IsKnown() && !manages(c.Planned) {
		c.Diags.AddAttributeWarning(check.ManageAlertRules().At(), "The alert rules of "+c.Subject(c.Planned)+" stay in force",
			"Terraform only stops looking at them. To delete them, apply alert_policy = { open_on_statuses = [] } in place of this.")
	}
	plannedStatuses(c).Store(check.Slug().Value(), opens)
	for _, unused := range []family.Viewer{check.AlertLabels(), check.AlertSeverity()} {
		if len(opens) == 0 && unused.IsKnown() && !check.ManageAlertRules().IsUnknown() &&
			family.FullyKnown(views.DeclarativeCheckOf(WithStatuses(c.Planned)).AlertPolicy().Raw()) {
			findings.Warn(c, finding.Finding{Code: finding.IgnoredArgument, Path: unused.At(), Summary: unused.Attribute().Name + " has no effect",
				Detail: "It goes into the check's own alert rules, and with this alert_policy or manage_alert_rules it keeps none."})
		}
	}
	if len(opens) == 0 || len(c.Forcing) > 0 || !changesRules(c) {
		return
	}
	all, err := catalog.RulesOnce(ctx, c.Store)
	if err != nil {
		c.Report(ctx, "plan", c.Planned, fmt.Errorf("Whether another rule already alerts on it cannot be read. %w", err))
		return
	}
	for _, status := range opens {
		own := views.AlertRuleOf(all.ByName[ruleName(check.Slug().Value(), status)])
		for _, rule := range all.Coverage().Of(declared.Change(check, monitoring.Status(status))) {
			if !slices.Contains(namesOf(c.Planned), rule.Name) && !own.Enabled().Value() {
				refuseSecondAlert(c, rule.Name, status)
				return
			}
		}
	}
}

func refuseSecondAlert(c *lifecycle.Change, rule, status string) {
	summary := "One outage of " + c.Subject(c.Planned) + " would alert twice"
	detail := fmt.Sprintf("The check keeps an alert rule for %q, and the enabled rule %q already opens on that. Either:\n\n"+
		"  - keep that rule, and set manage_alert_rules = false on the check; or\n"+
		"  - delete or disable that rule, in an apply with manage_alert_rules = false, and then take that line out again.", status, rule)
	// An apply plans again, and to refuse a replacement's create then would lose the check.
	if c.Store.HasWritten() && c.Creates() {
		c.Diags.AddWarning(summary, detail)
	} else {
		c.Diags.AddError(summary, detail)
	}
}

// changesRules reports a create, and an update after which the check's rules are not what they were.
func changesRules(c *lifecycle.Change) bool {
	return c.Creates() || !views.DeclarativeCheckOf(c.Prior).AlertRuleDrift().IsNull() ||
		!maps.EqualFunc(c.Prior, c.Planned, attr.Value.Equal) &&
			!maps.EqualFunc(rulesOf(c.Prior), rulesOf(c.Planned), func(x, y family.Record) bool { return difference(x, y) == "" })
}

// Duplicate is an alert rule's overlay. A rule that refers to a check is planned after it.
type Duplicate struct{ lifecycle.Base }

// Review warns of a rule on a status for which a check of this run keeps its own.
func (Duplicate) Review(_ context.Context, c *lifecycle.Change) {
	rule := declared.Rule(c.Planned)
	for _, slug := range rule.Slugs() {
		stored, _ := plannedStatuses(c).Load(slug)
		opens, _ := stored.([]string)
		if slices.ContainsFunc(opens, func(status string) bool {
			return rule.Opens(monitoring.StatusChange{Slug: slug, Name: slug, TargetKey: monitoring.Singleton, To: monitoring.Status(status)}.Event())
		}) {
			findings.Warn(c, finding.Finding{Code: finding.AlertsTwice, Path: views.AlertRuleOf(c.Planned).Match().At(), Summary: "One outage would alert twice", Detail: fmt.Sprintf(
				"Check %q keeps a rule for the same status. Delete this rule, or set alert_policy = { open_on_statuses = [] } on the check.", slug)})
		}
	}
}
