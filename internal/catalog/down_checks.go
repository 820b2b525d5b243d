package catalog

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/srql"
)

// mostDownTargets bounds the answer of DownSlugs.
const mostDownTargets = 10000

// DownSlugs holds the checks whose latest result for some target is down, from one query. Those that are disabled count.
func DownSlugs(ctx context.Context, s *remote.Store) (map[string]bool, error) {
	rows, err := srql.Run(ctx, s.Client, "in:declarative_check_results status:down", mostDownTargets)
	if err != nil {
		return nil, err
	}
	slugs := map[string]bool{}
	for _, row := range rows {
		var result struct {
			Slug string `json:"check_slug"`
		}
		if err := json.Unmarshal(row, &result); err != nil {
			return nil, fmt.Errorf("reading a check's result: %w", err)
		}
		slugs[result.Slug] = true
	}
	return slugs, nil
}
