package alerting

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// seenKey holds a digest of each of the check's rules as Terraform last saw it, by name. A rule that may only have been
// hidden has an empty one.
const seenKey lifecycle.PrivateKey[map[string]string] = "alert_rules"

const isMissing = "is missing"

func digestOf(rule family.Record) string {
	if rule == nil {
		return ""
	}
	digest := sha256.New()
	for _, name := range families.AlertRule.Writable() {
		_, _ = digest.Write(families.AlertRule.Attribute(name).Encode(rule[name])) // a hash cannot fail
	}
	return hex.EncodeToString(digest.Sum(nil)[:8]) + " " + rule.Text(family.ID)
}

// recordSeen stores a rule's digest. The rule is nil once it is gone.
func recordSeen(c *lifecycle.Change, name string, rule family.Record) {
	seen, _ := seenKey.Load(c)
	if seen == nil {
		seen = map[string]string{}
	}
	if rule == nil {
		delete(seen, name)
	} else {
		seen[name] = digestOf(rule)
	}
	seenKey.Store(c, seen)
}

// differingAttributes names those in which the server's rule is not the wanted one.
func differingAttributes(rule, wanted family.Record) []string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if !families.AlertRule.Attribute(name).Same(rule[name], wanted[name]) {
			names = append(names, name)
		}
	}
	return names
}

// describeDrift is "" for a rule that is as wanted. Either may be nil.
func describeDrift(rule, wanted family.Record) string {
	switch {
	case rule == nil && wanted != nil:
		return isMissing
	case rule != nil && wanted == nil:
		return "is not asked for"
	}
	var clauses []string
	for _, name := range differingAttributes(rule, wanted) {
		a := families.AlertRule.Attribute(name)
		if a.Type.Equal(types.StringType) { // it may hold the value of a sensitive label
			clauses = append(clauses, name+" differs")
		} else {
			clauses = append(clauses, fmt.Sprintf("%s is %s, not %s", name, a.Encode(rule[name]), a.Encode(wanted[name])))
		}
	}
	return strings.Join(clauses, "; ")
}

func isAsWanted(rule, wanted family.Record) bool { return describeDrift(rule, wanted) == "" }

func allAreAsWanted(names []string, current, wanted rules) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !isAsWanted(current[name], wanted[name]) })
}

// setDrift sets alert_rule_drift, which is null when no rule has drifted.
func setDrift(values family.Record, byName map[string]string) {
	check := views.DeclarativeCheckOf(values)
	if len(byName) == 0 {
		check.SetAlertRuleDrift(types.MapNull(types.StringType))
		return
	}
	entries := map[string]attr.Value{}
	for name, text := range byName {
		entries[name] = types.StringValue(text)
	}
	check.SetAlertRuleDrift(types.MapValueMust(types.StringType, entries))
}

// Observed compares a check's rules with what its state asks for.
func (*Keeper) Observed(ctx context.Context, c *lifecycle.Change, observed lifecycle.Observation) {
	if observed.Write != nil {
		return
	}
	if !managesRules(c.State) {
		seenKey.Delete(c)
		setDrift(c.State, nil)
		return
	}
	wanted := wantedRules(c.State)
	found, visible, err := ownRules(ctx, c, c.State, wanted)
	if err != nil {
		c.Report(ctx, "read", c.State, err)
		return
	}

	seenBefore, _ := seenKey.Load(c)
	seen := map[string]string{}
	drift := map[string]string{}
	for _, name := range ruleNames(c.State) {
		_, wasSeen := seenBefore[name]
		mayBeHidden := wasSeen && !visible
		if found[name] != nil || mayBeHidden {
			seen[name] = digestOf(found[name])
		}
		if text := describeDrift(found[name], wanted[name]); text != "" {
			drift[name] = text
		}
	}
	seenKey.Delete(c)
	if len(wanted) > 0 || len(seen) > 0 {
		seenKey.Store(c, seen)
	}
	setDrift(c.State, drift)
}

// Absent keeps a check in state for as long as its rules or their open alerts remain, so that an apply can deal with them.
func (*Keeper) Absent(ctx context.Context, c *lifecycle.Change) {
	isRefresh := c.State == nil
	if !isRefresh || !managesRules(c.Prior) {
		return
	}
	found, visible, err := ownRules(ctx, c, c.Prior, wantedRules(c.Prior))
	if err != nil {
		c.Report(ctx, "read", c.Prior, err)
		return
	}
	mayBeHidden := c.IsRemnant() && !visible
	if len(found) == 0 && !mayBeHidden && !hasOrphanedAlert(ctx, c) {
		return
	}
	isTaken, err := slugIsTaken(ctx, c)
	if err != nil {
		c.Report(ctx, "read", c.Prior, err)
		return
	}
	if isTaken {
		return
	}

	drift := map[string]string{}
	for _, name := range ruleNames(c.Prior) {
		if visible {
			recordSeen(c, name, found[name])
		}
		if found[name] != nil {
			drift[name] = "has outlived the check"
		}
	}
	c.KeepRemnant()
	setDrift(c.State, drift)
}

// MarkRulesMissing says of state from before checks kept rules that these are yet to be made, which a plan without a
// refresh cannot see.
func MarkRulesMissing(state family.Record) family.Record {
	drift := map[string]string{}
	for _, rule := range managedCheck(state).KeptRules {
		drift[rule.Name] = isMissing
	}
	setDrift(state, drift)
	return state
}
