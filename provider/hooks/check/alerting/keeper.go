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
	owners  sync.Map    // by rule name, the family of the resource that this run first found to own it
	slugs   keyed.Mutex // one apply can destroy a check and create another under its slug
	alerts  resolver
}

// Wrap implements lifecycle.Wrapper.
func (k *Keeper) Wrap(p *lifecycle.Parts) {
	k.creator = p.Creator
	k.writer = p.Writer
	p.Creator = k
	p.Writer = k
}

// touchesRules reports whether a write of the check has to look at any rule.
func touchesRules(c *lifecycle.Change, values family.Record, wantsRules bool) bool {
	if resumesManaging(c) {
		return true
	}
	seen, _ := seenKey.Load(c)
	return managesRules(values) && (wantsRules || len(seen) > 0)
}

// relevantRuleNames names the rules that a write has to look at: first the one for down, which a server may generate,
// and then those that are wanted or were seen.
func relevantRuleNames(c *lifecycle.Change, values family.Record, wanted rules) []string {
	if !touchesRules(c, values, len(wanted) > 0) {
		return nil
	}
	seen, _ := seenKey.Load(c)
	var names []string
	for i, name := range ruleNames(values) {
		_, wasSeen := seen[name]
		if i == 0 || wanted[name] != nil || wasSeen || resumesManaging(c) {
			names = append(names, name)
		}
	}
	return names
}

// resumesManaging reports an update that takes manage_alert_rules = false away. Any of the rules may have been left.
func resumesManaging(c *lifecycle.Change) bool {
	return c.Updates() && !managesRules(c.Prior) && managesRules(c.Planned)
}

// changesRules reports a create, and an update after which the check's rules are not what they were.
func changesRules(c *lifecycle.Change) bool {
	if c.Creates() || resumesManaging(c) || !views.DeclarativeCheckOf(c.Prior).AlertRuleDrift().IsNull() {
		return true
	}
	if maps.EqualFunc(c.Prior, c.Planned, attr.Value.Equal) {
		return false
	}
	return !maps.EqualFunc(wantedRules(c.Prior), wantedRules(c.Planned), isAsWanted)
}

// namesToWrite is relevantRuleNames for a create or an update. A check that starts to keep rules also takes over those
// that it finds, such as the rules of an interrupted create.
func namesToWrite(ctx context.Context, c *lifecycle.Change, wanted rules) ([]string, error) {
	relevant := relevantRuleNames(c, c.Planned, wanted)
	if _, wereSeen := seenKey.Load(c); wereSeen || relevant == nil {
		return relevant, nil
	}
	all, err := catalog.RulesOnce(ctx, c.Store)
	if err != nil {
		return nil, unreadable(err)
	}
	var names []string
	for _, name := range ruleNames(c.Planned) {
		if all.ByName[name] != nil || slices.Contains(relevant, name) {
			names = append(names, name)
		}
	}
	return names, nil
}

// Create implements lifecycle.Creator.
func (k *Keeper) Create(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (family.Record, error) {
	wanted := wantedRules(c.Planned)
	names, err := namesToWrite(ctx, c, wanted)
	if err != nil {
		return nil, err
	}
	if names == nil {
		return k.creator.Create(ctx, c, w)
	}

	if c.IsRemnant() {
		k.alerts.resolve(ctx, c, names, nil)
	}
	var object family.Record
	made, wroteRules, err := k.writeRulesOfNewCheck(ctx, c, w, names, wanted)
	if err == nil {
		object, err = k.creator.Create(ctx, c, w)
	}
	if object != nil && err == nil {
		if wroteRules {
			names = names[:1]
		}
		return object, repairAfterWrite(ctx, c, names, wanted)
	}
	if object == nil && !client.AsError(err).MayHaveLanded && ctx.Err() == nil {
		_ = writeRules(ctx, c, slices.Sorted(maps.Keys(made)), made, nil) // it reports its own failure
	}
	return object, err
}

// writeRulesOfNewCheck returns the rules that it has created, even when it fails. It writes none under a slug that is
// taken, since those are another check's. The create then fails, or waits for that check to go.
func (k *Keeper) writeRulesOfNewCheck(
	ctx context.Context, c *lifecycle.Change, w lifecycle.Write, names []string, wanted rules,
) (made rules, wrote bool, err error) {
	unlock := k.slugs.Lock(c.Family.KeyOf(c.Planned))
	defer unlock()
	before, err := fetchRules(ctx, c.Store, names)
	if err != nil {
		return nil, false, err
	}
	holders, _, err := c.Store.HoldersFromListing(ctx, c.Family, w.Target, len(before) > 0)
	if err != nil || len(holders) > 0 {
		return nil, false, err
	}
	made = maps.Clone(before)
	err = writeRules(ctx, c, names, made, wanted)
	maps.DeleteFunc(made, func(name string, _ family.Record) bool { return before[name] != nil })
	return made, true, err
}

// repairAfterWrite follows each write of a check, at which a server that generates the rule for down rewrites it. Any
// other change since a rule was written is a person's, and is left for the next plan.
func repairAfterWrite(ctx context.Context, c *lifecycle.Change, names []string, wanted rules) error {
	current, err := fetchRules(ctx, c.Store, names)
	if err != nil {
		return err
	}
	seen, _ := seenKey.Load(c)
	var toRepair []string
	for _, name := range names {
		if seen[name] == "" || current[name] == nil || wasRewrittenByServer(current[name], wanted[name]) {
			toRepair = append(toRepair, name)
		}
	}
	return writeRules(ctx, c, toRepair, current, wanted)
}

// wasRewrittenByServer goes by the match and the alert, both of which the server's own rule has differently.
func wasRewrittenByServer(rule, wanted family.Record) bool {
	changed := differingAttributes(rule, wanted)
	view := views.AlertRuleOf(rule)
	return slices.Contains(changed, view.Match().Name()) && slices.Contains(changed, view.Alert().Name())
}

// BeforeWrite gives an update of the rules alone a write with no operation.
func (*Keeper) BeforeWrite(_ context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	if !managesRules(c.Planned) {
		seenKey.Delete(c)
	} else if len(*writes) == 0 && changesRules(c) {
		*writes = []lifecycle.Write{{}}
	}
}

// Write implements lifecycle.Writer.
func (k *Keeper) Write(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (lifecycle.Outcome, error) {
	if w.Operation == c.Family.Delete {
		return lifecycle.Outcome{}, k.delete(ctx, c, w)
	}
	wanted := wantedRules(c.Planned)
	names, err := namesToWrite(ctx, c, wanted)
	if err != nil {
		return lifecycle.Outcome{}, err
	}
	unedited, err := k.updateRules(ctx, c, w, names, wanted)
	if err != nil || w.Operation == nil {
		return lifecycle.Outcome{Object: unedited}, err
	}
	outcome, err := k.writer.Write(ctx, c, w)
	if err != nil || names == nil {
		return outcome, err
	}
	return outcome, repairAfterWrite(ctx, c, names[:1], wanted)
}

// updateRules writes the rules of a check that exists. A person's edit of the check must stop that too, so it reads the
// check first, and returns it, unless no rule changes and the check's own write follows.
func (k *Keeper) updateRules(ctx context.Context, c *lifecycle.Change, w lifecycle.Write, names []string, wanted rules) (family.Record, error) {
	current, err := fetchRules(ctx, c.Store, names)
	if err != nil {
		return nil, err
	}
	if err := refuseEdits(c, names, current, wanted); err != nil {
		return nil, err
	}
	var check family.Record
	if w.Operation == nil || !allAreAsWanted(names, current, wanted) {
		check, err = precondition.Unedited(ctx, c, w)
		if err != nil {
			return check, err
		}
	}
	before := maps.Clone(current)
	err = writeRules(ctx, c, names, current, wanted)
	k.alerts.resolveRemoved(ctx, c, before, current)
	return check, err
}

// refuseEdits fails on a rule that is neither as the plan saw it nor as it is wanted.
func refuseEdits(c *lifecycle.Change, names []string, current, wanted rules) error {
	seen, wereSeen := seenKey.Load(c)
	if !wereSeen {
		return nil
	}
	for _, name := range names {
		if digestOf(current[name]) != seen[name] && !isAsWanted(current[name], wanted[name]) {
			return &precondition.EditedError{Attributes: []string{fmt.Sprintf("its alert rule %q", name)}}
		}
	}
	return nil
}

// delete deletes the check and then its rules, and resolves their alerts. Once another check holds the slug, the rules are that one's.
func (k *Keeper) delete(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) error {
	unlock := k.slugs.Lock(c.Family.KeyOf(c.Prior))
	defer unlock()
	names := relevantRuleNames(c, c.Prior, wantedRules(c.Prior))
	current, err := fetchRules(ctx, c.Store, names)
	if err != nil {
		return err
	}
	if edited := refuseEdits(c, names, current, nil); edited != nil {
		if isTaken, err := slugIsTaken(ctx, c); err != nil || isTaken {
			return cmp.Or(err, remote.ErrAbsent)
		}
		return edited
	}
	if err := provePermission(ctx, c, current); err != nil {
		return err
	}

	outcome, deleteErr := k.writer.Write(ctx, c, w)
	if outcome.MayHaveLanded && len(current) > 0 {
		c.KeepRemnant()
	}
	if deleteErr != nil {
		if !errors.Is(deleteErr, remote.ErrAbsent) {
			return deleteErr
		}
		if len(current) == 0 {
			k.alerts.resolve(ctx, c, names, nil)
			return deleteErr
		}
		if isTaken, err := slugIsTaken(ctx, c); err != nil || isTaken {
			return cmp.Or(err, deleteErr)
		}
	}
	c.KeepRemnant()
	err = writeRules(ctx, c, names, maps.Clone(current), nil)
	k.alerts.resolve(ctx, c, names, current)
	return cmp.Or(err, deleteErr)
}

// slugIsTaken reports whether another check holds the slug of the one in state.
func slugIsTaken(ctx context.Context, c *lifecycle.Change) (bool, error) {
	holder, err := c.Store.Get(ctx, c.Family, family.Record{c.Family.Key: c.Prior[c.Family.Key]})
	if errors.Is(err, remote.ErrAbsent) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return !holder.SameObject(c.Prior), nil
}
