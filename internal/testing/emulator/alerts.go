package emulator

import (
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

type groupKey struct{ rule, group string }

// groupState is what the alert engine remembers of one group of one rule.
type groupState struct {
	// seen holds the times of the matching events in the window.
	seen       []time.Time
	quietUntil time.Time
	// open is the ID of the group's open alert, if it has one.
	open string
}

// Events returns the changes of status that checks have written, oldest first.
func (s *Server) Events() []paging.Event {
	s.mu.RLock()
	defer s.mu.RUnlock()
	events := slices.Clone(s.db.events)
	for i := range events {
		events[i].Attributes = Object(events[i].Attributes).with(nil)
	}
	return events
}

// Alerts returns the alerts that rules have opened, resolved ones included, oldest first.
func (s *Server) Alerts() (alerts []Object) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, alert := range s.db.alerts {
		alerts = append(alerts, alert.jsonCopy())
	}
	return alerts
}

// writeEvent stores an event and hands it to every alert rule.
func (s *Server) writeEvent(event paging.Event, at time.Time) {
	s.sweepUntil(at)
	s.db.events = append(s.db.events, event)
	if s.behavior.get().RulesNotEvaluated {
		return
	}
	for _, stored := range s.table(AlertRules).sorted {
		record, err := families.AlertRule.Decode(encode(Object{"data": Object{"id": stored.id(), "attributes": stored.fields}}))
		if err != nil {
			continue // only a test can store such a rule
		}
		rule := codec.Rule(record)
		group, _ := rule.Group(event)
		key := groupKey{rule.ID, group}
		if rule.Opens(event) {
			s.db.groups[key] = s.countEvent(s.db.groups[key], rule, event, at)
		} else if rule.Resolves(event) {
			s.resolveAlert(s.db.groups[key].open, at)
			delete(s.db.groups, key)
		}
	}
}

func (s *Server) countEvent(g groupState, rule paging.Rule, event paging.Event, at time.Time) groupState {
	window, cooldown := time.Duration(rule.WindowSeconds)*time.Second, time.Duration(rule.CooldownSeconds)*time.Second
	afterGap := cooldown > 0 && len(g.seen) > 0 && at.Sub(g.seen[len(g.seen)-1]) > cooldown
	g.seen = append(slices.DeleteFunc(slices.Clone(g.seen), func(seen time.Time) bool { return at.Sub(seen) >= window }), at)
	reached := int64(len(g.seen)) >= rule.Threshold
	if !reached || afterGap {
		s.resolveAlert(g.open, at)
		g.open = ""
	}
	if reached && g.open == "" && !at.Before(g.quietUntil) && !rule.DisablesAlert() {
		g.open, g.quietUntil = s.openAlert(rule.Raises(event), at), at.Add(cooldown)
		s.openIncident(g.open, rule, at)
	}
	return g
}

// openAlert stores an alert and returns its ID.
func (s *Server) openAlert(raised paging.Alert, at time.Time) string {
	eventID := uuid.NewString()
	alert := Object(raised.Fields).with(Object{
		"id": uuid.NewString(), "event_id": eventID, "source_id": eventID, "triggered_at": at.Truncate(time.Second), "resolved_at": nil,
	}).jsonCopy()
	if _, isKnown := s.db.devices[fmt.Sprint(alert["device_uid"])]; !isKnown {
		alert["device_uid"] = nil
	}
	s.db.alerts = append(s.db.alerts, alert)
	return alert.Text("id")
}

// resolveAlert resolves the alert with the ID, if there is one.
func (s *Server) resolveAlert(id string, at time.Time) {
	if i := slices.IndexFunc(s.db.alerts, func(alert Object) bool { return alert.Text("id") == id && alert["status"] != "resolved" }); i >= 0 {
		s.db.alerts[i] = s.db.alerts[i].with(Object{"status": "resolved", "resolved_at": timestamp(at), "resolved_by": "system"})
		s.closeIncident(id, at)
	}
}
