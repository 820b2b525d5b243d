package alerting

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/keyed"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/precondition"
)

// Keeper is the overlay that writes a check's rules before the check, and deletes them after it.
type Keeper struct {
	lifecycle.Base
	creator lifecycle.Creator
	writer  lifecycle.Writer
	planned sync.Map    // by slug, the statuses for which each check of the run keeps a rule
	owners  sync.Map    // by rule name, the family of the resource that this run first found to own it
	slugs   keyed.Mutex // one apply can destroy a check and create another under its slug
}

// Wrap implements lifecycle.Wrapper.
func (k *Keeper) Wrap(p *lifecycle.Parts) {
	k.creator, k.writer, p.Creator, p.Writer = p.Creator, p.Writer, k, k
}

// inPlay names the rules that a write has to look at: those that are wanted, those that were seen, and the server's own.
func inPlay(c *lifecycle.Change, values family.Record, wanted rules) []string {
	if resumesManaging(c) {
		return namesOf(values)
	}
	seen, _ := seenKey.Load(c)
	if !manages(values) || len(wanted)+len(seen) == 0 {
		return nil
	}
	names := namesOf(values)
	return append(names[:1], slices.DeleteFunc(names[1:], func(name string) bool { _, had := seen[name]; return wanted[name] == nil && !had })...)
}

// resumesManaging reports an update that takes manage_alert_rules = false away. Any of the rules may have been left.
func resumesManaging(c *lifecycle.Change) bool {
	return c.Updates() && !manages(c.Prior) && manages(c.Planned)
}

// withLeftovers adds the rules that a check finds when it starts to keep any, such as those of an interrupted create.
func withLeftovers(ctx context.Context, c *lifecycle.Change, names []string) ([]string, error) {
	if _, wereSeen := seenKey.Load(c); wereSeen || names == nil {
		return names, nil
	}
	all, err := catalog.RulesOnce(ctx, c.Store)
	if err != nil {
		return nil, fmt.Errorf("Its alert rules cannot be read. %w", err)
	}
	return slices.DeleteFunc(namesOf(c.Planned), func(name string) bool { return all.ByName[name] == nil && !slices.Contains(names, name) }), nil
}

// Create implements lifecycle.Creator. Rules that an interrupted create has left are taken over.
func (k *Keeper) Create(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (object family.Record, err error) {
	wanted := rulesOf(c.Planned)
	names, err := withLeftovers(ctx, c, inPlay(c, c.Planned, wanted))
	if err != nil {
		return nil, err
	} else if names == nil {
		return k.creator.Create(ctx, c, w)
	}
	unlock := k.slugs.Lock(c.Family.KeyOf(c.Planned))
	var holders []family.Record
	before, err := read(ctx, c.Store, names...)
	if err == nil {
		holders, _, err = c.Store.HoldersFromListing(ctx, c.Family, w.Target, len(before) > 0)
	}
	// The rules of a slug that is taken are another check's. The create fails, or waits for that check to go.
	made := maps.Clone(before)
	if err == nil && len(holders) == 0 {
		err = converge(ctx, c, names, made, wanted)
		names = names[:1]
	}
	if unlock(); err == nil {
		object, err = k.creator.Create(ctx, c, w)
	}
	switch {
	case object != nil && err == nil:
		err = settle(ctx, c, names, wanted)
	case object == nil && !client.AsError(err).MayHaveLanded && ctx.Err() == nil:
		maps.DeleteFunc(made, func(name string, _ family.Record) bool { return before[name] != nil })
		_ = converge(ctx, c, slices.Sorted(maps.Keys(made)), made, nil) // it reports its own failure
	}
	return object, err
}

// settle follows each write of a check, at which a server that generates the rule for down rewrites it. That changes
// both its match and its alert. Any other change since the rule was written is a person's, and is left for the next plan.
func settle(ctx context.Context, c *lifecycle.Change, names []string, wanted rules) error {
	current, err := read(ctx, c.Store, names...)
	if err != nil {
		return err
	}
	seen, _ := seenKey.Load(c)
	return converge(ctx, c, slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		rule, target := views.AlertRuleOf(current[name]), views.AlertRuleOf(wanted[name])
		changed := differing(rule.Record(), target.Record())
		rewritten := slices.Contains(changed, rule.Match().Attribute().Name) && slices.Contains(changed, rule.Alert().Attribute().Name)
		return seen[name] != "" && current[name] != nil && !rewritten
	}), current, wanted)
}

// BeforeWrite gives an update of the rules alone a write with no operation.
func (*Keeper) BeforeWrite(_ context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	if !manages(c.Planned) {
		delete(c.Private, string(seenKey))
	} else if len(*writes) == 0 && changesRules(c) {
		*writes = []lifecycle.Write{{}}
	}
}

// Write implements lifecycle.Writer.
func (k *Keeper) Write(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (outcome lifecycle.Outcome, err error) {
	if w.Operation == c.Family.Delete {
		return outcome, k.delete(ctx, c, w)
	}
	wanted := rulesOf(c.Planned)
	names, err := withLeftovers(ctx, c, inPlay(c, c.Planned, wanted))
	if err != nil {
		return outcome, err
	}
	current, err := read(ctx, c.Store, names...)
	if err == nil {
		err = refuseEdits(c, names, current, wanted)
	}
	// A person's edit of the check must stop the write of its rules too.
	if err == nil && (w.Operation == nil || slices.ContainsFunc(names, func(name string) bool { return difference(current[name], wanted[name]) != "" })) {
		outcome.Object, err = precondition.Unedited(ctx, c, w)
	}
	if err == nil {
		err = converge(ctx, c, names, current, wanted)
	}
	if err != nil || w.Operation == nil {
		return outcome, err
	}
	if outcome, err = k.writer.Write(ctx, c, w); err == nil && names != nil {
		err = settle(ctx, c, names[:1], wanted)
	}
	return outcome, err
}

// refuseEdits fails on a rule that is neither as the plan saw it nor as it is wanted.
func refuseEdits(c *lifecycle.Change, names []string, current, wanted rules) error {
	seen, wereSeen := seenKey.Load(c)
	for _, name := range names {
		if wereSeen && digestOf(current[name]) != seen[name] && difference(current[name], wanted[name]) != "" {
			return &precondition.EditedError{Attributes: []string{fmt.Sprintf("its alert rule %q", name)}}
		}
	}
	return nil
}

func (k *Keeper) delete(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) error {
	defer k.slugs.Lock(c.Family.KeyOf(c.Prior))()
	names := inPlay(c, c.Prior, rulesOf(c.Prior))
	current, err := read(ctx, c.Store, names...)
	if err != nil {
		return err
	}
	if edit := refuseEdits(c, names, current, nil); edit != nil {
		// Once another check holds the slug, the rules are its own.
		if succeeded, err := hasSuccessor(ctx, c); err != nil || succeeded {
			return cmp.Or(err, remote.ErrAbsent)
		}
		return edit
	}
	if err = provePermission(ctx, c, current); err != nil {
		return err
	}
	outcome, gone := k.writer.Write(ctx, c, w)
	if outcome.MayHaveLanded && len(current) > 0 {
		c.KeepRemnant()
	}
	if errors.Is(gone, remote.ErrAbsent) && len(current) > 0 {
		if succeeded, err := hasSuccessor(ctx, c); err != nil || succeeded {
			return cmp.Or(err, gone)
		}
	} else if gone != nil {
		return gone
	}
	c.KeepRemnant()
	return cmp.Or(converge(ctx, c, names, current, nil), gone)
}

// hasSuccessor reports whether another check holds the slug of the one in state.
func hasSuccessor(ctx context.Context, c *lifecycle.Change) (bool, error) {
	holder, err := c.Store.Get(ctx, c.Family, family.Record{c.Family.Key: c.Prior[c.Family.Key]})
	if errors.Is(err, remote.ErrAbsent) {
		return false, nil
	}
	return err == nil && !holder.SameObject(c.Prior), err
}

// Absent keeps a check in state for as long as its rules remain, so that an apply can delete them or take them over.
func (*Keeper) Absent(ctx context.Context, c *lifecycle.Change) {
	isRefresh := c.State == nil
	if !isRefresh || !manages(c.Prior) {
		return
	}
	found, visible, err := ownRules(ctx, c, c.Prior)
	mayBeHidden := c.IsRemnant() && !visible
	if err == nil && len(found) == 0 && !mayBeHidden {
		return
	}
	succeeded := false
	if err == nil {
		succeeded, err = hasSuccessor(ctx, c)
	}
	if err != nil {
		c.Report(ctx, "read", c.Prior, err)
		return
	}
	if succeeded {
		return
	}
	drift := map[string]attr.Value{}
	for _, name := range namesOf(c.Prior) {
		if visible {
			remember(c, name, found[name])
		}
		if found[name] != nil {
			drift[name] = literal("has outlived the check")
		}
	}
	c.KeepRemnant()
	setDrift(c.State, drift)
}
