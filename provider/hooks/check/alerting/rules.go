// Package alerting keeps the alert rules that a check's alert_policy asks for. ServiceRadar means to generate one
// itself, and the known releases do not. Package paging says what those rules are.
package alerting

import (
	"context"
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// rules holds alert rules by name.
type rules = map[string]family.Record

func managesRules(values family.Record) bool { return codec.CheckAlerting(values).ManagesRules() }

// managedCheck parses a check. Timeouts have no part in its rules, so none is derived.
func managedCheck(values family.Record) paging.Check {
	return paging.NewManagedCheck(codec.ParseCheck(values))
}

// wantedRules returns the rules that a check asks for. It parses the check, so callers pass its result on.
func wantedRules(values family.Record) rules { return recordsOf(managedCheck(values)) }

func recordsOf(check paging.Check) rules {
	wanted := rules{}
	for _, rule := range check.KeptRules {
		wanted[rule.Name] = codec.RuleRecord(rule)
	}
	return wanted
}

// ruleNames lists every name that a rule of the check can have. That for down is the first.
func ruleNames(values family.Record) []string {
	return paging.KeptRuleNames(views.DeclarativeCheckOf(values).Slug().Value())
}

// isKept reports a rule that the provider has made for a check.
func isKept(rule family.Record) bool {
	return views.AlertRuleOf(rule).Description().Value() == paging.KeptRuleDescription
}

func ruleNamed(name string) family.Record {
	return views.AlertRuleOf(nil).SetName(types.StringValue(name)).Record()
}

func unreadable(err error) error { return fmt.Errorf("Its alert rules cannot be read. %w", err) }

// fetchRules asks the server for each rule.
func fetchRules(ctx context.Context, store *remote.Store, names []string) (rules, error) {
	found := rules{}
	for _, name := range names {
		rows, err := store.List(ctx, families.AlertRule, ruleNamed(name))
		if err != nil {
			return nil, unreadable(err)
		}
		if len(rows) > 0 {
			found[name] = rows[0]
		}
	}
	return found, nil
}

// listedRules returns a check's rules from the run's listing, while no write has outdated that. It also reports whether
// the account can see any rule at all.
func listedRules(ctx context.Context, store *remote.Store, values family.Record) (found rules, visible bool, err error) {
	if store.HasWritten() {
		found, err = fetchRules(ctx, store, ruleNames(values))
		return found, true, err
	}
	all, err := catalog.RulesOnce(ctx, store)
	if err != nil {
		return nil, false, unreadable(err)
	}
	found = rules{}
	for _, name := range ruleNames(values) {
		if rule := all.ByName[name]; rule != nil {
			found[name] = rule
		}
	}
	return found, len(all.ByName) > 0, nil
}

// ownRules is listedRules for a check that manages its rules. One that wants none, and has seen none, needs no permission
// to read them, and owns only those that the provider once made.
func ownRules(ctx context.Context, c *lifecycle.Change, values family.Record, wanted rules) (found rules, visible bool, err error) {
	found, visible, err = listedRules(ctx, c.Store, values)
	seen, _ := seenKey.Load(c)
	if len(seen) > 0 || len(wanted) > 0 {
		return found, visible, err
	}
	maps.DeleteFunc(found, func(_ string, rule family.Record) bool { return !isKept(rule) })
	return found, visible, nil
}
