package emulator

import (
	"cmp"
	"net/http"
	"time"
)

// DefaultGrant is how long a health probe keeps a secret in use on a real server.
const DefaultGrant = 300 * time.Second

// PastRuns is a hidden field of a controller. While it is true, the database refuses the controller's delete.
const PastRuns = "past_runs"

func guardController(c *call, stored *row) *reply {
	refusal := guardEnabledThenUse("controller")(c, stored)
	if refusal == nil && stored.fields.flag(PastRuns) {
		return internalError()
	}
	return refusal
}

func controllerFamily() *family {
	return &family{
		order:  byText("name"),
		unique: [][]string{{"name"}},
		secretFields: []string{
			"sync_credential_secret_id", "execution_credential_secret_id", "callback_credential_secret_id",
		},
		hidden:             []string{PastRuns},
		initial:            Object{"status": "unknown"},
		versioned:          true,
		guardBeforeVersion: true,
		guard:              guardController,
		operations:         map[string]operation{"getAnsibleControllerReadiness": (*call).readControllerReadiness},
	}
}

func (c *call) readControllerReadiness() *reply {
	controller, refusal := c.find()
	if refusal != nil {
		return refusal
	}
	fields := controller.fields
	return jsonReply(http.StatusOK, c.extended(Object{
		"controller_id":   controller.id(),
		"enabled":         fields["enabled"],
		"observed_health": fields["status"],
		"last_health_at":  fields["last_health_at"],
		"credential_configuration": Object{
			"sync":      fields["sync_credential_secret_id"] != nil,
			"execution": fields["execution_credential_secret_id"] != nil,
			"callback":  fields["callback_credential_secret_id"] != nil,
		},
		"live_preflight_required": true,
	}))
}

// Probe records a health probe of a controller, which leaves a grant on its sync secret. It panics on an unknown ID.
func (s *Server) Probe(controllerID, status string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, controller := s.mustFind(controllerID, Controllers)
	s.probe(controller, status)
}

func (s *Server) probe(controller *row, status string) {
	observed := Object{
		"status":              status,
		"last_health_at":      s.clock.stampAfter(controller.fields.Text("last_health_at")),
		"last_health_summary": "AWX health: " + status,
	}
	if status == "ok" || status == "degraded" {
		observed["awx_version"] = "24.6.1"
	}
	s.replace(s.table(Controllers), controller, controller.with(observed))
	if secret := controller.fields.Text("sync_credential_secret_id"); secret != "" {
		s.grant(secret, cmp.Or(s.options.Grant, DefaultGrant))
	}
}
