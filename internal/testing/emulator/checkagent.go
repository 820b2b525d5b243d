package emulator

import (
	"cmp"
	"slices"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
)

const defaultAgentPoll = 300 * time.Second

// agentState is the configuration that agents last fetched. One state stands for every agent.
type agentState struct {
	fetchedAt time.Time
	// checks holds the checks that have probes, by ID.
	checks map[string]runnable
}

// runnable is a check as it was when it was handed to its evaluator.
type runnable struct {
	fields Object
	graph  *graph.Check
}

// revision changes with whatever restarts a check on an agent.
func (r runnable) revision() string {
	return string(encode(r.fields.only([]string{"template_fingerprint", "parameter_overrides", "credential_bindings"})))
}

func (s *Server) enabledChecks() (checks []runnable) {
	t := s.table(Checks)
	for _, stored := range t.sorted {
		if stored.fields.Text("state") != "enabled" {
			continue
		}
		// A check that cannot be decoded has a value of a type that no evaluator expects, and gives no verdict.
		if record, err := families.DeclarativeCheck.Decode(encode(Object{"data": t.view(stored)})); err == nil {
			checks = append(checks, runnable{stored.fields, codec.ParseCheck(record)})
		}
	}
	return checks
}

// pollIfDue lets the agents fetch their configuration. No write to a check reaches them in any other way.
func (s *Server) pollIfDue() {
	now := s.clock.now()
	if now.Sub(s.agent.fetchedAt) < cmp.Or(s.options.AgentPoll, defaultAgentPoll) {
		return
	}
	s.agent = agentState{fetchedAt: now, checks: map[string]runnable{}}
	if !slices.ContainsFunc(s.table(PluginPackages).sorted, filter{"plugin_id": {RunnerPlugin}, "status": {"approved"}}.admits) {
		return
	}
	for _, check := range s.enabledChecks() {
		probes := check.graph.Probes()
		switch {
		case len(probes) == 0:
		case check.graph.Target.Mode == graph.Devices && len(s.targetsOf(check)) > 0:
			clear(s.agent.checks) // the compiler fails, and returns no assignment for any check
			return
		case !slices.ContainsFunc(probes, s.lacksAgent):
			s.agent.checks[check.fields.Text("id")] = check
		}
	}
}

func (s *Server) lacksAgent(probe *graph.Node) bool {
	return !slices.ContainsFunc(s.table(Agents).sorted, func(agent *row) bool {
		return agent.fields.Text("status") == "connected" && (probe.Agent.IsNull() || probe.Agent.Value == agent.fields.Text("uid"))
	})
}

// KillAgent stops an agent without a word to the server: its checks report no more, and keep their last verdict.
func (s *Server) KillAgent(uid string) {
	s.setAgentStatus(uid, "disconnected")
}

// ReviveAgent starts an agent again, which fetches its configuration at once.
func (s *Server) ReviveAgent(uid string) {
	s.setAgentStatus(uid, "connected")
	s.mu.Lock()
	defer s.mu.Unlock()
	s.agent.fetchedAt = time.Time{}
}

func (s *Server) setAgentStatus(uid, status string) {
	s.Edit(Agents, uid, Object{"status": status, "last_seen": s.clock.now()})
}
