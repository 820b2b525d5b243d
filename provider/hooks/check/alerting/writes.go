package alerting

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/guard"
)

// ruleChange is a write of one rule, which goes through the parts of serviceradar_alert_rule. Either record may be nil.
func ruleChange(c *lifecycle.Change, rule, wanted family.Record) *lifecycle.Change {
	return &lifecycle.Change{
		Parts:   c.PartsOf(families.AlertRule),
		Prior:   rule,
		State:   rule,
		Config:  wanted,
		Planned: wanted,
		Private: lifecycle.PrivateState{},
		Diags:   c.Diags,
	}
}

func isForbidden(err error) bool { return client.AsError(err).Status == http.StatusForbidden }

// reportFailure reports a write of a rule that failed, and returns lifecycle.ErrReported.
func reportFailure(ctx context.Context, r *lifecycle.Change, err error) error {
	if isForbidden(err) {
		err = fmt.Errorf("%w\n\nA check keeps its own alert rules. To leave them alone, set manage_alert_rules = false on it.", err)
	}
	switch {
	case r.Creates():
		r.Report(ctx, "create", r.Planned, err)
	case r.Destroys():
		r.Report(ctx, "destroy", r.Prior, err)
	default:
		r.Report(ctx, "update", r.Planned, err)
	}
	return lifecycle.ErrReported
}

// writeRules makes the named rules what is wanted, and keeps current up to date with each write that lands.
func writeRules(ctx context.Context, c *lifecycle.Change, names []string, current, wanted rules) error {
	for _, name := range names {
		r := ruleChange(c, current[name], wanted[name])
		written, err := writeRule(ctx, r)
		if err != nil {
			if r.Creates() && !isForbidden(err) {
				recordSeen(c, name, wanted[name]) // it may have been made, so later writes must look for it
			}
			return reportFailure(ctx, r, err)
		}
		current[name] = written

		// What is read after a lost answer can hold a person's edit, which no plan has shown.
		if wanted[name] != nil && !isAsWanted(written, wanted[name]) {
			written = wanted[name]
		}
		recordSeen(c, name, written)
	}
	return nil
}

// writeRule creates, updates or deletes a rule, if it needs any of that. It returns the rule as the server then has it.
func writeRule(ctx context.Context, r *lifecycle.Change) (family.Record, error) {
	switch {
	case r.Creates():
		return r.Creator.Create(ctx, r, lifecycle.Write{Operation: r.Family.Create, Call: family.Call{Values: r.Planned}, Target: r.Planned})
	case r.Updates():
		changed := r.Family.Sendable(r.Planned, differingAttributes(r.Prior, r.Planned))
		if len(changed) == 0 {
			return r.Prior, nil
		}
		outcome, err := r.Writer.Write(ctx, r, lifecycle.Write{Operation: r.Family.Update, Call: family.Call{Values: changed}, Target: changed})
		return outcome.Object, err
	case r.Prior == nil:
		return nil, nil
	}
	outcome, err := r.Writer.Write(ctx, r, lifecycle.Write{Operation: r.Family.Delete})
	if errors.Is(err, remote.ErrAbsent) { // the server deletes its own with the check
		return outcome.Object, nil
	}
	return outcome.Object, err
}

// provePermission shows, before a check is deleted, that its rules can go after it. No route tells what an account may
// do, so it sends one rule an update that sets nothing.
func provePermission(ctx context.Context, c *lifecycle.Change, current rules) error {
	if len(current) > 0 {
		r := ruleChange(c, current[firstKey(current)], nil)
		if _, err := r.Writer.Write(ctx, r, lifecycle.Write{Operation: r.Family.Update}); err != nil {
			return reportFailure(ctx, r, err)
		}
		return nil
	}
	// Rules that were seen and are now absent may only be hidden from this account.
	if seen, _ := seenKey.Load(c); len(seen) > 0 && !c.IsRemnant() {
		guard.Visibility{}.Absent(ctx, ruleChange(c, ruleNamed(firstKey(seen)), nil))
	}
	if c.Diags.HasError() {
		return lifecycle.ErrReported
	}
	return nil
}

func firstKey[V any](entries map[string]V) string { return slices.Sorted(maps.Keys(entries))[0] }
