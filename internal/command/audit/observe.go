package audit

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/srql"
)

const (
	// agentPoll is how long an agent can take to fetch a new or edited check.
	agentPoll   = 300 * time.Second
	maxVerdicts = 100_000
)

// schedule says when a check's verdicts are due.
type schedule struct {
	maxAge    time.Duration
	edited    time.Time
	targetIDs []string
}

func scheduleOf(check views.DeclarativeCheck) schedule {
	return schedule{
		maxAge:    catalog.MaxVerdictAge(check) + agentPoll,
		edited:    cmp.Or(catalog.LastEdit(check), family.Time(check.InsertedAt().Value())),
		targetIDs: family.Values(check.TargetBinding().TargetIDs()),
	}
}

// observe gives each enabled check the findings of what the server shows of it now: its verdicts and its agents.
func (s *server) observe(ctx context.Context, store *remote.Store) error {
	enabled := slices.DeleteFunc(slices.Collect(maps.Values(s.checks)), func(o *object) bool { return !o.isEnabled })
	if len(enabled) == 0 {
		return nil
	}
	now := store.Client.ServerTime(time.Now())
	verdicts, err := readVerdicts(ctx, store)
	if err != nil {
		return fmt.Errorf("nothing was audited, because the checks' verdicts could not be read: %w", err)
	}
	for _, check := range enabled {
		check.own = append(findings.OfSilence(check.schedule.silence(verdicts[check.subject.Key], now)), check.own...)
	}
	return s.observeAgents(ctx, store, enabled)
}

// readVerdicts returns when each verdict was given, by slug and target.
func readVerdicts(ctx context.Context, store *remote.Store) (map[string]map[string]time.Time, error) {
	rows, err := srql.Run(ctx, store.Client, "in:declarative_check_results", maxVerdicts)
	if err != nil {
		return nil, err
	}
	verdicts := map[string]map[string]time.Time{}
	for _, row := range rows {
		var result struct {
			Slug   string `json:"check_slug"`
			Target string `json:"target_key"`
			At     string `json:"evaluated_at"`
		}
		if err := json.Unmarshal(row, &result); err != nil {
			return nil, err
		}
		if verdicts[result.Slug] == nil {
			verdicts[result.Slug] = map[string]time.Time{}
		}
		verdicts[result.Slug][result.Target] = family.Time(result.At)
	}
	return verdicts, nil
}

// silence goes by the newest verdict, since a target that has left the check can keep its last. Targets that the check
// lists by ID are each held to their own.
func (s schedule) silence(verdicts map[string]time.Time, now time.Time) findings.Silence {
	if len(verdicts) == 0 {
		return findings.Silence{Age: now.Sub(s.edited), Limit: s.maxAge}
	}
	last := slices.MaxFunc(slices.Collect(maps.Values(verdicts)), time.Time.Compare)
	for _, id := range s.targetIDs {
		if at, found := verdicts[paging.ServiceTargetKey(id)]; found && at.Before(last) {
			last = at
		}
	}
	return findings.Silence{Age: now.Sub(last), Limit: s.maxAge, HasVerdict: true}
}

func (s *server) observeAgents(ctx context.Context, store *remote.Store, checks []*object) error {
	if !slices.ContainsFunc(checks, func(o *object) bool { return len(o.agents) > 0 }) {
		return nil
	}
	agents, err := catalog.Agents(ctx, store)
	if refusal := client.AsError(err); refusal.NotFound() || refusal.Status == http.StatusForbidden {
		s.notes = append(s.notes, "The server does not show its agents to this account, so only a stale verdict tells of a dead one.")
		return nil
	}
	if err != nil {
		return fmt.Errorf("nothing was audited, because the agents could not be read: %w", err)
	}
	statusOf := map[string]api.AgentStatus{}
	for _, agent := range agents {
		statusOf[agent.UID().Value()] = api.AgentStatus(agent.Status().Value())
	}
	for _, check := range checks {
		for _, uid := range check.agents {
			if status := statusOf[uid]; status != api.AgentStatusConnected && status != api.AgentStatusDegraded {
				check.own = append(check.own, findings.OfAbsentAgent(uid, string(status)))
			}
		}
	}
	return nil
}
