package audit

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// agentPoll is how long an agent can take to fetch a new or edited check.
const agentPoll = 300 * time.Second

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

// observe reads what the server shows now: its open alerts, and each enabled check's verdicts and agents.
func (s *server) observe(ctx context.Context, store *remote.Store) error {
	// Alerts come first, so that a target which recovers between the two reads is not taken to be down with no alert.
	if err := s.readAlerts(ctx, store); err != nil {
		return fmt.Errorf("nothing was audited, because the open alerts could not be read: %w", err)
	}
	s.now = store.Client.ServerTime(time.Now())
	enabled := slices.DeleteFunc(slices.Collect(maps.Values(s.checks)), func(o *object) bool { return !o.isEnabled })
	if len(enabled) == 0 {
		return nil
	}
	verdicts, err := s.readVerdicts(ctx, store)
	if err != nil {
		return fmt.Errorf("nothing was audited, because the checks' verdicts could not be read: %w", err)
	}
	for _, check := range enabled {
		check.own = append(findings.OfSilence(check.schedule.silence(verdicts[check.subject.Key], s.now)), check.own...)
	}
	return s.observeAgents(ctx, store, enabled)
}

// isRefused reports a route that the server lacks, or that the account may not use.
func isRefused(err error) bool {
	refusal := client.AsError(err)
	return refusal.NotFound() || refusal.Status == http.StatusForbidden
}

func (s *server) readAlerts(ctx context.Context, store *remote.Store) (err error) {
	s.alerts, err = catalog.OpenAlerts(ctx, store)
	if isRefused(err) {
		s.hidesAlerts = true
		s.note("The server does not show its alerts to this account, so the audit cannot see whether an outage was told.")
		return nil
	}
	return err
}

// readVerdicts keeps the targets that are down, and returns when each verdict was given, by slug and target.
func (s *server) readVerdicts(ctx context.Context, store *remote.Store) (map[string]map[string]time.Time, error) {
	results, err := catalog.CheckResults(ctx, store)
	if err != nil {
		return nil, err
	}
	verdicts := map[string]map[string]time.Time{}
	for _, result := range results {
		if verdicts[result.Slug] == nil {
			verdicts[result.Slug] = map[string]time.Time{}
		}
		verdicts[result.Slug][result.Target] = result.EvaluatedAt
		if check := s.checks[result.Slug]; result.Status == monitoring.Down && check != nil && check.isEnabled && check.schedule.has(result.Target) {
			s.down = append(s.down, result)
		}
	}
	return verdicts, nil
}

// has is false for a target that has left the check's list, and has kept its last verdict.
func (s schedule) has(target string) bool {
	return len(s.targetIDs) == 0 || slices.ContainsFunc(s.targetIDs, func(id string) bool { return strings.EqualFold(paging.ServiceTargetKey(id), target) })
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
	if isRefused(err) {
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
