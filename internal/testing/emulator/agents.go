package emulator

import (
	"cmp"
	"net/http"
	"time"

	"github.com/google/uuid"
)

func agentFamily() *family {
	return &family{
		order:   func(a, b *row) int { return byText("last_seen")(b, a) },
		hidden:  []string{"id", "control_sessions"},
		initial: Object{"status": "connected"},
		complete: func(_ *Server, before, after *row) {
			if before == nil {
				uid := cmp.Or(after.fields.Text("uid"), after.id(), uuid.NewString())
				after.fields["id"], after.fields["uid"] = uid, uid
			}
		},
		operations: map[string]operation{"listAgents": (*call).listAgents},
	}
}

func (c *call) listAgents() *reply {
	return jsonReply(http.StatusOK, Object{"data": c.renderAll(c.matching(nil, c.limit()))})
}

func (s *Server) seedAgents() {
	// The newest is not the first by name, so that a client which forgets to sort shows it.
	for uid, silence := range map[string]time.Duration{"edge-1": 2 * time.Second, "edge-2": time.Second} {
		s.Insert(Agents, Object{
			"uid": uid, "name": uid, "gateway_id": "gateway-1", "version": "1.4.0", "partition": "default",
			"last_seen": s.clock.now().Add(-silence),
		})
	}
	s.Insert(Agents, Object{"uid": "edge-offline", "name": "edge-offline", "status": "disconnected"})
}
