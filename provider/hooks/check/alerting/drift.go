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
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// seenKey holds a digest of each of the check's rules as Terraform last saw it, by name. A rule that may only have been
// hidden has an empty one.
const seenKey lifecycle.PrivateKey[map[string]string] = "alert_rules"

func digestOf(rule family.Record) string {
	if rule == nil {
		return ""
	}
	digest := sha256.New()
	for _, name := range families.AlertRule.Writable() {
		_, _ = digest.Write(families.AlertRule.Attribute(name).Encode(rule[name])) // a hash cannot fail
	}
	return hex.EncodeToString(digest.Sum([]byte(nil))[:8]) + " " + rule.Text(family.ID)
}

// remember records a rule, which is nil once it is gone.
func remember(c *lifecycle.Change, name string, rule family.Record) {
	seen, _ := seenKey.Load(c)
	if seen == nil {
		seen = map[string]string{}
	}
	if seen[name] = digestOf(rule); rule == nil {
		delete(seen, name)
	}
	seenKey.Store(c, seen)
}

// differing names the attributes in which the server's rule is not the wanted one.
func differing(rule, wanted family.Record) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(wanted)), func(name string) bool { return families.AlertRule.Attribute(name).Same(rule[name], wanted[name]) })
}

// difference is "" for a rule that is as wanted. Either may be nil.
func difference(rule, wanted family.Record) string {
	var clauses []string
	switch {
	case rule == nil && wanted != nil:
		return "is missing"
	case rule != nil && wanted == nil:
		return "is not asked for"
	}
	for _, name := range differing(rule, wanted) {
		a := families.AlertRule.Attribute(name)
		if a.Type.Equal(types.StringType) { // it may hold the value of a sensitive label
			clauses = append(clauses, name+" differs")
		} else {
			clauses = append(clauses, fmt.Sprintf("%s is %s, not %s", name, a.Encode(rule[name]), a.Encode(wanted[name])))
		}
	}
	return strings.Join(clauses, "; ")
}

// namesOf lists every name that a rule of the check can have.
func namesOf(values family.Record) (names []string) {
	for _, status := range statuses {
		names = append(names, ruleName(views.DeclarativeCheckOf(values).Slug().Value(), status))
	}
	return names
}

// read asks the server for each rule.
func read(ctx context.Context, store *remote.Store, names ...string) (rules, error) {
	found := rules{}
	for _, name := range names {
		rows, err := store.List(ctx, families.AlertRule, views.AlertRuleOf(nil).SetName(literal(name)).Record())
		if err != nil {
			return nil, fmt.Errorf("Its alert rules cannot be read. %w", err)
		}
		if len(rows) > 0 {
			found[name] = rows[0]
		}
	}
	return found, nil
}

// listed returns a check's rules from the run's listing, while no write has outdated that. It also reports whether the
// account can see any rule at all.
func listed(ctx context.Context, store *remote.Store, values family.Record) (found rules, visible bool, err error) {
	if store.HasWritten() {
		found, err = read(ctx, store, namesOf(values)...)
		return found, true, err
	}
	all, err := catalog.RulesOnce(ctx, store)
	if err != nil {
		return nil, false, fmt.Errorf("Its alert rules cannot be read. %w", err)
	}
	found = rules{}
	for _, name := range namesOf(values) {
		if rule := all.ByName[name]; rule != nil {
			found[name] = rule
		}
	}
	return found, len(all.ByName) > 0, nil
}

func setDrift(values family.Record, drift map[string]attr.Value) {
	if views.DeclarativeCheckOf(values).SetAlertRuleDrift(types.MapNull(types.StringType)); len(drift) > 0 {
		views.DeclarativeCheckOf(values).SetAlertRuleDrift(types.MapValueMust(types.StringType, drift))
	}
}

// ownRules is listed for a check that manages its rules. One that asks for none, and has seen none, needs no permission
// to read them, and owns only those that the provider once made.
func ownRules(ctx context.Context, c *lifecycle.Change, values family.Record) (found rules, visible bool, err error) {
	found, visible, err = listed(ctx, c.Store, values)
	if seen, _ := seenKey.Load(c); len(seen) > 0 || len(opening(values)) > 0 {
		return found, visible, err
	}
	maps.DeleteFunc(found, func(_ string, rule family.Record) bool { return !isKept(rule) })
	return found, visible, nil
}

// Observed compares a check's rules with what its state asks for.
func (*Keeper) Observed(ctx context.Context, c *lifecycle.Change, observed lifecycle.Observation) {
	if observed.Write != nil {
		return
	}
	if !manages(c.State) {
		seenKey.Delete(c)
		setDrift(c.State, nil)
		return
	}
	found, visible, err := ownRules(ctx, c, c.State)
	if err != nil {
		c.Report(ctx, "read", c.State, err)
		return
	}
	wanted := rulesOf(c.State)
	before, _ := seenKey.Load(c)
	seen := map[string]string{}
	drift := map[string]attr.Value{}
	for _, name := range namesOf(c.State) {
		if _, had := before[name]; found[name] != nil || had && !visible {
			seen[name] = digestOf(found[name])
		}
		if text := difference(found[name], wanted[name]); text != "" {
			drift[name] = literal(text)
		}
	}
	seenKey.Delete(c)
	if len(wanted)+len(seen) > 0 {
		seenKey.Store(c, seen)
	}
	setDrift(c.State, drift)
}

// Upgraded says of state that had no rules that they are yet to be made, which a plan without a refresh cannot see.
func Upgraded(state family.Record) family.Record {
	drift := map[string]attr.Value{}
	for name := range rulesOf(state) {
		drift[name] = literal("is missing")
	}
	setDrift(state, drift)
	return state
}
