package wholeplan

import (
	"context"
	"net/http"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// server is the estate as the run found it. Checks is nil unless a heartbeat needs it: their rules say all else
// that a plan needs of the checks outside it.
type server struct {
	Rules      func() paging.RuleSet
	Checks     map[string]paging.Check
	EventRules []paging.EventRule
	Routing    paging.Routing
	// LacksRoutes says that the server has no routes API, so that nothing in a plan could tell anyone.
	LacksRoutes bool
}

type routingReader func(context.Context, *remote.Store) (paging.Routing, error)

// readServer reads what an object of a family can bear on, from the run's cache. It goes on without rules that the
// server lacks or hides, since a check that manages none needs no permission for them.
func readServer(ctx context.Context, store *remote.Store, f *family.Family, readRouting routingReader) (server, error) {
	s := server{Rules: func() paging.RuleSet { return paging.RuleSet{} }}
	routing, err := readRouting(ctx, store)
	s.Routing = routing
	s.LacksRoutes = client.AsError(err).NotFound()
	if err != nil && !s.LacksRoutes {
		return s, err
	}
	rules, err := catalog.RulesOnce(ctx, store)
	if err == nil {
		s.Rules = rules.Set
	} else if !isHidden(err) {
		return s, err
	}
	if f == families.EventRule || f == families.NotificationRoute {
		s.EventRules, err = catalog.EventRulesOnce(ctx, store)
		if err != nil && !isHidden(err) {
			return s, err
		}
	}
	return s, nil
}

func isHidden(err error) bool {
	refusal := client.AsError(err)
	return refusal.NotFound() || refusal.Status == http.StatusForbidden
}
