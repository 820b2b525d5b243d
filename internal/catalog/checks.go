package catalog

import (
	"context"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// ChecksOnce sums up the server's checks by slug, once for the run.
func ChecksOnce(ctx context.Context, store *remote.Store) (map[string]paging.Check, error) {
	return remote.Shared(ctx, store, remote.Key{Name: "the checks", RateLimited: true}, func(ctx context.Context) (map[string]paging.Check, error) {
		checks, err := remote.ListSummaries(ctx, store, families.DeclarativeCheck, func(row family.Record) paging.Check {
			return paging.NewCheck(codec.ParseCheck(row))
		})
		bySlug := map[string]paging.Check{}
		for _, check := range checks {
			bySlug[check.Slug] = check
		}
		return bySlug, err
	})
}
