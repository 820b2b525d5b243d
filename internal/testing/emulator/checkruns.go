package emulator

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// checkRun is one run of a check, with all that it needs from the database, so that it can probe without the lock.
type checkRun struct {
	runnable
	// targets holds the fields of each target, by its key.
	targets map[string]Object
	// signals is what the graph's queries find.
	signals map[string]graph.Conditions
}

// runChecks starts each check on every tick, unless its last run is still going: a target that hangs delays no other check.
func (s *Server) runChecks() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	ticker := time.NewTicker(s.options.Checks)
	defer ticker.Stop()
	var busy sync.Map
	for {
		select {
		case <-ticker.C:
		case <-s.closed:
			return
		}
		for _, run := range s.dueRuns() {
			key := run.fields.Text("id") + run.revision()
			if _, isBusy := busy.LoadOrStore(key, true); !isBusy {
				s.workers.Go(func() {
					defer busy.Delete(key)
					s.execute(ctx, run)
				})
			}
		}
	}
}

// RunChecks runs each enabled check once, and returns when the verdicts, events and alerts are written. A check with
// probes runs as the agents last fetched it. They fetch in the first run, and then once in each Options.AgentPoll.
func (s *Server) RunChecks() {
	var runs sync.WaitGroup
	for _, run := range s.dueRuns() {
		runs.Go(func() { s.execute(context.Background(), run) })
	}
	runs.Wait()
}

func (s *Server) dueRuns() (runs []checkRun) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.behavior.get().ChecksNotRun {
		return nil
	}
	s.pollIfDue()
	for _, check := range s.enabledChecks() {
		if fetched, found := s.agent.checks[check.fields.Text("id")]; found {
			check = fetched
		} else if len(check.graph.Probes()) > 0 {
			continue
		}
		if slices.ContainsFunc(check.graph.Probes(), s.lacksAgent) {
			continue
		}
		if signals, survives := s.queryResults(check); survives {
			runs = append(runs, checkRun{check, s.targetsOf(check), signals})
		}
	}
	return runs
}

func (s *Server) targetsOf(check runnable) map[string]Object {
	targets := map[string]Object{}
	switch check.graph.Target.Mode {
	case graph.Devices:
		for _, device := range s.devicesIn(check.fields.child("target_binding").Text("scope_query")) {
			targets["device:"+device.Text("uid")] = device.only([]string{"uid", "ip", "hostname"}).with(Object{"host": cmp.Or(device.Text("hostname"), device.Text("ip"))})
		}
	case graph.ServiceTargets:
		for _, id := range monitoring.KnownItems(check.graph.Target.TargetIDs) {
			targets["service:"+id] = Object{"id": id, "service_target_id": id, "target_key": "service:" + id, "target_kind": "service_target"}
		}
	default:
		targets[graph.Singleton] = Object{"target_key": graph.Singleton, "target_kind": graph.Singleton}
	}
	return targets
}

// queryResults answers a check's queries. The server's other signals are left to read as sound. The pass does not survive
// a row that has a timestamp, as every row has but those of stats.
func (s *Server) queryResults(check runnable) (results map[string]graph.Conditions, survives bool) {
	results = map[string]graph.Conditions{}
	for _, node := range check.fields.children("nodes") {
		if node.Text("kind") != "srql_query" {
			continue
		}
		var rows []monitoring.JSON
		parsed, _ := parseQuery(check.graph.Fill(node.child("config").Text("query")), s.clock.now())
		_ = json.Unmarshal(encode(s.rowsOf(parsed)), &rows) // for numbers as the evaluator reads them
		if len(rows) > 0 && parsed.countAs == "" && !s.behavior.get().RedactorTakesTimestamps {
			return nil, false
		}
		results[node.Text("id")] = graph.Conditions{Rows: append([]monitoring.JSON{}, rows...)}
	}
	return results, true
}

// execute takes the targets in turn, and reports once. A run that passes its deadline reports nothing.
func (s *Server) execute(ctx context.Context, run checkRun) {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(run.graph.RunMs)*time.Millisecond)
	defer cancel()
	verdicts := map[string]Object{}
	for key, target := range run.targets {
		situation, snapshots := graph.Situation{Nodes: maps.Clone(run.signals), Target: target}, map[string]any{}
		p := newProber(run.graph, target, s.clock.now())
		p.dialsNames = s.behavior.get().AgentsDialNames
		p.standIns = s.options.StandIns
		for _, node := range run.fields.children("nodes") {
			if probe := run.graph.Node(node.Text("id")); probe.IsProbe() {
				signal := p.run(ctx, node, run.graph.ProbeTargets(probe))
				situation.Nodes[probe.ID.Value] = conditionsOf(signal)
				snapshots[probe.ID.Value] = snapshotOf(signal)
			}
		}
		if got, err := run.graph.Evaluate(situation); err == nil && got.Status != monitoring.None {
			verdicts[key] = Object{
				"status": got.Status, "verdict": got.Verdict, snapshotsField: snapshots,
				"summary": cmp.Or(got.Summary, run.fields.Text("name")+" is "+string(got.Status)),
			}.jsonCopy()
		}
	}
	if ctx.Err() == nil {
		s.report(run, verdicts)
	}
}

// report drops the verdicts of a check that has gone or been disabled, or that an agent has restarted meanwhile.
func (s *Server) report(run checkRun, verdicts map[string]Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pollIfDue()
	t, slug := s.table(Checks), run.fields.Text("slug")
	stored := t.rows[slug]
	if stored == nil || stored.id() != run.fields.Text("id") || stored.fields.Text("state") != "enabled" {
		return
	}
	current := runnable{fields: stored.fields}
	if len(run.graph.Probes()) > 0 {
		current = s.agent.checks[stored.id()]
	}
	if current.revision() != run.revision() {
		return
	}
	onAgent := run.graph.Evaluator == graph.OnAgent
	if !onAgent && run.graph.Target.Mode != graph.Singleton {
		instances, _ := stored.fields[instancesField].([]any)
		kept := slices.DeleteFunc(slices.Clone(instances), func(instance any) bool { return run.targets[asObject(instance).Text("target_key")] == nil })
		s.replace(t, stored, stored.with(Object{instancesField: kept, "last_evaluated_at": s.clock.stampAfter("")}))
	}
	for _, key := range slices.Sorted(maps.Keys(verdicts)) {
		s.recordVerdict(t.rows[slug], key, verdicts[key], s.clock.stampAfter(""), onAgent)
	}
}
