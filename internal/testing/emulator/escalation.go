package emulator

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

const sweepInterval = time.Minute

// incident is what the dispatcher knows of an open alert.
type incident struct {
	alertID string
	rule    paging.Rule
	firedAt time.Time
	// scanned is set by the one scan that every new alert gets. After it, only an alert with a delivery is routed again.
	scanned bool
}

func seconds(count int64) time.Duration { return time.Duration(count) * time.Second }

// Acknowledge is a person acknowledging an open alert. It panics on any other ID.
func (s *Server) Acknowledge(alertID string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.db.alerts, func(alert Object) bool { return alert["id"] == alertID && alert["status"] != "resolved" })
	if i < 0 {
		panic(fmt.Sprintf("emulator: no open alert %q", alertID))
	}
	s.db.alerts[i] = s.db.alerts[i].with(Object{"status": "acknowledged"})
}

func (s *Server) alert(id string) Object {
	return s.db.alerts[slices.IndexFunc(s.db.alerts, func(alert Object) bool { return alert["id"] == id })]
}

func (s *Server) openIncident(alertID string, rule paging.Rule, at time.Time) {
	opened := incident{alertID: alertID, rule: rule, firedAt: at}
	s.db.incidents = append(s.db.incidents, opened)
	s.routeIncident(opened, at)
	s.sendDue(at)
}

// closeIncident cancels what is queued, and sends the all-clear without matching the routes again.
func (s *Server) closeIncident(alertID string, at time.Time) {
	s.db.incidents = slices.DeleteFunc(s.db.incidents, func(i incident) bool { return i.alertID == alertID })
	for i, d := range s.db.deliveries {
		if d.alertID == alertID && d.state == queued {
			s.db.deliveries[i].state = cancelled
		}
	}
	s.queueAllClears(alertID, at)
	s.sendDue(at)
}

func (s *Server) queueAllClears(alertID string, at time.Time) {
	cleared := map[[3]string]bool{}
	for _, d := range s.db.deliveries {
		audience, policy := [3]string{d.routeID, d.policyID, d.channelID}, s.table(Policies).rows[d.policyID]
		if d.alertID == alertID && d.state == sent && !cleared[audience] && policy != nil && policy.fields.flag("resolve_notifies") {
			cleared[audience] = true
			d.allClear, d.state, d.at = true, queued, at
			s.db.deliveries = append(s.db.deliveries, d)
		}
	}
}

// sweepUntil runs each sweep that the clock has passed.
func (s *Server) sweepUntil(now time.Time) {
	for len(s.db.incidents) > 0 && now.Sub(s.db.sweptAt) >= sweepInterval {
		s.db.sweptAt = s.db.sweptAt.Add(sweepInterval)
		for i, open := range s.db.incidents {
			if !open.scanned || slices.ContainsFunc(s.db.deliveries, func(d delivery) bool { return d.alertID == open.alertID }) {
				s.routeIncident(open, s.db.sweptAt)
			}
			s.db.incidents[i].scanned = true
		}
		s.sendDue(s.db.sweptAt)
	}
	s.sendDue(now) // a message that is held has a job of its own, and waits for no sweep
	if len(s.db.incidents) == 0 {
		s.db.sweptAt = now
	}
}

// routeIncident matches an alert against the routes as they are now.
func (s *Server) routeIncident(open incident, at time.Time) {
	routes := slices.Clone(s.table(Routes).sorted)
	sortResources(routes, "priority,id")
	alert := paging.Alert{Fields: plainJSON(s.alert(open.alertID))}
	for _, route := range routes {
		match := paging.ParseExpression(plainJSON(route.fields.child("match_expression")))
		if !route.fields.flag("enabled") || match.Matches(alert) != paging.Yes {
			continue
		}
		if policy := s.table(Policies).rows[route.fields.Text("escalation_policy_id")]; policy != nil {
			s.escalate(open, route, policy, at)
		}
		if !route.fields.flag("continue") {
			return
		}
	}
}

// plainJSON has numbers as the evaluator reads them.
func plainJSON(o Object) (plain monitoring.Object) {
	_ = json.Unmarshal(encode(o), &plain)
	return plain
}

// escalate queues each step that is due, in every round. A policy's own "enabled" plays no part.
func (s *Server) escalate(open incident, route, policy *row, at time.Time) {
	steps, alert := s.rowsWith(Steps, "policy_id", policy.id()), s.alert(open.alertID)
	sortResources(steps, "step_number")
	var longest int64
	for _, step := range steps {
		longest = max(longest, step.fields.integer("delay_seconds"))
	}
	period := seconds(longest + max(policy.fields.integer("repeat_interval_seconds"), open.rule.RenotifySeconds))
	repeats := policy.fields.integer("repeat_count")
	if alert["status"] == "acknowledged" {
		repeats = 0
	}
	for round, start := int64(0), open.firedAt; round <= repeats && !start.After(at); round, start = round+1, start.Add(period) {
		for i, step := range steps {
			due := start.Add(seconds(step.fields.integer("delay_seconds")))
			if due.After(at) {
				continue
			}
			for _, link := range s.rowsWith(StepChannels, "step_id", step.id()) {
				s.queue(delivery{
					deliveryKey: deliveryKey{
						alertID: open.alertID, routeID: route.id(), dedupeKey: dedupeKey(route, alert),
						step: step.fields.integer("step_number"), channelID: link.fields.Text("channel_id"), due: due,
					},
					policyID: policy.id(), always: step.fields["condition"] == "always", at: at,
					throttle: seconds(max(route.fields.integer("throttle_seconds"), open.rule.CooldownSeconds)),
				}, route, i == 0)
			}
		}
	}
}

var templateField = regexp.MustCompile(`{{\s*alert\.([\w.-]+)\s*}}`)

// dedupeKey is shared by the successive alerts of one rule and group, unless the route has a template.
func dedupeKey(route *row, alert Object) string {
	template := route.fields.Text("dedupe_key_template")
	if template == "" {
		return alert.child("metadata").Text("incident_rule_id") + "|" + alert.child("metadata").Text("incident_group_key")
	}
	key := templateField.ReplaceAllStringFunc(template, func(field string) string {
		var value any = map[string]any(alert)
		for name := range strings.SplitSeq(templateField.FindStringSubmatch(field)[1], ".") {
			value = asObject(value)[name]
		}
		if value == nil {
			return ""
		}
		return fmt.Sprint(value)
	})
	if isBlank(key) || strings.Contains(key, "{{") {
		return alert.Text("id")
	}
	return key
}
