package alerting

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/guard"
)

// changeOf is a write of one rule, which goes through the parts of serviceradar_alert_rule. Either record may be nil.
func changeOf(c *lifecycle.Change, rule, wanted family.Record) *lifecycle.Change {
	return &lifecycle.Change{
		Parts: c.PartsOf(families.AlertRule), Prior: rule, State: rule, Config: wanted, Planned: wanted, Private: lifecycle.PrivateState{}, Diags: c.Diags,
	}
}

func report(ctx context.Context, r *lifecycle.Change, verb string, values family.Record, err error) error {
	if client.AsError(err).Status == http.StatusForbidden {
		err = fmt.Errorf("%w\n\nA check keeps its own alert rules. To leave them alone, set manage_alert_rules = false on it.", err)
	}
	r.Report(ctx, verb, values, err)
	return lifecycle.ErrReported
}

// converge makes the named rules what is wanted, and keeps current up to date with each write that lands.
func converge(ctx context.Context, c *lifecycle.Change, names []string, current, wanted rules) error {
	for _, name := range names {
		rule, target := current[name], wanted[name]
		r, outcome := changeOf(c, rule, target), lifecycle.Outcome{Object: rule}
		changed := r.Family.Sendable(target, differing(rule, target))
		var verb string
		var err error
		switch {
		case rule == nil && target != nil:
			verb = "create"
			outcome.Object, err = r.Creator.Create(ctx, r, lifecycle.Write{Operation: r.Family.Create, Call: family.Call{Values: target}, Target: target})
		case rule != nil && target == nil:
			verb, target = "destroy", rule
			if outcome, err = r.Writer.Write(ctx, r, lifecycle.Write{Operation: r.Family.Delete}); errors.Is(err, remote.ErrAbsent) {
				err = nil // the server deletes its own with the check
			}
		case len(changed) > 0:
			verb = "update"
			outcome, err = r.Writer.Write(ctx, r, lifecycle.Write{Operation: r.Family.Update, Call: family.Call{Values: changed}, Target: changed})
		}
		if err != nil {
			if rule == nil && client.AsError(err).Status != http.StatusForbidden {
				remember(c, name, target) // it may have been made, so later writes must look for it
			}
			return report(ctx, r, verb, target, err)
		}
		// What is read after a lost answer can hold a person's edit, which no plan has shown.
		if current[name] = outcome.Object; wanted[name] != nil && difference(outcome.Object, target) != "" {
			outcome.Object = target
		}
		remember(c, name, outcome.Object)
	}
	return nil
}

// provePermission shows, before a check is deleted, that its rules can go after it. No route tells what an account may
// do, so it sends an update that sets nothing.
func provePermission(ctx context.Context, c *lifecycle.Change, current rules) error {
	for _, rule := range current {
		r := changeOf(c, rule, nil)
		if _, err := r.Writer.Write(ctx, r, lifecycle.Write{Operation: r.Family.Update}); err != nil {
			return report(ctx, r, "destroy", rule, err)
		}
		return nil
	}
	seen, _ := seenKey.Load(c)
	if len(seen) > 0 && !c.IsRemnant() {
		guard.Visibility{}.Absent(ctx, changeOf(c, views.AlertRuleOf(nil).SetName(literal(slices.Min(slices.Collect(maps.Keys(seen))))).Record(), nil))
	}
	if c.Diags.HasError() {
		return lifecycle.ErrReported
	}
	return nil
}
