package alerting

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/declared"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/accepted"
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
}

// Review refuses to add a rule where another already opens an alert.
func (k *Keeper) Review(ctx context.Context, c *lifecycle.Change) {
	check, opens := views.DeclarativeCheckOf(c.Planned), opening(c.Planned)
	if c.Destroys() || c.Diags.HasError() || check.Slug().IsUnknown() {
		return
	}
	if inPlay(c, c.Planned, rulesOf(c.Planned)) != nil {
		for _, name := range namesOf(c.Planned) {
			k.claim(c, name)
		}
	}
	if check.State().Value() != "enabled" {
		return
	}
	warnOfRulesLeft(ctx, c)
	k.planned.Store(check.Slug().Value(), opens)
	for _, unused := range []family.Viewer{check.AlertLabels(), check.AlertSeverity()} {
		if len(opens) == 0 && unused.IsKnown() && !check.ManageAlertRules().IsUnknown() &&
			family.FullyKnown(views.DeclarativeCheckOf(WithStatuses(c.Planned)).AlertPolicy().Raw()) {
			accepted.Warn(c, findings.Finding{Code: findings.IgnoredArgument, Path: codec.PathOf(unused), Summary: unused.Attribute().Name + " has no effect",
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

// warnOfRulesLeft warns when manage_alert_rules becomes false, and for as long as that keeps an empty policy from working.
func warnOfRulesLeft(ctx context.Context, c *lifecycle.Change) {
	check := views.DeclarativeCheckOf(c.Planned)
	if !check.ManageAlertRules().IsKnown() || manages(c.Planned) {
		return
	}
	seen, _ := seenKey.Load(c)
	left := len(seen) > 0
	if statuses := check.AlertPolicy().OpenOnStatuses(); !left && statuses.IsKnown() && len(statuses.All()) == 0 {
		found, _, _ := listed(ctx, c.Store, c.Planned) // a check that manages no rule needs no permission to read them
		left = slices.ContainsFunc(slices.Collect(maps.Values(found)), isKept)
	}
	if left {
		c.Diags.AddAttributeWarning(check.ManageAlertRules().At(), "The alert rules of "+c.Subject(c.Planned)+" stay in force",
			"With manage_alert_rules = false, Terraform only stops looking at them. To delete them, take that line out, and apply alert_policy = { open_on_statuses = [] }.")
	}
}

// claim refuses a rule's name to a check if an alert rule of this run has it, and the other way round.
func (k *Keeper) claim(c *lifecycle.Change, name string) {
	if owner, _ := k.owners.LoadOrStore(name, c.Family); owner != c.Family {
		refuseSharedName(c, name)
	}
}

func refuseSharedName(c *lifecycle.Change, name string) {
	c.Diags.AddError(fmt.Sprintf("A check and an alert rule both own the rule %q", name),
		"A check keeps the rules that are named after its slug, so the two would overwrite each other on every apply. "+
			"Give the serviceradar_alert_rule another name, or set manage_alert_rules = false on the check.")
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
	return c.Creates() || resumesManaging(c) || !views.DeclarativeCheckOf(c.Prior).AlertRuleDrift().IsNull() ||
		!maps.EqualFunc(c.Prior, c.Planned, attr.Value.Equal) &&
			!maps.EqualFunc(rulesOf(c.Prior), rulesOf(c.Planned), func(x, y family.Record) bool { return difference(x, y) == "" })
}

// Duplicate is an alert rule's overlay. A rule that refers to a check is planned after it.
type Duplicate struct {
	lifecycle.Base
	Keeper *Keeper
}

// Review warns of a rule on a status for which a check of this run keeps its own.
func (d Duplicate) Review(_ context.Context, c *lifecycle.Change) {
	if c.Destroys() {
		return
	}
	keeper := d.Keeper
	rule := declared.Rule(c.Planned)
	if isKept(c.Prior) && !isKept(c.Planned) && c.ConfigUnchanged { // a check has written over it since the last apply
		refuseSharedName(c, rule.Name)
	} else if strings.HasPrefix(rule.Name, monitoring.CheckRulePrefix) {
		keeper.claim(c, rule.Name)
	}
	for _, slug := range rule.Slugs() {
		stored, _ := keeper.planned.Load(slug)
		opens, _ := stored.([]string)
		if slices.ContainsFunc(opens, func(status string) bool {
			return rule.Opens(monitoring.StatusChange{Slug: slug, Name: slug, TargetKey: monitoring.Singleton, To: monitoring.Status(status)}.Event())
		}) {
			accepted.Warn(c, findings.Finding{Code: findings.AlertsTwice, Path: codec.PathOf(views.AlertRuleOf(c.Planned).Match()), Summary: "One outage would alert twice", Detail: fmt.Sprintf(
				"Check %q keeps a rule for the same status. Delete this rule, or set alert_policy = { open_on_statuses = [] } on the check.", slug)})
		}
	}
}
