package catalog

import (
	"context"
	"sync"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/declared"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// Rules are a server's alert rules.
type Rules struct {
	ByName   map[string]family.Record
	Declared func() []monitoring.Rule
	Coverage func() monitoring.Coverage
}

// RulesOnce lists them once for the run.
func RulesOnce(ctx context.Context, store *remote.Store) (Rules, error) {
	return remote.Cached(store, "alert rules by name", func() (Rules, error) {
		rows, err := store.ListOnce(ctx, families.AlertRule)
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
