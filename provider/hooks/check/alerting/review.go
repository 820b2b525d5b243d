package alerting

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/accepted"
)

// Review says what is wrong with the rules that a planned check keeps, or leaves behind.
func (k *Keeper) Review(ctx context.Context, c *lifecycle.Change) {
	if c.Destroys() || c.Diags.HasError() {
		return
	}
	parsed := codec.ParseCheck(c.Planned)
	if parsed.Slug.IsUnknown() {
		return
	}
	check := paging.NewManagedCheck(parsed)
	keepsRules := len(check.KeptRules) > 0
	if touchesRules(c, c.Planned, keepsRules) {
		for _, name := range paging.KeptRuleNames(check.Slug) {
			k.claim(c, name)
		}
	}
	if !check.Enabled {
		return
	}
	warnOfRulesLeft(ctx, c, &parsed.Alerting)
	for _, f := range findings.UnusedRuleArguments(parsed) {
		accepted.Warn(c, f)
	}
}

// warnOfRulesLeft warns when manage_alert_rules becomes false, and for as long as that keeps an empty policy from working.
func warnOfRulesLeft(ctx context.Context, c *lifecycle.Change, policy *graph.Alerting) {
	if !policy.Manage.IsKnown() || policy.ManagesRules() {
		return
	}
	seen, _ := seenKey.Load(c)
	areLeft := len(seen) > 0
	asksForNone := policy.OpenOn.IsKnown() && len(policy.OpenOn.Items) == 0
	if !areLeft && asksForNone {
		found, _, _ := listedRules(ctx, c.Store, c.Planned) // a check that manages no rule needs no permission to read them
		areLeft = slices.ContainsFunc(slices.Collect(maps.Values(found)), isKept)
	}
	if areLeft {
		c.Diags.AddAttributeWarning(codec.FrameworkPath(policy.Manage.At), "The alert rules of "+c.Subject(c.Planned)+" stay in force",
			"With manage_alert_rules = false, Terraform only stops looking at them. "+
				"To delete them, take that line out, and apply alert_policy = { open_on_statuses = [] }.")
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

// RuleConflicts is the overlay that holds an alert rule's name against the rules that this run's checks keep.
type RuleConflicts struct {
	lifecycle.Base
	Keeper *Keeper
}

// Review refuses a name that a check's rule has.
func (r RuleConflicts) Review(_ context.Context, c *lifecycle.Change) {
	if c.Destroys() {
		return
	}
	rule := codec.Rule(c.Planned)
	_, isNamedAfterCheck := paging.CheckOfRule(rule.Name)
	wasOverwrittenByCheck := isKept(c.Prior) && !isKept(c.Planned) && c.ConfigUnchanged
	if wasOverwrittenByCheck {
		refuseSharedName(c, rule.Name)
	} else if isNamedAfterCheck {
		r.Keeper.claim(c, rule.Name)
	}
}
