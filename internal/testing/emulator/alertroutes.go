package emulator

import (
	"maps"
	"net/http"
	"slices"
	"time"
)

// alertFamily has no rows of its own. It shows and changes the alerts that rules have opened.
func alertFamily() *family {
	f := jsonAPIFamily()
	f.operations = map[string]operation{
		"listOpenAlerts": (*call).listOpenAlerts, "listAlerts": (*call).listAlerts,
		"acknowledgeAlert": (*call).acknowledgeAlert, "resolveAlert": (*call).resolveAlertByHand,
	}
	return f
}

func (c *call) listOpenAlerts() *reply {
	return c.showAlerts(func(alert Object) bool { return alert["status"] != "resolved" })
}

// listAlerts lacks those that a job has removed, three days after they fired.
func (c *call) listAlerts() *reply {
	const kept = 3 * 24 * time.Hour
	wanted := c.resourceFilter()
	return c.showAlerts(func(alert Object) bool {
		for field, values := range wanted {
			if alert.Text(field) != values[0] {
				return false
			}
		}
		return alert["status"] != "resolved" || c.server.clock.now().Sub(parseTimestamp(alert.Text("triggered_at"))) < kept
	})
}

func (c *call) showAlerts(isWanted func(Object) bool) *reply {
	var rows []*row
	for _, alert := range c.server.db.alerts {
		if isWanted(alert) && !c.blind {
			rows = append(rows, c.alertRow(alert))
		}
	}
	return c.showAll(rows, Object{})
}

func (c *call) alertRow(alert Object) *row {
	shown := alert.only(append(slices.Collect(maps.Keys(c.table.response.Properties)), "id"))
	return &row{fields: c.table.blank.with(shown)}
}

func (c *call) acknowledgeAlert() *reply {
	return c.changeAlert(func(alert, _ Object) Object { return alert.with(Object{"status": "acknowledged"}) })
}

func (c *call) resolveAlertByHand() *reply {
	return c.changeAlert(func(alert, attributes Object) Object {
		return c.server.resolvedByHand(alert, attributes.Text("resolved_by"))
	})
}

// ResolveByHand is a person resolving an open alert in the UI.
func (s *Server) ResolveByHand(alertID string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.db.alerts, func(alert Object) bool { return alert.Text("id") == alertID })
	s.db.alerts[i] = s.resolvedByHand(s.db.alerts[i], "operator")
}

// resolvedByHand stops the later steps, and cancels nothing that is queued.
func (s *Server) resolvedByHand(alert Object, by string) Object {
	id, now := alert.Text("id"), s.clock.now()
	s.db.incidents = slices.DeleteFunc(s.db.incidents, func(i incident) bool { return i.alertID == id })
	if s.behavior.get().ResolveSendsAllClear {
		s.queueAllClears(id, now)
	}
	return alert.with(Object{"status": "resolved", "resolved_at": timestamp(now), "resolved_by": by})
}

func (c *call) changeAlert(change func(alert, attributes Object) Object) *reply {
	attributes, refusal := c.document()
	if refusal != nil {
		return refusal
	}
	s := c.server
	s.sweepUntil(s.clock.now())
	i := slices.IndexFunc(s.db.alerts, func(alert Object) bool { return alert.Text("id") == c.id })
	if i < 0 {
		return jsonAPIRefusal(http.StatusNotFound, "not_found", "No record was found with this id", "")
	}
	if s.db.alerts[i]["status"] == "resolved" {
		return jsonAPIRefusal(http.StatusBadRequest, "invalid_attribute", "The alert is resolved", "")
	}
	s.db.alerts[i] = change(s.db.alerts[i], attributes)
	s.sendDue(s.clock.now())
	return c.show(http.StatusOK, c.alertRow(s.db.alerts[i]))
}
