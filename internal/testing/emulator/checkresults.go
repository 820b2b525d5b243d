package emulator

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

const (
	// RunnerPlugin is the plugin that runs a check's probes on an agent.
	RunnerPlugin = "io.serviceradar.declarative-check-runner"
	// PackCheck is the slug of the check that SeedChecks stores.
	PackCheck = "storage-entitlement-utilization"

	instancesField = "instances"
	snapshotsField = "node_snapshots"
	shownInstances = 100
)

var checkStatuses = []string{"healthy", "degraded", "down", "unknown"}

// SeedChecks stores what a server that has checks starts with: an approved runner package, and a check that a pack
// manages.
func (s *Server) SeedChecks() {
	s.ApproveRunner()
	s.Insert(Checks, Object{
		"slug": PackCheck, "name": "Storage entitlement utilization", "state": "enabled",
		"managed": true, "pack_id": "io.serviceradar.storage-and-nvr-health", "pack_version": "0.1.0",
		"nodes": []Object{
			{"id": "usage", "kind": "platform_posture", "config": Object{"evaluator": "storage.entitlement_utilization"}},
			{"id": "limit", "kind": "threshold_assert", "config": Object{"field": "utilization_percent", "crit": Object{"op": ">=", "value": 95}}},
			{"id": "out", "kind": "alert_output", "config": Object{}},
		},
		"edges": []Object{{"id": "e1", "source": "usage", "target": "limit"}, {"id": "e2", "source": "limit", "target": "out"}},
	})
}

// ApproveRunner stores an approved package of RunnerPlugin, and returns its ID.
func (s *Server) ApproveRunner() string {
	return s.Insert(PluginPackages, Object{
		"plugin_id": RunnerPlugin, "name": "Declarative check runner", "version": "0.1.0", "runtime": "wasi-preview1",
		"approved_by": "admin@example.com", "approved_at": s.clock.now(),
	})
}

// Evaluate records a verdict from a pass of the server, which moves the check's last_evaluated_at and updated_at. The
// target key is "singleton", "device:UID" or "service:ID", and the time defaults to now. It panics on an unknown slug.
func (s *Server) Evaluate(slug, targetKey, status string, at ...time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, check := s.mustFind(slug, Checks)
	s.recordVerdict(check, targetKey, plainVerdict(check, status), s.verdictStamp(at), false)
}

// EvaluateOnAgent is Evaluate for a verdict that an agent reports, which leaves the check's own timestamps alone.
func (s *Server) EvaluateOnAgent(slug, targetKey, status string, at ...time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, check := s.mustFind(slug, Checks)
	s.recordVerdict(check, targetKey, plainVerdict(check, status), s.verdictStamp(at), true)
}

func plainVerdict(check *row, status string) Object {
	return Object{"status": status, "verdict": status, "summary": check.fields.Text("name") + " is " + status, snapshotsField: map[string]any{}}
}

func (s *Server) verdictStamp(at []time.Time) string {
	if len(at) > 0 {
		return timestamp(at[0])
	}
	return s.clock.stampAfter("")
}

// recordVerdict stores a target's status, verdict, summary and snapshots, and writes the event of a change.
func (s *Server) recordVerdict(check *row, targetKey string, verdict Object, stamp string, onAgent bool) {
	instance := verdict.with(Object{
		"target_key": targetKey, "target_kind": "singleton", "device_uid": nil, "service_target_id": nil, "evaluated_at": stamp, "changed_at": stamp,
	})
	if uid, isDevice := strings.CutPrefix(targetKey, "device:"); isDevice {
		instance["target_kind"], instance["device_uid"] = "device", uid
	} else if id, isService := strings.CutPrefix(targetKey, "service:"); isService {
		instance["target_kind"], instance["service_target_id"] = "service_target", id
	}
	var last Object
	instances := []any{map[string]any(instance)}
	for _, other := range check.fields.children(instancesField) {
		if other.Text("target_key") == targetKey {
			last = other
		} else {
			instances = append(instances, map[string]any(other))
		}
	}
	slices.SortFunc(instances, func(a, b any) int { return cmp.Compare(asObject(a).Text("target_key"), asObject(b).Text("target_key")) })
	if last["status"] == instance["status"] && last["verdict"] == instance["verdict"] {
		instance["changed_at"] = last["changed_at"]
	} else if check.fields.child("alert_policy").flag("emit_ocsf_transition") {
		s.writeEvent(paging.StatusChange{
			CheckID: check.id(), Slug: check.fields.Text("slug"), Name: check.fields.Text("name"), TargetKey: targetKey,
			From: monitoring.Status(last.Text("status")), To: monitoring.Status(instance.Text("status")),
			FromVerdict: last.Text("verdict"), Verdict: instance.Text("verdict"), Summary: instance.Text("summary"),
		}.Event(), parseTimestamp(stamp))
	}
	if t := s.table(Checks); onAgent {
		t.remove(check)
		t.put(check.with(Object{instancesField: instances}))
	} else {
		s.replace(t, check, check.with(Object{instancesField: instances, "last_evaluated_at": stamp}))
	}
}

// checkResults are the rows of in:declarative_check_results: the latest result of each target.
func (s *Server) checkResults() (results []Object) {
	for _, check := range s.table(Checks).sorted {
		for _, instance := range check.fields.children(instancesField) {
			results = append(results, instance.with(Object{"check_id": check.id(), "check_slug": check.fields["slug"], "state": check.fields["state"]}))
		}
	}
	return results
}

func countInstances(instances []Object) Object {
	counts := map[string]int{}
	for _, instance := range instances {
		counts[instance.Text("status")]++
	}
	rollup := Object{"total": len(instances)}
	for _, status := range checkStatuses {
		rollup[status] = counts[status]
	}
	return rollup
}

func ruleNameOf(check *row) string {
	return "declarative_check:" + check.fields.Text("slug")
}

func (s *Server) ruleOfCheck(check *row) *row {
	if rules := s.table(AlertRules).named[ruleNameOf(check)]; len(rules) > 0 {
		return rules[0]
	}
	return nil
}

// syncCheckRule writes the alert rule that a check is meant to have, on a server whose notifier runs.
func (c *call) syncCheckRule(check *row) {
	if !c.behavior.CheckRules {
		return
	}
	rules, existing, policy := c.server.table(AlertRules), c.server.ruleOfCheck(check), check.fields.child("alert_policy")
	opening, _ := policy["open_on_statuses"].([]any)
	alerts := check.fields.Text("state") == "enabled" && policy.flag("emit_ocsf_transition") && len(opening) > 0
	rule := generatedRule(check, policy, opening)
	switch {
	case !alerts && existing != nil:
		c.server.replace(rules, existing, existing.with(Object{"enabled": false}))
	case !alerts, rule.integer("window_seconds")%rule.integer("bucket_seconds") != 0:
	case existing == nil:
		c.server.insert(rules, rule)
	default:
		c.server.replace(rules, existing, existing.with(rule))
	}
}

func generatedRule(check *row, policy Object, opening []any) Object {
	clamped := func(key string, least, most int64) int64 {
		number, _ := policy[key].(json.Number)
		value, err := number.Int64()
		if err != nil {
			return least
		}
		return min(max(value, least), most)
	}
	transitionTo := func(status any) Object {
		return Object{
			"subject_prefix":   "declarative_check.health.state_change",
			"attribute_equals": Object{"check_slug": check.fields["slug"], "to_status": status},
		}
	}
	severity := "warning"
	if slices.Contains(opening, "down") {
		severity = "critical"
	}
	return Object{
		"name": ruleNameOf(check), "enabled": true, "signal": "event", "group_by": []string{"check_slug", "target_key"},
		"match": transitionTo(opening).with(Object{"recovery": transitionTo("healthy")}), "alert": Object{"severity": severity},
		"priority": clamped("priority", 1, 100), "threshold": clamped("threshold", 1, 1000),
		"window_seconds": clamped("window_seconds", 60, 86400), "bucket_seconds": 60,
		"cooldown_seconds": clamped("cooldown_seconds", 0, 86400), "renotify_seconds": clamped("renotify_seconds", 0, 604800),
	}.jsonCopy()
}
