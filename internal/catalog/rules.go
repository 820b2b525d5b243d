package catalog

import (
	"context"
	"slices"
	"sync"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/declared"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// Rules are a server's alert rules.
type Rules struct {
	ByName   map[string]family.Record
	Declared func() []monitoring.Rule
	Coverage func() monitoring.Coverage
}

// RulesOnce lists them as the run first found them.
func RulesOnce(ctx context.Context, store *remote.Store) (Rules, error) {
	return remote.Shared(ctx, store, remote.Key{Name: "the alert rules"}, func(ctx context.Context) (Rules, error) {
		rows, err := store.ListAtStart(ctx, families.AlertRule)
		byName := map[string]family.Record{}
		for _, row := range rows {
			byName[views.AlertRuleOf(row).Name().Value()] = row
		}
		all := sync.OnceValue(func() []monitoring.Rule {
			rules := make([]monitoring.Rule, len(rows))
			for i, row := range rows {
				rules[i] = declared.Rule(row)
			}
			return rules
		})
		return Rules{ByName: byName, Declared: all, Coverage: sync.OnceValue(func() monitoring.Coverage { return monitoring.NewCoverage(all()) })}, err
	})
}

// OrphanedRules returns the rules that are named after none of the checks, though after a check.
func OrphanedRules(rules, checks []family.Record) []family.Record {
	slugs := map[string]bool{}
	for _, check := range checks {
		slugs[views.DeclarativeCheckOf(check).Slug().Value()] = true
	}
	return slices.DeleteFunc(slices.Clone(rules), func(rule family.Record) bool {
		slug, isNamed := monitoring.CheckOfRule(views.AlertRuleOf(rule).Name().Value())
		return !isNamed || slugs[slug]
	})
}
