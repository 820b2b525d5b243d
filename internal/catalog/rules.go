package catalog

import (
	"context"
	"sync"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// Rules are a server's alert rules.
type Rules struct {
	ByName map[string]family.Record
	// Set decodes them when it is first called.
	Set func() paging.RuleSet
}

// RulesOnce lists them as the run first found them.
func RulesOnce(ctx context.Context, store *remote.Store) (Rules, error) {
	return remote.Shared(ctx, store, remote.Key{Name: "the alert rules"}, func(ctx context.Context) (Rules, error) {
		rows, err := store.ListAtStart(ctx, families.AlertRule)
		byName := map[string]family.Record{}
		for _, row := range rows {
			byName[views.AlertRuleOf(row).Name().Value()] = row
		}
		return Rules{ByName: byName, Set: sync.OnceValue(func() paging.RuleSet { return ruleSetOf(rows) })}, err
	})
}

func ruleSetOf(rows []family.Record) paging.RuleSet {
	rules := make([]paging.Rule, len(rows))
	for i, row := range rows {
		rules[i] = codec.Rule(row)
	}
	return paging.NewRuleSet(rules)
}

// EventRulesOnce lists the event rules as the run first found them.
func EventRulesOnce(ctx context.Context, store *remote.Store) ([]paging.EventRule, error) {
	return remote.Shared(ctx, store, remote.Key{Name: "the event rules"}, func(ctx context.Context) ([]paging.EventRule, error) {
		rows, err := store.ListAtStart(ctx, families.EventRule)
		return viewsOf(rows, codec.EventRule), err
	})
}

// OrphanedRules returns the rules that are named after a check, where none of the checks has that slug.
func OrphanedRules(rules, checks []family.Record) []family.Record {
	slugs := map[string]bool{}
	for _, check := range checks {
		slugs[views.DeclarativeCheckOf(check).Slug().Value()] = true
	}
	var orphans []family.Record
	for _, rule := range rules {
		slug, isNamed := paging.CheckOfRule(views.AlertRuleOf(rule).Name().Value())
		if isNamed && !slugs[slug] {
			orphans = append(orphans, rule)
		}
	}
	return orphans
}
