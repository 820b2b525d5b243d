package catalog

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/srql"
)

const maxResults = 100_000

// CheckResult is the latest verdict of one target. It outlasts the disabling of its check.
type CheckResult struct {
	Slug, Target           string
	Status                 monitoring.Status
	EvaluatedAt, ChangedAt time.Time
	// Why is the summary and the reasons of the probes that failed, with each URL cut down to its host.
	Why string
}

// CheckResults lists the results of every check, with one query.
func CheckResults(ctx context.Context, s *remote.Store) ([]CheckResult, error) {
	rows, err := srql.Run(ctx, s.Client, "in:declarative_check_results", maxResults)
	if err != nil {
		return nil, err
	}
	results := make([]CheckResult, len(rows))
	for i, row := range rows {
		var read struct {
			Slug        string            `json:"check_slug"`
			Target      string            `json:"target_key"`
			Status      monitoring.Status `json:"status"`
			Summary     string            `json:"summary"`
			EvaluatedAt string            `json:"evaluated_at"`
			ChangedAt   string            `json:"changed_at"`
			Snapshots   json.RawMessage   `json:"node_snapshots"`
		}
		if err := json.Unmarshal(row, &read); err != nil {
			return nil, err
		}
		results[i] = CheckResult{
			Slug: read.Slug, Target: read.Target, Status: read.Status,
			EvaluatedAt: family.Time(read.EvaluatedAt), ChangedAt: family.Time(read.ChangedAt),
			Why: withoutURLs(read.Summary) + failureReasons(read.Snapshots),
		}
	}
	return results, nil
}

// failureReasons is "" where no probe gives one, or a server shapes its snapshots in another way.
func failureReasons(snapshots json.RawMessage) string {
	var nodes map[string]snapshot
	_ = json.Unmarshal(snapshots, &nodes)
	var reasons []string
	for _, node := range nodes {
		if node.Signal.Reason != "" {
			reasons = append(reasons, withoutURLs(node.Signal.Reason))
		}
	}
	if len(reasons) == 0 {
		return ""
	}
	slices.Sort(reasons)
	return " (" + strings.Join(slices.Compact(reasons), "; ") + ")"
}
